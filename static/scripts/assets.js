// The site's large files. Each has its content's hash in its name, so a kept copy is never stale.

import { assetCacheOf, download, isIntact, keep, keptCopy } from "./downloads.js";
import { forbidden } from "./policy.js";

/** What widgets and code cells both run on. */
export const SHARED_ARCHIVES = ["base.bin", "boundarylab.bin"];
export const SITE = new URL("..", import.meta.url).href;
/** A page that was left open may ask for files that a new release has deleted. */
export const IF_UPDATED = "If the site has been updated, reload this page.";

/** @param {string} name as the source calls it, such as "python.wasm" */
export function assetAddress(name) {
  return new URL(ASSETS[name].file, import.meta.url).href;
}

/** @param {string} name */
export function assetSize(name) {
  return ASSETS[name].size;
}

/**
 * @param {string} name
 * @param {(bytes: number) => void} [onProgress] told each change in how much has arrived
 * @param {AbortSignal} [signal]
 * @returns {Promise<ArrayBuffer>}
 */
export async function fetchAsset(name, onProgress, signal) {
  const address = assetAddress(name);
  const store = await openStore();
  const kept = store && (await keptCopy(store, address));
  if (kept) {
    onProgress?.(kept.bytes.length);
    return kept.bytes.buffer;
  }
  const { response, bytes } = await download(address, onProgress, signal).catch(async (error) => {
    const cause =
      error instanceof TypeError
        ? ((await forbidden(address)) ?? "there is no connection")
        : error.message;
    const advice = error.cause === 404 ? ` ${IF_UPDATED}` : "";
    const text = `The file ${ASSETS[name].file} could not be loaded: ${cause}.${advice}`;
    throw new Error(text, { cause: error });
  });
  // At once, as a cell and the figures' worker want the same files. The store may be full.
  if (store) keep(store, address, response).catch(() => {});
  return bytes.buffer;
}

/** For a worker that cannot wait for a promise. @param {string} name @returns {ArrayBuffer | undefined} */
export function fetchAssetBlocking(name) {
  const address = assetAddress(name);
  // The query gets past a bad reply in the browser's cache.
  for (const query of ["", `?${Date.now()}`]) {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
    request.open("GET", address + query, false);
    request.send();
    if (isIntact(address, new Uint8Array(request.response))) return request.response;
  }
}

/** @type {Map<string, number>} */ const failedImports = new Map();

/** @param {string} name a module @param {string} purpose what it does, for a message */
export async function importAsset(name, purpose) {
  // A browser remembers that an import failed, so a retry needs a new address.
  const failures = failedImports.get(name) ?? 0;
  if (failures) await fetchAsset(name); // which replaces a bad copy in any cache
  try {
    return await import(assetAddress(name) + (failures ? `#${failures}` : ""));
  } catch (error) {
    failedImports.set(name, failures + 1);
    throw new Error(`The script that ${purpose} could not be loaded. ${IF_UPDATED}`, {
      cause: error,
    });
  }
}

/** The cache that the service worker also uses. Another origin's storage is not ours to fill. */
async function openStore() {
  try {
    return SITE.startsWith(`${origin}/`) ? await caches.open(assetCacheOf(SITE)) : null;
  } catch {
    return null; // a sandbox, a private window or plain http
  }
}
