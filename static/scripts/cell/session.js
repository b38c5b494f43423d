/** The one Python that the cells share, from page to page. Runs take turns. */
import { store } from "../storage/site.js";
import { byName } from "./files.js";
import { Sandbox } from "./sandbox.js";

/**
 * @typedef {import("./sandbox.js").OutputPart} Piece
 *
 * @typedef {object} Run What one press of Run asks for.
 * @property {string} session Empty for a lone cell.
 * @property {Promise<Step[]>} steps One for each of the session's cells, down to the one pressed.
 * @property {(stage: "waiting" | "waking" | "running") => void} progress
 * @property {(progress: import("../worker/supplier.js").Progress) => void} loading
 * @property {(piece: Piece) => void} show For what is about no step.
 * @property {() => void} finish Called once, however the run ends.
 *
 * @typedef {Pick<Run, "progress" | "show" | "finish"> & {play: () => Promise<void>}} Play
 *   An input to a live figure, which takes its turn as a run does.
 *
 * @typedef {object} Step
 * @property {Omit<import("./workspaces.js").Task, "session">} task
 * @property {File[]} files
 * @property {string} state Its cell's code and files.
 * @property {[string, string]} work The id of its saved work, and a digest of that.
 * @property {(steps: Step[]) => void} begin Given those down to this one.
 * @property {(piece: Piece) => void} show
 * @property {(blocks: boolean) => void} finish Told whether it keeps later steps from running.
 */

/** @type {Sandbox | null} */
let sandbox = null;
/** @type {(Run | Play)[]} The first has its turn. */
const queue = [];
/** @type {Run | Play | null} The run whose code Python has. */
let running = null;
/** @type {Step | null} The part of it that has begun. */
let current = null;
let cleanWanted = false;
/** Ends the downloads of the run that has its turn. */
let downloads = new AbortController();

store.addEventListener("deleted", clean); // even from a page that has no cell

/** @param {Run | Play} run */
export function start(run) {
  queue.push(run);
  if (queue.length === 1) void takeTurn(run);
  else run.progress("waiting");
}

/** @param {Run | Play} [run] By default, whichever has its turn. */
export function stop(run = queue[0]) {
  if (!queue.includes(run)) return;
  const speaker = (run === running && current) || run;
  speaker.show({ kind: "note", text: "Stopped." });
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

/** @param {Run | Play} run */
function leave(run) {
  const place = queue.indexOf(run);
  queue.splice(place, 1);
  if (place === 0) finishStep(true);
  run.finish();
  if (place > 0) return;
  running = null;
  downloads.abort();
  renew();
  if (queue.length) void takeTurn(queue[0]);
}

/** @param {Run | Play} run */
async function takeTurn(run) {
  try {
    await ("play" in run ? (running = run).play() : runSteps(run));
  } catch (error) {
    const text = /** @type {Error} */ (error).message;
    if (queue[0] === run) (current ?? run).show({ kind: "error", text });
  }
  if (queue[0] === run) leave(run);
}

/** @param {Run} run @returns {Promise<void>} */
async function runSteps(run) {
  if (!sandbox || sandbox.ended) sandbox = new Sandbox(false);
  const python = sandbox;
  run.progress(python.used ? "running" : "waking");
  const [steps] = await Promise.all([supplied(python, run), python.ready.catch(explainStart)]);
  if (queue[0] !== run) return;
  if (python !== sandbox) return runSteps(run); // Another cell was reset meanwhile.
  running = run;
  const { session } = run;
  const keys = steps.map(({ task }) => task.key);
  let place = session ? await python.resume(session, keys.slice(0, -1)) : 0;
  while (queue[0] === run && place < steps.length) {
    const step = (current = steps[place]);
    step.begin(steps.slice(0, place + 1));
    const files = newFiles(step, steps.slice(0, place));
    const canGoOn = await python.run({ ...step.task, session, files }, step.show);
    if (queue[0] === run) finishStep(!canGoOn);
    place = canGoOn ? place + 1 : steps.length;
  }
}

/** The run's steps, once all that they need has been fetched. @param {Sandbox} python @param {Run} run */
async function supplied(python, run) {
  const { signal } = (downloads = new AbortController());
  const steps = await run.steps;
  const codes = steps.flatMap(({ task }) => [task.code, task.check]);
  const options = { files: steps.flatMap((step) => step.files), onProgress: run.loading, signal };
  await python.supplier.supply(codes, options).catch((error) => {
    throw new Error(`${error.message}\nThe code has not run. Press Run to try again.`);
  });
  if (!signal.aborted && !python.used) run.progress("waking");
  return steps;
}

/** @param {boolean} blocks */
function finishStep(blocks) {
  const step = current;
  current = null;
  step?.finish(blocks);
}

/** A file that a cell above was given stays as the code has left it. @param {Step} step @param {Step[]} above */
function newFiles({ files }, above) {
  const given = byName(above.flatMap((step) => step.files));
  return files.filter((file) => given.get(file.name) !== file);
}

/** @param {Error} error */
function explainStart(error) {
  throw new Error(`Python could not start: ${error.message}\nPress Run to try again.`);
}
