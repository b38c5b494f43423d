// Many students' work, as students by question.

import { upToDate } from "../storage/identity.js";
import { answerIn, sheetOf, tallyOf, verdictOn } from "./sheet.js";
import { isRight } from "./verdicts.js";
import { dated } from "./words.js";

/** @import {Work} from "./file.js" */
/** @import {Item, Outline} from "./outline.js" */
/** @import {Entry, Page} from "./sheet.js" */
/** @typedef {{name: string, path: string, saved: string, sheet: Map<string, Page>}} Student */
/** @typedef {{page: string, title: string, columns: Item[], leftOff: number}} Lesson */

/** Each student may have cells of their own, from links. Those that fewest have get no column. */
const MOST_COLUMNS = 120;
const MOST_LESSONS = 100;
const MARKED = ["choice", "number", "exercise"];
/** A spreadsheet would run these as formulas. */
const FORMULA = /^\s*[-=+@]|^[\t\r]/;
const PLAIN_NUMBER = /^[-+]?\d*\.?\d+$/;
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** Only what is to be read is kept, and not attached files. @param {Work} work @param {string} path @param {Outline[]} today */
export function studentOf(work, path, today) {
  const saved = new Date(work.saved).toISOString();
  const read = work.records.filter(({ kind }) => kind !== "file");
  const records = upToDate(
    read,
    today.flatMap(({ items }) => items),
  ).filter(({ moved }) => !moved);
  return {
    name: work.student.trim() || path,
    path,
    saved,
    sheet: sheetOf(records, [...today, ...work.lessons]),
  };
}

/** By name, and a student's latest file first. @param {Student[]} students */
export function inOrder(students) {
  return students.toSorted((a, b) => byName(a.name, b.name) || b.saved.localeCompare(a.saved));
}

/** @param {Student[]} students @returns {Lesson[]} those with most answers first */
export function lessonsOf(students) {
  /** @type {Map<string, {title: string, answers: number, items: Map<string, Item & {count: number}>}>} */
  const pages = new Map();
  // The latest file has the lesson's latest words and order.
  for (const { sheet } of students.toSorted((a, b) => b.saved.localeCompare(a.saved))) {
    for (const [page, { title, entries }] of sheet) {
      const own = pages.get(page) ?? { title, answers: 0, items: new Map() };
      pages.set(page, own);
      for (const entry of entries.values()) {
        const item = own.items.get(entry.item.id) ?? { ...entry.item, count: 0 };
        own.items.set(item.id, item);
        item.count += 1;
        own.answers += Number(!!answerIn(entry.record));
      }
    }
  }
  const answered = [...pages].filter(([, { answers }]) => answers);
  answered.sort(([, a], [, b]) => b.answers - a.answers);
  return answered.slice(0, MOST_LESSONS).map(([page, { title, items }]) => {
    const all = [...items.values()];
    const common = new Set(all.toSorted((a, b) => b.count - a.count).slice(0, MOST_COLUMNS));
    const columns = all.filter((item) => common.has(item));
    return { page, title, columns, leftOff: all.length - columns.length };
  });
}

/** @param {Student} student @param {Lesson} lesson @param {Item} column */
export const entryOf = ({ sheet }, { page }, { id }) => sheet.get(page)?.entries.get(id);

/** A row for each file. It has a byte-order mark, so that Excel reads UTF-8. @param {Student[]} students */
export function asCsv(students) {
  /** @type {[string, (student: Student) => string | number][]} */
  const fields = [
    ["Student", ({ name }) => name],
    ["File", ({ path }) => path],
    ["Saved", ({ saved }) => dated(saved)],
  ];
  for (const lesson of lessonsOf(students)) {
    fields.push([
      `${lesson.title}: done`,
      (student) => tallyOf(student.sheet.get(lesson.page)).done,
    ]);
    lesson.columns.forEach((column, index) => {
      const name = `${lesson.title}, ${index + 1}`;
      const of = (/** @type {Student} */ student) => entryOf(student, lesson, column);
      fields.push([`${name}: ${column.label}`, (student) => answerIn(of(student)?.record)]);
      if (["choice", "number", "sentence"].includes(column.kind)) {
        fields.push([
          `${name}: first answer`,
          (student) => of(student)?.record?.value.first?.text ?? "",
        ]);
      }
      if (!MARKED.includes(column.kind)) return;
      const valueOf = (/** @type {Student} */ student) => of(student)?.record?.value;
      const asNumber = (/** @type {boolean | null} */ right) =>
        right === null ? "" : Number(right);
      fields.push(
        [`${name}: right`, (student) => asNumber(verdictOn(of(student)).right)],
        column.kind === "exercise"
          ? [`${name}: code that passed`, (student) => valueOf(student)?.passed ?? ""]
          : [
              `${name}: right at first`,
              (student) =>
                valueOf(student)?.first ? asNumber(isRight(column, valueOf(student).first)) : "",
            ],
      );
    });
  }
  const rows = students.map((student) => fields.map(([, value]) => value(student)));
  const lines = [fields.map(([name]) => name), ...rows].map((row) => row.map(asCell).join());
  return `\ufeff${lines.join("\r\n")}\r\n`;
}

/** @param {string | number} value */
function asCell(value) {
  if (typeof value === "number") return String(value);
  const text = FORMULA.test(value) && !PLAIN_NUMBER.test(value) ? `'${value}` : value;
  return `"${text.replaceAll('"', '""')}"`;
}
