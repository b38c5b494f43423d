// Downloading an asset and keeping it, for pages, workers and the service worker alike. An asset's
// name ends in its content's hash, and no copy is kept or used unless it has that hash.

import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes } from "@noble/hashes/utils.js";

/** @typedef {{response: Response, bytes: Uint8Array<ArrayBuffer>}} Copy */

const STALLED_MS = 45_000;
/** A reader's work shares the browser's quota with the assets, and comes first. */
const ROOM_FOR_WORK = 5e6;

/** The scientific packages are kept only for readers who import them, and give way first. */
export const isPackage = (/** @type {string} */ address) => /\/package-[^/]*$/.test(address);

/** @param {string} site */
export const assetCacheOf = (site) => `boundarylab assets ${site}`;

/**
 * Names are made by `digest`, in app/toolchain/tools.py.
 * @param {string} address @param {Uint8Array} bytes @param {Uint8Array} [hash] their SHA-256
 */
export function isIntact(address, bytes, hash = sha256(bytes)) {
  return address.includes(`-${bytesToHex(sha256(hash)).slice(0, 12)}.`);
}

/**
 * The browser's own SHA-256 is several times faster, but plain http has none.
 * @param {string} address @param {Copy["bytes"]} bytes
 */
async function isIntactQuickly(address, bytes) {
  const hash = await crypto.subtle?.digest("SHA-256", bytes);
  return isIntact(address, bytes, hash && new Uint8Array(hash));
}

/**
 * A damaged one is deleted.
 * @param {Cache} cache @param {string} address @returns {Promise<Copy | undefined>}
 */
export async function keptCopy(cache, address) {
  const response = await cache.match(address, { ignoreVary: true });
  if (!response) return;
  const bytes = new Uint8Array(
    await response
      .clone()
      .arrayBuffer()
      .catch(() => []),
  );
  if (await isIntactQuickly(address, bytes)) return { response, bytes };
  await cache.delete(address, { ignoreVary: true });
}

/**
 * If the host answers with an error, the `cause` is its status.
 * @param {string} address
 * @param {(bytes: number) => void} [onProgress] told each change in how much has arrived
 * @param {AbortSignal} [signal]
 * @returns {Promise<Copy>}
 */
export async function download(address, onProgress, signal) {
  let failure;
  // The browser's own cache may hold a bad reply for as long as the host told it to.
  for (const cache of /** @type {const} */ (["force-cache", "reload"])) {
    const { ok, status, headers, body } = await unlessStalled(fetch(address, { cache, signal }));
    if (!ok || !body) {
      failure = new Error(`the server answered ${status}`, { cause: status });
      continue;
    }
    const bytes = await read(body, onProgress);
    if (await isIntactQuickly(address, bytes)) {
      // WebKit's Response does not copy its bytes, and the caller may hand these to a worker.
      const type = { "content-type": headers.get("content-type") ?? "" };
      return { response: new Response(bytes.slice(), { headers: type }), bytes };
    }
    onProgress?.(-bytes.length);
    failure = new Error("it arrived damaged");
  }
  throw failure;
}

/** Packages take turns to be kept, so that one too many is the only one to go. */
let keeping = Promise.resolve();

/** @param {Cache} cache @param {string} address @param {Response} response */
export function keep(cache, address, response) {
  const put = () => cache.put(address, response);
  if (!isPackage(address)) return put().finally(() => leaveRoomForWork(cache));
  const putIfItFits = async () => {
    await put();
    if (!(await hasRoom(cache, 0))) await cache.delete(address);
  };
  return (keeping = keeping.then(putIfItFits, putIfItFits));
}

/** Whether this much more can be kept, if need be in the packages' place. @param {Cache} cache @param {number} bytes */
export async function makeRoom(cache, bytes) {
  if (await hasRoom(cache, bytes)) return true;
  const packages = (await cache.keys()).filter(({ url }) => isPackage(url));
  await Promise.all(packages.map((request) => cache.delete(request)));
  return packages.length > 0 && hasRoom(cache, bytes);
}

/**
 * Whether this much more could be kept. Browsers disguise their quota, so it is tried.
 * @param {Cache} cache @param {number} bytes
 */
async function hasRoom(cache, bytes) {
  const trial = new URL("/room-for-work", location.href);
  try {
    await cache.put(trial, new Response(new Uint8Array(bytes + ROOM_FOR_WORK)));
    await cache.delete(trial);
    return true;
  } catch {
    return false;
  }
}

/** Entry by entry, since a deleted cache takes up room while anyone has it open. @param {Cache} cache */
export async function leaveRoomForWork(cache) {
  if (await makeRoom(cache, 0)) return;
  await Promise.all((await cache.keys()).map((request) => cache.delete(request)));
}

/** @param {ReadableStream<Uint8Array>} body @param {(bytes: number) => void} [onProgress] */
async function read(body, onProgress) {
  const [reader, pieces] = [body.getReader(), /** @type {Uint8Array[]} */ ([])];
  for (let piece; (piece = (await unlessStalled(reader.read())).value);) {
    pieces.push(piece);
    onProgress?.(piece.length);
  }
  return /** @type {Copy["bytes"]} */ (concatBytes(...pieces));
}

/** @template T @param {Promise<T>} promise @returns {Promise<T>} */
function unlessStalled(promise) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, STALLED_MS, new Error("the download stalled"));
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
