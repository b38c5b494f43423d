// All the kinds of work that this browser stores, each as pieces that a file can carry.

import { SITE } from "../assets.js";
import { forgetFile, keepFile, keptFiles } from "./attachments.js";
import { allEntries, entryAt, keyOf, write } from "./code.js";
import { isListOf, isRecord, isText } from "../documents.js";
import { fromBase64, toBase64 } from "../packing.js";
import { stepKey, STEPS, storedStep } from "./steps.js";
import * as playground from "./playground.js";
import { markKey, MARKS, storedUnder } from "./marks.js";

/**
 * @typedef {object} WorkItem
 * @property {string} shelf
 * @property {string} page from the site's root or, for another page of the host, from the host's
 * @property {string} id tells it from the others of its shelf and page
 * @property {number} time when it last changed, or 0 if that was not noted
 * @property {any} value
 *
 * @typedef {object} Store
 * @property {() => Promise<Omit<WorkItem, "shelf">[]>} list
 * @property {(piece: WorkItem) => Promise<unknown>} put rejects if storage is missing or full
 * @property {(piece: WorkItem) => Promise<unknown>} remove
 * @property {(value: any, id: string) => boolean} isWhole
 * @property {(value: any) => unknown} [gist] what must be equal for two pieces to be the same work
 */

const ROOT = new URL(SITE).pathname;
/** @param {string} path */
export const pageOf = (path) => (path.startsWith(ROOT) ? path.slice(ROOT.length) : path);
/** @param {string} page */
export const pathOf = (page) => (page.startsWith("/") ? page : ROOT + page);

/** The entries of this site's pages whose keys end in `PAGE#ID`. @param {string} prefix */
function onPages(prefix) {
  return storedUnder(prefix + ROOT).map(({ rest, value }) => {
    const [page, ...id] = rest.split("#");
    return { page, id: id.join("#"), time: value.time ?? 0, value };
  });
}

/** @type {Store} */
const marks = {
  list: async () =>
    onPages(MARKS).map((piece) => ({ ...piece, value: { ...piece.value, time: undefined } })),
  put: async ({ page, id, time, value }) =>
    localStorage.setItem(markKey(id, pathOf(page)), JSON.stringify({ ...value, time })),
  remove: async ({ page, id }) => localStorage.removeItem(markKey(id, pathOf(page))),
  isWhole: ({ kind, label, answer, right, first = "" }) =>
    [kind, label, answer, first].every(isText) && [true, false, null].includes(right),
  gist: ({ answer, right, first }) => [answer, right, first],
};

/** @type {Store} */
const steps = {
  list: async () => onPages(STEPS).map((piece) => ({ ...piece, value: piece.value.settings })),
  put: async ({ page, id, time, value }) =>
    localStorage.setItem(stepKey(id, pathOf(page)), storedStep(value, time)),
  remove: async ({ page, id }) => localStorage.removeItem(stepKey(id, pathOf(page))),
  isWhole: () => true,
};

/** @param {WorkItem} piece */
const cellKey = ({ page, id }) => keyOf({ page: pathOf(page), ...JSON.parse(id) });
/** @param {string} key */
const attached = (key) => keptFiles(key).catch(() => []);

/** @type {Store} */
const cells = {
  async list() {
    const entries = allEntries();
    const carriedOn = new Set(entries.map(({ work }) => work.from));
    const pieces = entries
      .filter(({ key }) => !carriedOn.has(key))
      .map(async ({ key, place: { page, ...place }, work }) => {
        const { code, starter, earlier, time = 0, filesKey = key } = work;
        const files = (await attached(filesKey)).map(async (file) => {
          return { name: file.name, base64: toBase64(await file.arrayBuffer()) };
        });
        const value = { code, starter, earlier, files: await Promise.all(files) };
        return { page: pageOf(page), id: JSON.stringify(place), time, value };
      });
    return Promise.all(pieces);
  },
  /** The code that was here goes among the cell's earlier answers. */
  async put(piece) {
    const [key, { code, starter, earlier, files }] = [cellKey(piece), piece.value];
    const here = entryAt(key)?.work;
    const aside = new Set([...earlier, ...(here ? [...here.earlier, here.code] : [])]);
    for (const needless of [code, here?.starter]) aside.delete(needless);
    write(key, { ...here, code, starter, earlier: [...aside], time: piece.time });
    for (const { name, base64 } of files) {
      await keepFile(here?.filesKey ?? key, new File([fromBase64(base64)], name));
    }
  },
  /** With the entries that it carried on, which its cell would otherwise take up again. */
  async remove(piece) {
    const own = (/** @type {{place: any}} */ { place }) => keyOf(place) === cellKey(piece);
    for (let entry = allEntries().find(own) ?? null; entry;) {
      write(entry.key, null);
      for (const { name } of await attached(entry.key)) await forgetFile(entry.key, name);
      entry = entryAt(entry.work.from ?? "");
    }
  },
  isWhole: ({ code, starter = "", earlier, files }, id) =>
    [code, starter, JSON.parse(id).kind, JSON.parse(id).name].every(isText) &&
    !("page" in JSON.parse(id)) &&
    isListOf(earlier, isText) &&
    isListOf(files, ({ name, base64 }) => isText(name) && /^[\w+/]*=*$/.test(base64)),
  gist: ({ code, files }) => [code, files],
};

/** @type {Store} */
const drawings = {
  /** What was only looked at is no work, unless it holds a table, as from a link. */
  async list() {
    const all = await playground.list().catch(() => []);
    const pieces = all.map(async ({ id, time, changed }) => {
      const value = (await playground.load(id))?.settings ?? {};
      return changed || value.table ? [{ page: "playground", id, time, value }] : [];
    });
    return (await Promise.all(pieces)).flat();
  },
  /** What was here stays, as a piece of its own. */
  async put({ id, time, value }) {
    const here = await playground.load(id);
    if (here) await playground.save({ ...here, id: `${id} ${here.time}` }, true);
    await playground.save({ id, time, settings: value, changed: true }, true);
  },
  remove: ({ id }) => playground.remove([id]),
  isWhole: () => true,
  // The files of earlier releases name no version.
  gist: (value) => Object.entries({ ...value, version: null }).sort(),
};

/** @type {Record<string, Store>} */
export const STORES = { mark: marks, step: steps, cell: cells, playground: drawings };

/** @returns {Promise<WorkItem[]>} */
export async function allPieces() {
  const lists = Object.entries(STORES).map(async ([shelf, { list }]) =>
    (await list()).map((piece) => ({ shelf, ...piece })),
  );
  return (await Promise.all(lists)).flat();
}

/** @param {any} piece from a file */
export function isPiece(piece) {
  try {
    const { shelf, page, id, time, value } = piece;
    const hasParts = isText(page) && isText(id) && Number.isFinite(time) && isRecord(value);
    return hasParts && Object.hasOwn(STORES, shelf) && STORES[shelf].isWhole(value, id);
  } catch {
    return false;
  }
}
