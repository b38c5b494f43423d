/** Saved answers, as they lie in localStorage. docs/formats.md describes both versions. */

const [V1, V2] = ["boundarylab.cell.v1:", "boundarylab.cell.v2:"];

/**
 * @typedef {object} Place Where a cell is, and what tells it from the others there.
 * @property {string} page
 * @property {string} [frame] Which frame shows the page. Version 1 did not say.
 * @property {"id" | "code" | "link"} kind
 * @property {string} name The id, the starter or the link's code, according to `kind`.
 * @property {string} [context] For "code", the words before it and its check. For "link", its files.
 * @property {number} [rank] How many earlier cells are otherwise the same.
 * @property {string} [query] The address's, for "code": some sites have one path for all pages.
 *
 * @typedef {object} SavedCode
 * @property {string} code
 * @property {string} [starter] What the code began as.
 * @property {string[]} earlier Answers that were set aside.
 * @property {number} [time] When it was last saved.
 * @property {string} [from] The key of the entry that this one carries on.
 * @property {string} [filesKey] Where its attached files are, if not under its own key.
 *
 * @typedef {{key: string, place: Place, work: SavedCode}} Entry
 */

/** Hosts serve one page under several paths. @param {string} path */
export const pageAt = (path) => path.replace(/(\/index)?\.html$|\/$/, "");

/** @param {Place} place */
export const keyOf = (place) => V2 + JSON.stringify(place);

/** The name by which a lesson's marks know a cell. @param {Pick<Place, "name" | "rank">} place */
export const itemIdOf = ({ name, rank }) => `cell-${name}${rank ? ` ${rank}` : ""}`;

/** @returns {Entry[]} */
export function allEntries() {
  try {
    return Object.keys(localStorage).flatMap((key) => entryAt(key) ?? []);
  } catch {
    return []; // A sandboxed frame has no storage.
  }
}

/**
 * @param {string} key
 * @returns {Entry | null}
 */
export function entryAt(key) {
  if (!key.startsWith(V1) && !key.startsWith(V2)) return null;
  try {
    const text = localStorage.getItem(key);
    if (text === null) return null;
    const identity = JSON.parse(key.slice(V2.length));
    if (key.startsWith(V2)) return { key, place: identity, work: JSON.parse(text) };
    const [path, kind, name, rank] = identity;
    const work = { code: text, starter: kind === "id" ? undefined : name, earlier: [] };
    return { key, place: { page: pageAt(path), kind, name, rank }, work };
  } catch {
    return null; // There is no storage, or another script has damaged the entry.
  }
}

/**
 * Throws if storage is missing or full.
 * @param {string} key
 * @param {SavedCode | null} work
 */
export function write(key, work) {
  if (work) localStorage.setItem(key, JSON.stringify(work));
  else localStorage.removeItem(key);
}

/** The code that this tab last saved, even before a reload. @param {string} key */
export function lastInThisTab(key) {
  try {
    return sessionStorage.getItem(key);
  } catch {
    return null;
  }
}

/** @param {string} key @param {string} code */
export function noteInThisTab(key, code) {
  try {
    sessionStorage.setItem(key, code);
  } catch {
    // The answer itself is saved. After a reload it is then among the earlier ones.
  }
}
