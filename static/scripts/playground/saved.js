// The playground's pieces of work in the store.

import { claimedIds } from "../storage/claims.js";
import { joined } from "../storage/pieces.js";
import { ROOT, store } from "../storage/site.js";

/** @typedef {Record<string, any>} Settings */
/** @typedef {{id: string, settings: Settings, time: number, changed: boolean}} SavedPiece `changed` is false if it was only looked at */

export const PAGE = `${ROOT}playground`;
const MOST_UNCHANGED_KEPT = 12;

/** @param {string[]} id none for all */
export const keysOf = (...id) => ["playground", "table"].map((kind) => [kind, PAGE, ...id]);

/** The newest first. @param {string[][]} keys @returns {Promise<SavedPiece[]>} */
async function read(keys) {
  const records = joined(await store.read(keys)).sort((a, b) => b.time - a.time);
  return records.map(({ id, time, value }) => ({ id, time, ...value }));
}

/** @param {string} id @returns {Promise<SavedPiece | undefined>} */
export const load = async (id) => (await read(keysOf(id)))[0];
export const list = (withTables = false) => read(keysOf().slice(0, withTables ? 2 : 1));

/** Delete those of these that no tab has open. @param {string[]} ids */
export async function remove(ids) {
  const open = await claimedIds();
  await store.write(
    ids.filter((id) => !open.includes(id)).flatMap((id) => keysOf(id)),
    () => [],
  );
}

/** What was only looked at is stored for a reload's sake, so the oldest of it can go. */
export async function prune() {
  const unchanged = (await list()).filter(({ changed }) => !changed);
  await remove(unchanged.slice(MOST_UNCHANGED_KEPT).map(({ id }) => id));
}
