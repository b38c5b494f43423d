// What a reader has answered, met and solved, in localStorage. docs/formats.md has the format.

import { pageAt } from "./code.js";

/**
 * @typedef {object} Item Something to do in a lesson.
 * @property {string} id
 * @property {string} kind "choice", "number", "sentence", "task", "exercise" or "cell"
 * @property {string} label the question, or the words that ask for it
 *
 * @typedef {object} Result
 * @property {string} answer
 * @property {boolean | null} right null if there is no right answer to compare with
 * @property {string} [first] the first answer that was given, which a later one does not replace
 * @property {boolean} [rightAtFirst] for a question that is marked
 *
 * @typedef {Omit<Item, "id"> & Result & {time: number}} Mark
 * @typedef {{title: string, items: Item[]}} Outline
 */

export const [MARKS, OUTLINES] = ["boundarylab.mark.v1:", "boundarylab.outline.v1:"];
export const NOT_KNOWN = "I don’t know";

/** @param {string} id */
export const markKey = (id, page = pageAt(location.pathname)) => `${MARKS}${page}#${id}`;

/** Null if there is none, no storage, or another script has damaged it. @param {string} key */
export function storedAt(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** What follows the prefix in each key that has it, and the value. @param {string} prefix */
export function storedUnder(prefix) {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    const entries = keys.map((key) => ({ rest: key.slice(prefix.length), value: storedAt(key) }));
    return entries.filter(({ value }) => value);
  } catch {
    return [];
  }
}

/** A question counts once it is answered, and anything else once it is right. */
export function isDone(/** @type {Partial<Result> | undefined} */ mark) {
  return !!mark && (mark.right === true || mark.first !== undefined);
}
