// The last few pages that were left. Back and Forward show them as they were, with their open
// folds, their figures and their cells' output, as a browser's own cache would.

import { pageAt } from "../storage/identity.js";

/** @import {Page} from "./page.js" */
/** @typedef {{page: Page, parts: Element[], title: string, hash: string, scroll: number, focus: Element | null}} Kept */

const MOST_KEPT = 3;
/** @type {Kept[]} the latest first */ let kept = [];

/** @param {Kept} left */
export function keep(left) {
  kept = [left, ...kept];
}

/** @param {string} place */
export const isKept = (place) => kept.some(({ page }) => page.place === place);

/**
 * Make way for the page at an address, and give it if it is kept and wanted.
 * @param {string} place @param {boolean} isWanted
 */
export function takeKept(place, isWanted) {
  const found = kept.find(({ page }) => isWanted && page.place === place);
  kept = kept.filter((each) => each !== found);
  // A script may hold the state of only one copy of its page.
  const nameOf = (/** @type {string} */ place) => pageAt(place.split("?")[0]);
  discard(({ page }, index) => index >= MOST_KEPT || nameOf(page.place) === nameOf(place));
  return found;
}

/** @param {(each: Kept, index: number) => boolean} [isUnwanted] by default, all are */
export function discard(isUnwanted = () => true) {
  for (const { page } of kept.filter(isUnwanted)) page.end();
  kept = kept.filter(({ page }) => !page.signal.aborted);
}
