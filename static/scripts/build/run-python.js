// Runs a Python script in Pyodide, with a standard library of the job's choice.

import { readFileSync } from "node:fs";
import { given, npmPackage } from "./job.js";

/** @type {{library: string, mounts: Record<string, string>, script: string, arguments: string[]}} */
const job = given;
/** @type {typeof import("pyodide")} */
const { loadPyodide } = npmPackage("pyodide");
const env = {
  PYTHONHASHSEED: "0", // so that the bytecode is the same from one build to the next
  PYTHONNODEBUGRANGES: "1", // Columns only underline a traceback's source, which is not shipped.
};
const pyodide = await loadPyodide({ stdLibURL: job.library, env });
for (const [name, folder] of Object.entries(job.mounts)) pyodide.mountNodeFS(`/${name}`, folder);
pyodide.pyimport("sys").argv.extend(pyodide.toPy(job.arguments));
try {
  pyodide.runPython(readFileSync(job.script, "utf8"));
} catch (error) {
  console.error(String(error));
  process.exit(1);
}
