// The playground's pieces of work, in IndexedDB. A file is stored apart, since it seldom changes.

import { createStore, delMany, getMany, keys, promisifyRequest } from "idb-keyval";
import { claimedIds } from "./claims.js";

/** @typedef {Record<string, any>} Settings */
/**
 * @typedef {object} SavedPiece
 * @property {string} id
 * @property {Settings} settings
 * @property {number} time
 * @property {boolean} changed whether the reader made it, rather than only opened or looked at it
 */

export const FILE_SETTINGS = ["table", "table_bytes"];
const MOST_UNCHANGED_KEPT = 12;
// Sites under different paths of one host keep their work apart.
const store = createStore(`boundarylab ${new URL(".", location.href).pathname}`, "playground");

/**
 * @param {Omit<SavedPiece, "time"> & {time?: number}} work
 * @param {boolean} withFile false if the file has been stored
 * @returns {Promise<boolean>} false if that file has since been deleted, with the rest of the work
 */
export function save({ id, settings, changed, time = Date.now() }, withFile) {
  const small = Object.entries(settings).filter(([name]) => !FILE_SETTINGS.includes(name));
  const record = { id, settings: Object.fromEntries(small), time, changed };
  return store("readwrite", async (records) => {
    const earlier = records.count(["work", id]);
    records.put(record, ["work", id]);
    if (withFile) for (const name of FILE_SETTINGS) records.put(settings[name], [name, id]);
    records.transaction.commit(); // at once, so that a reload straight after does not abort it
    await promisifyRequest(records.transaction);
    return withFile || earlier.result > 0;
  });
}

/** Settings that are newer than the work stay absent. @param {string} id @returns {Promise<SavedPiece | undefined>} */
export async function load(id) {
  const [work, ...parts] = await getMany(keysOf(id), store);
  const file = FILE_SETTINGS.map((name, index) => [name, parts[index]]).filter(([, part]) => part);
  if (!work) return undefined;
  // Versions 1 and 2 named none, but only 2 says how its table is read.
  const version = "header" in work.settings ? 2 : 1;
  return { ...work, settings: { version, ...work.settings, ...Object.fromEntries(file) } };
}

/** The newest first, without their files. @returns {Promise<SavedPiece[]>} */
export async function list() {
  const all = /** @type {string[][]} */ (await keys(store));
  const works = await getMany(
    all.filter(([kind]) => kind === "work"),
    store,
  );
  return works.filter(Boolean).sort((a, b) => b.time - a.time);
}

/** Delete those of these that no tab has open. @param {string[]} ids */
export async function remove(ids) {
  const open = await claimedIds();
  await delMany(ids.filter((id) => !open.includes(id)).flatMap(keysOf), store);
}

/** What was only looked at is stored for a reload's sake, so the oldest of it can go. */
export async function prune() {
  const unchanged = (await list()).filter(({ changed }) => !changed);
  await remove(unchanged.slice(MOST_UNCHANGED_KEPT).map(({ id }) => id));
}

/** @param {string} id */
function keysOf(id) {
  return ["work", ...FILE_SETTINGS].map((kind) => [kind, id]);
}
