// Tries exercises in the Python that a cell has, and prints a line of JSON for each trial. It stops
// after one that leaves Python unfit for another.

import { writeSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { startCellPython } from "./cell-python.js";
import { given } from "./job.js";

/** @type {{modules: string, archives: Record<string, string>, script: string, seconds: number, trials: {code: string | null, check: string, files: Record<string, string>, session: string[][]}[]}} */
const job = given;
const { python, supply, folderWith } = await startCellPython(job);
python.runPython(job.script);
const attempt = python.globals.get("attempt");

for (const [number, trial] of job.trials.entries()) {
  const above = trial.session.map(([code]) => code);
  if (trial.code !== null) await supply([...above, trial.code, trial.check], trial.files);
  python.FS.chdir(folderWith(number, trial.files));
  const work = () => attempt(JSON.stringify(trial));
  try {
    let result = "";
    while (!result) result = runInNewContext("work()", { work }, { timeout: job.seconds * 1000 });
    writeSync(1, `${result}\n`);
  } catch (error) {
    const isLate = /** @type {any} */ (error)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    writeSync(1, `${JSON.stringify({ verdict: isLate ? "late" : "crashed" })}\n`);
    break;
  }
}
process.exit(0);
