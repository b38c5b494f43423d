// One student's work, arranged for reading: by page, and in each lesson's order.

import { itemIdOf } from "../storage/code.js";
import { isDone } from "../storage/marks.js";

/** @import {Work} from "./file.js" */
/** @import {Item, Result} from "../storage/marks.js" */
/** @import {WorkItem} from "../storage/stores.js" */
/**
 * @typedef {Item & Partial<Result> & {code?: string, listed: boolean}} Entry `listed` by a lesson
 * @typedef {{title: string, entries: Map<string, Entry>}} Page
 */

/** @type {Map<string, string>} */
const TITLES = new Map([["embed/cell", "Cells from links and frames"]]);
const LONGEST_LABEL = 120;

/** @param {Work} work @returns {Map<string, Page>} */
export function sheetOf({ lessons, pieces }) {
  /** @type {Map<string, Page>} */ const pages = new Map();
  for (const { page, title, items } of lessons) {
    const entries = items.map(({ id, kind, label }) => ({ id, kind, label, listed: true }));
    pages.set(page, { title, entries: new Map(entries.map((entry) => [entry.id, entry])) });
  }
  for (const piece of pieces.toSorted((a, b) => a.time - b.time)) {
    const { shelf, page, value } = piece;
    if (shelf !== "mark" && shelf !== "cell") continue;
    const own = pages.get(page) ?? { title: TITLES.get(page) ?? page, entries: new Map() };
    pages.set(page, own);
    const item = itemOf(piece);
    const { answer, right, first, rightAtFirst, code } = value;
    const result = shelf === "mark" ? { answer, right, first, rightAtFirst } : { code };
    own.entries.set(item.id, { ...item, listed: false, ...own.entries.get(item.id), ...result });
  }
  return pages;
}

/** What a mark or a cell's code belongs to. @param {WorkItem} piece @returns {Item} */
export function itemOf({ shelf, id, value }) {
  if (shelf === "mark") return { id, kind: value.kind, label: value.label };
  const place = JSON.parse(id);
  const label = place.name.trim().replace(/\s+/g, " ").slice(0, LONGEST_LABEL) || "Code";
  return { id: itemIdOf(place), kind: "cell", label };
}

/** Of what the lesson asks for. @param {Page} page */
export function tallyOf({ entries }) {
  const asked = [...entries.values()].filter(({ listed, kind }) => listed && kind !== "cell");
  return { done: asked.filter(isDone).length, all: asked.length };
}

/** Right, but only once the answer had unfolded. @param {Entry | undefined} entry */
export const isLate = (entry) => entry?.right && entry.rightAtFirst === false;

/** The answer in words, or the latest code. @param {Entry | undefined} entry */
export function answerOf(entry) {
  if (entry?.kind === "task") return entry.answer || (entry.right ? "Done" : "");
  return entry?.code ?? entry?.answer ?? "";
}
