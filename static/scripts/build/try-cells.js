// Tries exercises in the Python that a cell has. The job comes as JSON on standard input, and a
// line of JSON goes out for each trial. It stops after one that leaves Python unfit for another.

import { readFileSync, writeSync } from "node:fs";
import { json } from "node:stream/consumers";
import { runInNewContext } from "node:vm";
import { startCellPython } from "./cell-python.js";

const HOME = "/home/pyodide";

const job =
  /** @type {{modules: string, archives: Record<string, string>, script: string, seconds: number, trials: {code: string | null, check: string, files: Record<string, string>, session: string[][]}[]}} */ (
    await json(process.stdin)
  );
const { python, supply } = await startCellPython(job);
python.runPython(job.script);
const attempt = python.globals.get("attempt");

for (const [number, trial] of job.trials.entries()) {
  const above = trial.session.map(([code]) => code);
  if (trial.code !== null) await supply([...above, trial.code, trial.check], trial.files);
  const folder = `${HOME}/${number}`;
  python.FS.mkdirTree(folder);
  python.FS.chdir(folder);
  for (const [name, path] of Object.entries(trial.files)) {
    python.FS.mkdirTree(`${folder}/${name}`.replace(/\/[^/]*$/, ""));
    python.FS.writeFile(name, new Uint8Array(readFileSync(path)));
  }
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
