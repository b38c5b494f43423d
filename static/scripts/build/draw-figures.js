// Draws lessons' own figures in the Python that a cell has. The first line of standard input is
// the job, and each line after it is a request, which a line answers. It stops after a failure.

import { writeFileSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { runInNewContext } from "node:vm";
import { startCellPython } from "./cell-python.js";

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const job = JSON.parse((await lines.next()).value);
const { python, supply, folderWith } = await startCellPython(job);
await supply(["from boundarylab import explore"]);
const answer = python.pyimport("boundarylab.runtime.fences").answer_the_build;

for await (const line of lines) {
  /** @type {{key: string, code: string, files: Record<string, string>, settings: string, out: string}} */
  const { key, code, files, settings, out } = JSON.parse(line);
  await supply([code], files);
  const work = () => answer(settings, code, folderWith(key, files), ...Object.keys(files));
  try {
    writeFileSync(out, runInNewContext("work()", { work }, { timeout: job.seconds * 1000 }), "hex");
    writeSync(1, "done\n");
  } catch (/** @type {any} */ error) {
    writeSync(1, error?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? "late\n" : "crashed\n");
    console.error(error?.message);
    break;
  }
}
process.exit(0);
