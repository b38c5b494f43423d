// The playground's recent work, in IndexedDB. A table is stored apart, since it seldom changes.

import { createStore, delMany, getMany, keys, promisifyRequest } from "idb-keyval";

/** @typedef {Record<string, unknown>} Settings */
/** @typedef {{id: string, settings: Settings, time: number, changed: boolean}} Work */

const MOST_KEPT = 12;
// Sites under different paths of one host keep their work apart.
const store = createStore(`boundarylab ${new URL(".", location.href).pathname}`, "playground");

/**
 * @param {string} id
 * @param {Settings} all
 * @param {{changed: boolean, newTable: boolean}} how `changed`: since the page opened
 */
export async function save(id, all, { changed, newTable }) {
  const { table, ...settings } = all;
  await store("readwrite", (records) => {
    records.put({ id, settings, time: Date.now(), changed }, ["work", id]);
    if (newTable) records.put(table, ["table", id]);
    records.transaction.commit(); // at once, so that a reload straight after does not abort it
    return promisifyRequest(records.transaction);
  });
}

/** @param {string} id @returns {Promise<Settings | undefined>} */
export async function load(id) {
  const [work, table] = await getMany(keysOf(id), store);
  return work && { ...work.settings, table: table ?? null };
}

export async function latestChanged() {
  return (await byWorth()).find(({ changed }) => changed)?.id;
}

/** @param {string} inUse @param {number} kept how many others stay */
export async function prune(inUse, kept = MOST_KEPT) {
  const old = (await byWorth()).slice(kept).filter(({ id }) => id !== inUse);
  await delMany(
    old.flatMap(({ id }) => keysOf(id)),
    store,
  );
}

/** @param {string} inUse */
export function forgetAllBut(inUse) {
  return prune(inUse, 0);
}

/** @param {string} id */
function keysOf(id) {
  return [
    ["work", id],
    ["table", id],
  ];
}

/** Changed work first, and the newest first. @returns {Promise<Work[]>} */
async function byWorth() {
  const all = /** @type {string[][]} */ (await keys(store));
  const works = await getMany(
    all.filter(([kind]) => kind === "work"),
    store,
  );
  return works.filter(Boolean).sort((a, b) => b.changed - a.changed || b.time - a.time);
}
