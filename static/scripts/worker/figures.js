// The worker that runs every figure: that of a tab's pages and frames, or one page's own.

import { fetchAsset } from "../assets.js";
import { folderOf, writeFiles } from "./folders.js";
import { holdLifeline } from "./lifeline.js";
import { once, start } from "./start.js";

/** @import {Stage} from "./start.js" */
/**
 * "start" is answered when Panel has loaded, and "warm" at once.
 * app/runtime/figures.py has the other methods.
 * @typedef {"start" | "warm" | "open" | "play" | "link" | "exchange" | "close" | "census"} Method
 * @typedef {{code: string, files: File[]}} Fence what makes a lesson's own figure
 * @typedef {{call: number, method: Method, figure: number, json?: string, fence?: Fence}} Call
 * @typedef {{stage?: Stage, lifeline?: string}} Greeting
 */

/** Chores wait: for a page's figures to be linked, for the next page's to open, or for a pause. */
const REST_MS = { afterLinking: 50, afterClosing: 1500, afterAnyCall: 700 };
/** The parts of our Python that only some figures need. */
const PARTS = Object.fromEntries(
  ["app-cell.bin", "app-playground.bin", "app-widgets.bin"].map((name) => {
    return [name, once(() => fetchAsset(name))];
  }),
);

const scope = /** @type {any} */ (globalThis);
const lifeline = "onconnect" in scope ? holdLifeline() : undefined;
/** Each page's figures, with their names among those of all pages. */
/** @type {Map<MessagePort, Map<number, number>>} */ const pages = new Map();
/** @type {Stage | undefined} */ let stage;
let lastKey = 0;
let lastAnswerAt = 0;
let started = once(startAndAnnounce);
/** @type {ReturnType<typeof start> | null} the start that the last call waited for */
let attempt = null;

function startAndAnnounce() {
  return start((reached) => tellAll({ stage: (stage = reached) }));
}

/** @param {object} message */
function tellAll(message) {
  for (const port of pages.keys()) port.postMessage(message);
}

/** @param {Method} method @param {number} key @param {string} [json] @returns {Promise<any>} */
async function answer(method, key, json) {
  if (method === "close") return close(key);
  if (method === "warm") return void chore(warmUp);
  const { python, figures, loadPanel, settle } = await (attempt = started());
  if (method === "start") return loadPanel();
  if (method === "play") return figures.play(key, json);
  const calls = {
    open: () => figures.open_figure(key, json),
    link: () => figures.link(key),
    exchange: () => figures.exchange(key, json),
    census: () => figures.census(),
  };
  const proxy = calls[method]();
  const result = proxy.toJs({ create_pyproxies: false, dict_converter: Object.fromEntries });
  proxy.destroy();
  if (method === "link") chore(settle, REST_MS.afterLinking); // while the page paints
  // With Panel loaded, the figure need not wait for a busy page to ask.
  if (method === "open" && !result.state && !result.rejected) {
    result.linked = await answer("link", key);
  }
  if (method === "census") result.heap = /** @type {any} */ (python)._module.HEAPU8.length;
  return result;
}

/**
 * Give Python the code of a figure that is to open, which is fetched while Python starts. A fence
 * also gets its files and what it imports.
 * @param {MessagePort} port @param {string} [json] the request to open it @param {Fence} [fence]
 */
async function prepared(port, json = "", fence) {
  const request = JSON.parse(json);
  const kind = fence ? "cell" : request.widget === "playground" ? "playground" : "widgets";
  const part = `app-${kind}.bin`;
  const [{ python, supplier, addOnce }, bytes] = await Promise.all([
    (attempt = started()),
    PARTS[part](),
  ]);
  await addOnce(part, bytes);
  if (!fence) return json;
  const { code, files } = fence;
  await supplier.supply([code], {
    files,
    onProgress: ({ text, amount, progress }) =>
      port.postMessage({ stage: { text: `${text} ${amount}`, progress, downloaded: true } }),
  });
  const given = await Promise.all(
    files.map(async (file) => ({ name: file.name, bytes: await file.arrayBuffer() })),
  );
  const folder = folderOf(request.widget);
  writeFiles(python.FS, folder, given);
  return JSON.stringify({ ...request, fence: [code, folder, ...given.map(({ name }) => name)] });
}

const restLeft = () => lastAnswerAt + REST_MS.afterAnyCall - performance.now();

/** Import the widgets of the site's other pages, each when the reader has paused. */
async function warmUp() {
  const { python, figures, loadPanel } = await started();
  await loadPanel();
  lastAnswerAt = performance.now();
  for (const widget of ["playground", ...python.pyimport("boundarylab.widgets.catalog").NAMES]) {
    do await new Promise((resume) => setTimeout(resume, restLeft()));
    while (restLeft() > 0);
    await prepared(scope, JSON.stringify({ widget }));
    figures.widget_class(widget).destroy();
  }
}

/** After a failure this starts no Python, as Retry would share that one's fate. @param {number} key */
async function close(key) {
  if (!attempt) return;
  const { figures } = await attempt;
  chore(() => figures.free_closed(), REST_MS.afterClosing);
  figures.close_figure(key);
}

/** @param {MessagePort} port @param {Call} call */
async function reply(port, { call, method, figure, json, fence }) {
  const keys = pages.get(port);
  if (!keys) return;
  if (method === "open") keys.set(figure, ++lastKey);
  const key = keys.get(figure) ?? 0;
  if (method === "close") keys.delete(figure);
  const life = started;
  try {
    if (method === "open") {
      json = await prepared(port, json, fence);
      if (!pages.has(port) || !keys.has(figure)) throw new Error("The figure was closed.");
    }
    port.postMessage({ call, result: await answer(method, key, json) });
  } catch (/** @type {any} */ error) {
    endIfFatal(error, life);
    port.postMessage({ call, error: String(error?.message ?? error) });
  }
  lastAnswerAt = performance.now();
}

/** Work that no page waits for. A figure would say what is wrong. @param {() => unknown} work */
function chore(work, delay = 0) {
  const life = started;
  setTimeout(async () => {
    try {
      if (life === started) await work();
    } catch (error) {
      endIfFatal(error, life);
    }
  }, delay);
}

/** The next call starts another Python. @param {any} error @param {typeof started} life */
function endIfFatal(error, life) {
  // Pyodide marks no error as fatal until it has booted.
  const isFatal = error?.pyodide_fatal_error || error instanceof WebAssembly.RuntimeError;
  if (!isFatal || life !== started) return;
  started = once(startAndAnnounce);
  attempt = null;
  tellAll({ lost: String(error.message) });
}

/** Free the figures of a page that is closing. @param {MessagePort} port */
function forget(port) {
  for (const key of pages.get(port)?.values() ?? []) close(key).catch(() => {});
  pages.delete(port);
}

/** @param {MessagePort} port */
async function serve(port) {
  port.onmessage = ({ data }) => {
    if (data.leaving) forget(port);
    else reply(port, data);
  };
  pages.set(port, new Map());
  port.postMessage({ greeting: { lifeline: await lifeline, stage } });
}

// The page may be too busy to ask for a while. If this fails, its first call hears why.
started().catch(() => {});
if ("onconnect" in scope)
  scope.onconnect = (/** @type {MessageEvent} */ event) => serve(event.ports[0]);
else serve(scope);
