// Tries exercises in the Python that a cell has. The job comes as JSON on standard input, and a
// line of JSON goes out for each trial. It stops after one that leaves Python unfit for another.

import { readFileSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";
import { inflateSync } from "node:zlib";

const LIBRARY = "/lib/python3.14/site-packages";
const HOME = "/home/pyodide";
const MAX_MEMORY = 512 * 2 ** 20; // as in cell/worker.js

const job =
  /** @type {{modules: string, archives: Record<string, string>, script: string, seconds: number, trials: {files: Record<string, string>}[]}} */ (
    await json(process.stdin)
  );
/** @type {typeof import("fflate")} */
const { unzipSync } = createRequire(join(job.modules, "index.js"))("fflate");
/** @type {typeof import("pyodide")} */
const { loadPyodide } = await import(
  pathToFileURL(join(job.modules, "pyodide", "pyodide.mjs")).href
);

/** @param {any} fs Emscripten's @param {Record<string, Uint8Array>} files */
function install(fs, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = `${LIBRARY}/${name}`;
    fs.mkdirTree(dirname(path));
    fs.writeFile(path, content, { canOwn: true });
  }
}

const { grow } = WebAssembly.Memory.prototype;
WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
  if (this.buffer.byteLength + pages * 2 ** 16 > MAX_MEMORY) throw new RangeError("It is full.");
  return grow.call(this, pages);
};

const python = await loadPyodide({
  stdLibURL: job.archives["empty.zip"],
  env: { PYTHONPATH: LIBRARY },
  jsglobals: {},
  stdout() {},
  stderr() {},
  async fsInit(fs) {
    for (const name of ["base.bin", "boundarylab.bin"]) {
      install(fs, unzipSync(new Uint8Array(inflateSync(readFileSync(job.archives[name])))));
    }
  },
});
/** @param {string} archive @param {string} path */
function unpackSpare(archive, path) {
  if (!(archive in job.archives)) return false;
  const bytes = new Uint8Array(readFileSync(job.archives[archive]));
  install(python.FS, unzipSync(bytes, { filter: (file) => file.name === path }));
  return true;
}
const { SpareModules } = python.pyimport("boundarylab.runtime.imports");
SpareModules(`${LIBRARY}/spare-modules.json`, unpackSpare).install();
python.runPython(job.script);
const attempt = python.globals.get("attempt");

for (const [number, trial] of job.trials.entries()) {
  const folder = `${HOME}/${number}`;
  python.FS.mkdirTree(folder);
  python.FS.chdir(folder);
  for (const [name, path] of Object.entries(trial.files)) {
    python.FS.writeFile(name, new Uint8Array(readFileSync(path)));
  }
  const work = () => attempt(JSON.stringify(trial));
  try {
    writeSync(1, `${runInNewContext("work()", { work }, { timeout: job.seconds * 1000 })}\n`);
  } catch (error) {
    const isLate = /** @type {any} */ (error)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    writeSync(1, `${JSON.stringify({ verdict: isLate ? "late" : "crashed" })}\n`);
    break;
  }
}
process.exit(0);
