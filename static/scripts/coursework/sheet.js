// One student's work, arranged for reading: by page, and in each lesson's order.

import { digest } from "../storage/identity.js";
import { isBlank } from "../storage/records.js";
import { RECORD_KINDS, verdictOf } from "./verdicts.js";

/** @import {Item, Outline} from "./outline.js" */
/** @import {WorkRecord} from "../storage/records.js" */
/**
 * @typedef {object} Entry a thing to do, and what the student has done
 * @property {Item} item
 * @property {boolean} listed by its lesson
 * @property {WorkRecord} [record] the answer, the goal or the code
 * @property {WorkRecord[]} attached its other records
 * @typedef {{title: string, entries: Map<string, Entry>}} Page
 */

const LONGEST_LABEL = 120;

/** @param {WorkRecord[]} records @param {Outline[]} lessons of which a page's first counts @returns {Map<string, Page>} */
export function sheetOf(records, lessons) {
  /** @type {Map<string, Page>} */ const pages = new Map();
  const isMain = (/** @type {WorkRecord} */ { kind }) => Object.values(RECORD_KINDS).includes(kind);
  const started = new Set(records.map(({ page }) => page));
  for (const { page, title, items } of lessons) {
    if (!started.has(page) || pages.has(page)) continue;
    // The items of a file's own outline do not name their page.
    const entries = items.map((item) => ({ item: { ...item, page }, listed: true, attached: [] }));
    pages.set(page, { title, entries: new Map(entries.map((each) => [each.item.id, each])) });
  }
  for (const record of records.toSorted((a, b) => Number(isMain(b)) - Number(isMain(a)))) {
    const { page, id, value } = record;
    if (value.settings) continue;
    const title = page.endsWith("embed/cell") ? "Cells from links and frames" : page;
    const entries = pages.get(page)?.entries ?? new Map();
    if (!pages.has(page)) pages.set(page, { title, entries });
    const entry = entries.get(id) ?? { item: itemOf(record), listed: false, attached: [] };
    entries.set(id, entry);
    if (record.kind === RECORD_KINDS[entry.item.kind]) entry.record = record;
    else entry.attached.push(record);
  }
  return pages;
}

/** @param {Map<string, Page>} sheet @param {{page: string, id: string}} thing */
export const entryIn = (sheet, { page, id }) => sheet.get(page)?.entries.get(id);
/** @param {Map<string, Page>} sheet */
export const entriesIn = (sheet) =>
  [...sheet.values()].flatMap((page) => [...page.entries.values()]);
/** @param {Entry} entry */
export const hasWork = ({ record, attached }) => Boolean(answerIn(record) || attached.length);

/** What a record belongs to, where no lesson lists that. @param {WorkRecord} record @returns {Item} */
export function itemOf({ kind, page, id, name, place, value }) {
  const label =
    value.label ??
    (place?.name ?? place?.text ?? name ?? id).trim().replace(/\s+/g, " ").slice(0, LONGEST_LABEL);
  const ofCode = "passed" in value || value.failed ? "exercise" : "cell";
  const asked = kind === "answer" ? value.kind : kind === "goal" ? "task" : ofCode;
  return { page, id, label: label || "Code", kind: asked };
}

/** @param {Entry | undefined} entry */
export const verdictOn = (entry) =>
  entry ? verdictOf(entry.item, entry.record?.value) : { done: false, right: null, help: "" };

/** Of what the lesson asks for. `right` is without help. @param {Page | undefined} page */
export function tallyOf(page) {
  const asked = [...(page?.entries.values() ?? [])].filter(
    ({ listed, item }) => listed && item.kind !== "cell",
  );
  const marked = asked.filter(
    (entry) =>
      entry.item.kind === "exercise" || entry.item.key?.length || verdictOn(entry).right !== null,
  );
  const passes = marked.map(verdictOn).filter(({ right }) => right);
  const done = asked.filter((entry) => verdictOn(entry).done).length;
  const helped = passes.filter(({ help }) => help).length;
  return { done, all: asked.length, right: passes.length - helped, helped, marked: marked.length };
}

/** That of the code as it stands, or else the latest. @param {WorkRecord[]} records of one cell */
export function lastOutput(records) {
  const outputs = records.filter(({ kind }) => kind === "output").sort((a, b) => b.time - a.time);
  const name =
    outputs.length && digest(records.find(({ kind }) => kind === "code")?.value.code ?? "");
  return {
    record: outputs.find((each) => each.name === name) ?? outputs.at(0),
    isCurrent: outputs.some((each) => each.name === name && !each.value.outdated),
  };
}

/** The answer in words, or the code. @param {{kind: string, value: any}} [record] @returns {string} */
export function answerIn(record) {
  if (!record) return "";
  const { code, passed, latest, score, met, text } = record.value;
  if (record.kind === "code") return isBlank(record) ? (passed ?? "") : code;
  if (record.kind === "goal") return score || (met ? "Done" : "");
  return record.kind === "answer" ? latest.text : text;
}
