// Finds the worker that runs this page's figures.

import { assetAddress, fetchAsset, IF_UPDATED, SITE } from "../assets.js";
import { forbidden } from "../policy.js";
import { IS_FRAME, joinTabsWorker } from "./tab-worker.js";

/**
 * @typedef {object} Line
 * @property {MessagePort | Worker} port
 * @property {import("../worker/figures.js").Greeting} greeting
 * @property {(isSound: boolean) => void} [leave] for a shared worker: the tab's next page gets it
 *   only if it is sound
 */

const IS_OURS = SITE.startsWith(`${origin}/`);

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
  const { worker, leave } = joinTabsWorker(SITE, assetAddress("figures-worker.js"));
  const giveUp = () => leave(false); // one that never says a word may be stuck
  addEventListener("pagehide", giveUp);
  const line = await greeted(worker, worker.port);
  removeEventListener("pagehide", giveUp);
  return { ...line, leave };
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
