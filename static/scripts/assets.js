// The site's large files. Each has its content's hash in its name, so a kept copy is never stale.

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
 * @param {(bytes: number) => void} [onProgress] told the size of each piece that arrives
 * @returns {Promise<ArrayBuffer>}
 */
export async function fetchAsset(name, onProgress) {
  const { file, size } = ASSETS[name];
  const address = assetAddress(name);
  const store = await openStore();
  let response = await store?.match(address);
  const kept = !!response;
  const content = new Uint8Array(size);
  let received = 0;
  try {
    response ??= await unlessStalled(fetch(address, { cache: "force-cache" }));
    // An error that was cached must not outlive a retry.
    if (!response.ok) response = await fetch(address, { cache: "reload" });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const reader = /** @type {ReadableStream} */ (response.body).getReader();
    for (let piece; (piece = (await unlessStalled(reader.read())).value);) {
      if (received + piece.length <= size) content.set(piece, received);
      received += piece.length;
      onProgress?.(piece.length);
    }
  } catch (error) {
    const cause =
      error instanceof TypeError
        ? ((await forbidden(address)) ?? "there is no connection")
        : /** @type {Error} */ (error).message;
    const advice = response?.status === 404 ? ` ${IF_UPDATED}` : "";
    throw new Error(`The file ${file} could not be loaded: ${cause}.${advice}`, { cause: error });
  }
  if (received !== size) {
    await store?.delete(address);
    await fetch(address, { cache: "reload" });
    throw new Error(`The file ${file} arrived damaged.`);
  }
  if (store && !kept) {
    const headers = { "content-type": response.headers.get("content-type") ?? "" };
    // WebKit's Response does not copy its bytes, and the caller may hand these to a worker.
    const copy = new Response(content.slice(), { headers });
    // At once, as a cell and the figures' worker want the same files. The store may be full.
    store.put(address, copy).catch(() => {});
  }
  return content.buffer;
}

/** @type {Map<string, number>} */ const failedImports = new Map();

/** @param {string} name a module @param {string} purpose what it does, for a message */
export async function importAsset(name, purpose) {
  // A browser remembers that an import failed, so a retry needs a new address.
  const failures = failedImports.get(name) ?? 0;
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
    return SITE.startsWith(`${origin}/`) ? await caches.open(`boundarylab assets ${SITE}`) : null;
  } catch {
    return null; // a sandbox, a private window or plain http
  }
}

const STALLED_MS = 45_000;

/** @template T @param {Promise<T>} promise @returns {Promise<T>} */
function unlessStalled(promise) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, STALLED_MS, new Error("the download stalled"));
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
