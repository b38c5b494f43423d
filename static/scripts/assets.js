// The site's large files. Each has its content's hash in its name, so a kept copy is never stale.

/** What widgets and code cells both run on. */
export const SHARED_ARCHIVES = ["base.pack", "boundarylab.pack"];
export const SITE = new URL("..", import.meta.url).href;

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
  const pieces = [];
  try {
    response ??= await unlessStalled(fetch(address, { cache: "force-cache" }));
    // An error that was cached must not outlive a retry.
    if (!response.ok) response = await fetch(address, { cache: "reload" });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const reader = /** @type {ReadableStream} */ (response.body).getReader();
    for (let piece; (piece = (await unlessStalled(reader.read())).value);) {
      pieces.push(piece);
      onProgress?.(piece.length);
    }
  } catch (error) {
    const cause =
      error instanceof TypeError ? "there is no connection" : /** @type {Error} */ (error).message;
    throw new Error(`The file ${file} could not be loaded: ${cause}.`, { cause: error });
  }
  const content = new Blob(pieces, { type: response.headers.get("content-type") ?? "" });
  if (content.size !== size) {
    await store?.delete(address);
    await fetch(address, { cache: "reload" });
    throw new Error(`The file ${file} arrived damaged.`);
  }
  if (!kept) store?.put(address, new Response(content)).catch(() => {}); // storage may be full
  return content.arrayBuffer();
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
