// Runs a Python script in Pyodide, under Node. The job comes as JSON on standard input.

import { join } from "node:path";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const job =
  /** @type {{pyodide: string, options: object, env?: object, mounts: Record<string, string>, script: string, arguments: string[]}} */ (
    await json(process.stdin)
  );
/** @type {typeof import("pyodide")} */
const { loadPyodide } = await import(pathToFileURL(join(job.pyodide, "pyodide.mjs")).href);
// A fixed hash seed makes the bytecode the same from one build to the next.
const env = { ...job.env, PYTHONHASHSEED: "0" };
const pyodide = await loadPyodide({ ...job.options, env });
for (const [name, folder] of Object.entries(job.mounts)) pyodide.mountNodeFS(`/${name}`, folder);
pyodide.pyimport("sys").argv.extend(pyodide.toPy(job.arguments));
try {
  pyodide.runPython(job.script);
} catch (error) {
  console.error(String(error));
  process.exit(1);
}
