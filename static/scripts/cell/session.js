/** The one Python that a page's cells share. Runs take turns. */
import { Sandbox } from "./sandbox.js";

/**
 * @typedef {object} Run
 * @property {string} code
 * @property {string} check
 * @property {boolean} hideWanted A failed check then does not print the value that it wanted.
 * @property {Promise<File[]>} files
 * @property {(stage: "waiting" | "waking" | "running") => void} progress
 * @property {(piece: import("./sandbox.js").OutputPart) => void} show
 * @property {() => void} again The code is about to run from its start once more.
 * @property {() => void} finish Called once, however the run ends.
 */

/** @type {Sandbox | null} */
let sandbox = null;
/** @type {Run[]} The first has its turn. */
const queue = [];
/** @type {Run | null} The run whose code Python has. */
let running = null;
let cleanWanted = false;

/** @param {Run} run */
export function start(run) {
  queue.push(run);
  if (queue.length === 1) void takeTurn(run);
  else run.progress("waiting");
}

/** @param {Run} [run] By default, whichever has its turn. */
export function stop(run = queue[0]) {
  if (!queue.includes(run)) return;
  run.show({ kind: "note", text: "Stopped.", line: 0 });
  if (run === running) sandbox?.end();
  leave(run);
}

/** Give the next run a Python that has run nothing. Another cell's run may finish first. */
export function clean() {
  cleanWanted = true;
  if (!running) renew();
}

/** Start the replacement now, so that it is ready by the time that the code is mended. */
function renew() {
  if (sandbox?.used && (sandbox.ended || cleanWanted)) {
    sandbox.end();
    sandbox = new Sandbox(queue.length === 0);
  }
  cleanWanted = false;
}

/** @param {Run} run */
function leave(run) {
  const place = queue.indexOf(run);
  queue.splice(place, 1);
  run.finish();
  if (place > 0) return;
  running = null;
  renew();
  if (queue.length) void takeTurn(queue[0]);
}

/** @param {Run} run */
async function takeTurn(run) {
  if (!sandbox || sandbox.ended) sandbox = new Sandbox(false);
  const python = sandbox;
  try {
    run.progress(python.used ? "running" : "waking");
    const [files] = await Promise.all([run.files, python.ready.catch(explainStart)]);
    while (queue[0] === run) {
      running = run;
      run.progress("running");
      const lacked = await python.run({ ...run, files }, run.show);
      if (!lacked) break;
      await python.supply(lacked);
      if (queue[0] === run) run.again();
    }
  } catch (error) {
    const text = /** @type {Error} */ (error).message;
    if (queue[0] === run) run.show({ kind: "error", text, line: 0 });
  }
  if (queue[0] === run) leave(run);
}

/** @param {Error} error */
function explainStart(error) {
  throw new Error(`Python could not start: ${error.message}\nPress Run to try again.`);
}
