/** The cell's Python. sandbox.js evaluates this in a worker, and gives it PORT. */
import { newLibrary, startPython } from "../worker/python.js";
import { capMemory } from "./limits.js";
import { Workspaces } from "./workspaces.js";

/** Recursion that passes through C fills the browser's stack before it meets Python's limit. */
const STACK_OVERFLOW = /call stack size|too much recursion/;

/** Whether Python has met the cap. Its memory never shrinks, so it is then best replaced. */
let full = false;
/** @type {(kind: string, text?: string, line?: number) => void} */
const send = (kind, text = "", line = 0) => PORT.postMessage({ kind, text, line });
/** @type {Workspaces} */
let workspaces;
/** @type {any} app/cell/runner.py has it. */ let runner;
const options = { hasPackages: false };
const library = newLibrary(options);
/** @type {Promise<void>[]} Archives are inflated as they come, even while Python starts. */
const unpacking = [];

/** @param {{wasm: ArrayBuffer, archives: ArrayBuffer[], warm: boolean, hasPackages: boolean}} runtime */
async function start({ wasm, archives, warm, hasPackages }) {
  options.hasPackages = hasPackages;
  try {
    const python = await startPython({ wasm, archives, library });
    // Nothing writes to it. Without one, WebKit cannot end a loop that stays in WebAssembly.
    python.setInterruptBuffer(new Int32Array(1));
    runner = python.pyimport("boundarylab.cell.runner").Runner(send);
    workspaces = new Workspaces(python, runner);
    if (warm) python.runPython("import numpy");
  } catch (error) {
    return send("broken", String(error));
  }
  // Python's `js` module would offer these, and no run has an honest use for them.
  for (const name of ["close", "postMessage", "Worker"]) Reflect.deleteProperty(self, name);
  // Pyodide logs its own crash at length. The cell says it in plain words instead.
  console.error = console.warn = () => {};
  send("ready");
}

PORT.onmessage = async ({ data }) => {
  if (data.wasm) return start(data);
  if (data.archive) return unpacking.push(library.add(data.archive, data.bytes));
  try {
    await Promise.all(unpacking);
    if (data.inputs) return send("state", runner.play(data.figure, data.inputs));
    if ("figure" in data) return runner.drop(data.figure);
    if (data.keys) return send("done", "", workspaces.resume(data.session, data.keys));
    const canGoOn = workspaces.run(data, (piece) => PORT.postMessage(piece));
    send(full ? "spent" : "done", "", Number(canGoOn));
  } catch (error) {
    send(STACK_OVERFLOW.test(String(error)) ? "overflowed" : "broken");
  }
};
capMemory(() => (full = true));
send("loaded");
