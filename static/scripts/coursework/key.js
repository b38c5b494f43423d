// The key that `build --no-solutions` writes beside the site. docs/formats.md has the format.

import { isListOf, isRecord, isText } from "../documents.js";
import { fromRoot } from "../storage/pages.js";

/** @import {Outline} from "./outline.js" */
/** @typedef {Record<string, Record<string, any[]>>} Key by each lesson's page, and each question's id */

const isRight = (/** @type {any} */ right) =>
  isListOf(right, isText) || (isListOf(right, Number.isFinite) && right.length === 2);

/** @type {import("../documents.js").Format} */
export const KEY = {
  format: "boundarylab-key",
  version: 1,
  called: "a key",
  mostBytes: 10e6,
  isWhole: ({ lessons }) =>
    isRecord(lessons) && Object.values(lessons).every((own) => Object.values(own).every(isRight)),
};

/** A key that is from before a question was changed does not mark it. @param {Outline} lesson @param {Key} key @param {string} root @returns {Outline} */
export function withKey(lesson, key, root) {
  const items = lesson.items.map((item) => {
    const right = key[fromRoot(root, lesson.page)]?.[item.id];
    const fits = (/** @type {unknown} */ each) =>
      item.kind === "number"
        ? !isText(each)
        : (item.choices?.some(({ id }) => id === each) ?? isText(each));
    const isWanted = item.needsKey || !item.key;
    return isWanted && Array.isArray(right) && right.every(fits)
      ? { ...item, key: right, needsKey: false }
      : item;
  });
  return { ...lesson, items };
}
