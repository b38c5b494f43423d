// The last few pages that were left. Back and Forward show them as they were, with their open
// folds, their figures and their cells' output, as a browser's own cache would.

import { pageAt } from "../storage/identity.js";

/** @import {Page} from "./page.js" */
/** @typedef {{page: Page, parts: Element[], title: string, scroll: number, focus: Element | null}} Kept */

const MOST_KEPT = 3;
/** @type {Kept[]} the latest first */ let kept = [];

/** @param {Kept} left */
export function keep(left) {
  kept = [left, ...kept];
  discard((_, index) => index >= MOST_KEPT);
}

/** @param {string} place */
export const isKept = (place) => kept.some(({ page }) => page.place === place);

/** @param {string} place */
export function takeKept(place) {
  const found = kept.find(({ page }) => page.place === place);
  kept = kept.filter((each) => each !== found);
  return found;
}

/** A script may hold the state of only one copy of its page. @param {string} place */
export function discardCopiesOf(place) {
  const nameOf = (/** @type {string} */ place) => pageAt(place.split("?")[0]);
  discard(({ page }) => nameOf(page.place) === nameOf(place));
}

/** @param {(each: Kept, index: number) => boolean} [isUnwanted] by default, all are */
export function discard(isUnwanted = () => true) {
  for (const { page } of kept.filter(isUnwanted)) page.end();
  kept = kept.filter(({ page }) => !page.signal.aborted);
}
