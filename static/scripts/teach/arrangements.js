// How the teacher left each figure. A tab keeps these through a reload and Back, apart from other tabs.

import { ROOT } from "../storage/site.js";

/**
 * @typedef {object} Arrangement
 * @property {Record<string, any>} settings
 * @property {string[]} touched the settings that have differed from their defaults
 * @property {Record<string, string>} offered the title of each part that can be hidden, by its name
 * @property {string[]} hidden
 */

const PREFIX = `boundarylab.teach.v1:${ROOT}:`;
/** Switching figures needs no storage. @type {Map<string, Arrangement>} */
const inMemory = new Map();

/** @param {string} widget @returns {Arrangement} */
export function arrangementOf(widget) {
  return inMemory.get(widget) ?? read(`figure:${widget}`) ?? untouched();
}

/** @returns {{widget: string, theme: string} | null} */
export function lastChoices() {
  return read("choices");
}

/**
 * Throws if storage is missing or full.
 * @param {string} widget @param {string} theme @param {Arrangement} arrangement
 */
export function remember(widget, theme, arrangement) {
  inMemory.set(widget, arrangement);
  sessionStorage.setItem(`${PREFIX}choices`, JSON.stringify({ widget, theme }));
  sessionStorage.setItem(`${PREFIX}figure:${widget}`, JSON.stringify(arrangement));
}

/** @returns {Arrangement} */
export function untouched() {
  return { settings: {}, touched: [], offered: {}, hidden: [] };
}

/** @param {string} key */
function read(key) {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null; // there is no storage
  }
}
