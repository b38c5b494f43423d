// A student's work as one file. docs/formats.md has the format.

import { isListOf, isRecord, isText } from "../documents.js";
import { fromVersion1 } from "../storage/migrations-file.js";
import { fromRoot, onHost } from "../storage/pages.js";
import { RECORD_KINDS } from "./verdicts.js";

/** @import {Outline} from "./outline.js" */
/** @import {WorkRecord} from "../storage/records.js" */
/** @typedef {{student: string, saved: string, lessons: Outline[], records: WorkRecord[]}} Work */

const areText = (/** @type {unknown[]} */ ...values) => values.every(isText);
const isReply = (/** @type {any} */ { text, choice = { id: "", place: 0 } }) =>
  areText(text, choice.id) && Number.isInteger(choice.place);

/** Each kind of record that a file may hold, and whether a value is whole. @type {Record<string, (value: any) => boolean>} */
export const FILE_KINDS = {
  answer: ({ kind, label, latest, first = latest }) =>
    RECORD_KINDS[kind] === "answer" && isText(label) && [latest, first].every(isReply),
  goal: ({ label, score }) => areText(label, score),
  code: ({ code, starter = "", passed = "", wanted = [] }) =>
    areText(code, starter, passed) && isListOf(wanted, isText),
  output: ({ parts }) => isListOf(parts, ({ kind, text }) => areText(kind, text)),
  feedback: ({ label, text, answer }) => areText(label, text, answer),
  file: ({ base64 }) =>
    isText(base64) && base64.length % 4 === 0 && !/[^A-Za-z\d+/]/.test(base64.replace(/==?$/, "")),
  step: ({ settings }) => isRecord(settings),
  playground: ({ settings }) => isRecord(settings),
};

/** @type {import("../documents.js").Format} */
export const WORK = {
  format: "boundarylab-work",
  version: 2,
  called: "a file that “Save my work” made",
  mostBytes: 200e6,
  migrations: { 1: fromVersion1 },
  isWhole: ({ student, saved, lessons, records }) =>
    areText(student, saved) &&
    !Number.isNaN(Date.parse(saved)) &&
    isListOf(
      lessons,
      ({ page, title, items }) => areText(page, title) && isListOf(items, isItem),
    ) &&
    isListOf(records, isWholeRecord),
};

const isItem = (/** @type {any} */ { id, kind, label }) =>
  areText(id, label) && Object.hasOwn(RECORD_KINDS, kind);

/** @param {any} record */
function isWholeRecord(record) {
  const { kind, page, id, name = "", place = {} } = record;
  const { text = "", context = "", name: given = "" } = place;
  const isVersion = (/** @type {any} */ { time, value }) =>
    Number.isFinite(time) && FILE_KINDS[kind](value);
  return (
    Object.hasOwn(FILE_KINDS, kind) &&
    areText(page, id, name, text, context, given) &&
    [record, ...record.earlier].every(isVersion)
  );
}

/** Its pages are named from the site's root, so it opens on any copy. @param {Work} work @param {string} root */
export const toFile = (work, root) => withPages(work, (page) => fromRoot(root, page));
/** @param {Work} work @param {string} root */
export const fromFile = (work, root) => withPages(work, (page) => onHost(root, page));

/** Only what the format names is passed on, either way. @param {Work} work @param {(page: string) => string} renamed @returns {Work} */
function withPages({ student, saved, lessons, records }, renamed) {
  return {
    student,
    saved,
    lessons: /** @type {Outline[]} */ (
      lessons.map(({ page, title, items }) => ({
        page: renamed(page),
        title,
        items: items.map(({ id, kind, label }) => ({ id, kind, label })),
      }))
    ),
    records: records.map(({ kind, page, id, name, place, time, value, earlier }) => {
      const own = { kind, page: renamed(page), id, ...(name && { name }), ...(place && { place }) };
      return { ...own, time, value, earlier };
    }),
  };
}
