// Finds the worker that runs this page's figures.
//
// A tab has one shared worker, which serves its frames and outlives each of its pages. The tab
// keeps that worker's name in its own storage, so other tabs have another Python, and cannot be
// held up or brought down by this one.

import { assetAddress, fetchAsset, IF_UPDATED, SITE } from "../assets.js";
import { forbidden } from "../policy.js";

/**
 * @typedef {object} Line
 * @property {MessagePort | Worker} port
 * @property {import("../worker/figures.js").Greeting} greeting
 * @property {(isSound: boolean) => void} [leave] for a shared worker: the tab's next page gets it
 *   only if it is sound
 */

const NAME_KEY = `boundarylab.python ${SITE}`;
const IS_OURS = SITE.startsWith(`${origin}/`);
const IS_FRAME = window !== parent;

let hasFailed = false;

/** @returns {Promise<Line>} */
export async function findWorker() {
  if (!globalThis.WebAssembly) {
    throw new Error("This browser has no WebAssembly, or has it turned off. Python needs it.");
  }
  if (hasFailed) await fetchAsset("figures-worker.js"); // which replaces a bad copy in any cache
  // Sharing can cost a page its place in the history cache, so it must gain something.
  const shares = IS_OURS && (IS_FRAME || workersOutlivePages());
  return shares ? tabsWorker().catch(ownWorker) : ownWorker();
}

/** A browser reads the options that it knows before it refuses the address. */
function workersOutlivePages() {
  let isKnown = false;
  try {
    const options = Object.defineProperty({}, "extendedLifetime", { get: () => (isKnown = true) });
    new SharedWorker("http://", options);
  } catch {
    // as intended
  }
  return isKnown;
}

async function tabsWorker() {
  const name = sessionStorage.getItem(NAME_KEY) ?? String(Math.random());
  // A copy of a tab gets a copy of its storage, so the name lies there only for frames to share,
  // and between one page and the next.
  keepName(IS_FRAME ? name : null);
  const options = { type: /** @type {const} */ ("module"), name, extendedLifetime: true };
  const worker = new SharedWorker(assetAddress("figures-worker.js"), options);
  /** @param {boolean} isSound */
  const leave = (isSound) => {
    if (!isSound) keepName(null);
    else if (!IS_FRAME) keepName(name);
  };
  const giveUp = () => leave(false); // one that never says a word may be stuck
  addEventListener("pagehide", giveUp);
  const line = await greeted(worker, worker.port);
  removeEventListener("pagehide", giveUp);
  return { ...line, leave };
}

/** @param {string | null} name */
function keepName(name) {
  try {
    if (name) sessionStorage.setItem(NAME_KEY, name);
    else sessionStorage.removeItem(NAME_KEY);
  } catch {
    // The storage is full, so the next page starts a Python of its own.
  }
}

async function ownWorker() {
  let address = assetAddress("figures-worker.js");
  if (!IS_OURS) {
    // A worker's script must be of the page's origin, but may import from any that allows CORS.
    const script = `import(${JSON.stringify(address)}).catch(reportError)`;
    address = `data:text/javascript,${encodeURIComponent(script)}`;
  }
  const worker = new Worker(address, { type: "module" });
  return greeted(worker, worker).catch(async (error) => {
    hasFailed = true;
    const policy = await forbidden(address);
    throw policy ? new Error(`Python's worker could not start: ${policy}.`) : error;
  });
}

/** @param {AbstractWorker} worker @param {Line["port"]} port @returns {Promise<Line>} */
function greeted(worker, port) {
  return new Promise((resolve, reject) => {
    port.onmessage = (/** @type {MessageEvent} */ { data: { greeting } }) =>
      greeting && resolve({ port, greeting });
    worker.onerror = () =>
      reject(new Error(`The script that runs Python could not be loaded. ${IF_UPDATED}`));
  });
}
