// Many students' work, as students by question.

import { upToDate } from "../storage/identity.js";
import { mergedAll } from "../storage/records.js";
import { answerIn, sheetOf, tallyOf, verdictOn } from "./sheet.js";
import { isRight, markedAgain } from "./verdicts.js";
import { dated, plainName } from "./words.js";

/** @import {Work} from "./file.js" */
/** @import {Item, Outline} from "./outline.js" */
/** @import {Entry, Page} from "./sheet.js" */
/** @typedef {Work & {path: string}} HandedIn */
/** @typedef {{id: string, name: string, paths: string[], saved: string, sheet: Map<string, Page>}} Student */
/** @typedef {{page: string, title: string, columns: Item[], leftOff: number}} Lesson */

/** Each student may have cells of their own, from links. Those that fewest have get no column. */
const MOST_COLUMNS = 120;
const MOST_LESSONS = 100;
const MARKED = ["choice", "number", "exercise"];
/** A spreadsheet would run these as formulas. */
const FORMULA = /^\s*[-=+@]|^[\t\r]/;
const PLAIN_NUMBER = /^[-+]?\d*\.?\d+$/;
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** Only what is to be read is kept of a file. @param {Work} work @param {string} path @returns {HandedIn} */
export function handedIn(work, path) {
  const read = work.records.filter(({ kind, value }) => kind !== "feedback" && !value.settings);
  const records = read.map((each) => ({
    ...each,
    earlier: [],
    ...(each.kind === "file" && { value: {} }),
  }));
  return {
    ...work,
    records,
    path,
    student: work.student.trim() || path,
    saved: new Date(work.saved).toISOString(),
  };
}

/**
 * By name. The files of one name are merged, as they would be on the student's own device.
 * @param {HandedIn[]} files @param {Outline[]} today @param {(lesson: Outline) => Outline} keyed
 * @param {boolean} apart each file is a student, since two have one name
 * @returns {Student[]}
 */
export function studentsOf(files, today, keyed, apart) {
  const lessons = today.map(keyed);
  const things = lessons.flatMap(({ items }) => items);
  /** @type {Map<string, HandedIn[]>} */ const byId = new Map();
  for (const file of files.toSorted((a, b) => b.saved.localeCompare(a.saved))) {
    const isShared =
      apart &&
      files.some((other) => other !== file && plainName(other.student) === plainName(file.student));
    const id = plainName(file.student) + (isShared ? ` ${file.saved}` : "");
    byId.set(id, [...(byId.get(id) ?? []), file]);
  }
  const students = [...byId].map(([id, own]) => {
    const all = own.flatMap((file) => upToDate(file.records, things).filter(({ moved }) => !moved));
    const records = mergedAll(markedAgain(all, things));
    const sheet = sheetOf(records, [...lessons, ...own.flatMap((file) => file.lessons.map(keyed))]);
    return {
      id,
      name: own[0].student,
      saved: own[0].saved,
      paths: own.map(({ path }) => path),
      sheet,
    };
  });
  return students.sort((a, b) => byName(a.name, b.name));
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
        own.answers += Number(!!answerIn(entry.record) || entry.attached.length > 0);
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

/** A row for each student. It has a byte-order mark, so that Excel reads UTF-8. @param {Student[]} students @param {(student: Student, item: Item) => string} commentOn */
export function asCsv(students, commentOn) {
  /** @type {[string, (student: Student) => string | number][]} */
  const fields = [
    ["Student", ({ name }) => name],
    ["File", ({ paths }) => paths.join("; ")],
    ["Saved", ({ saved }) => dated(saved)],
  ];
  for (const lesson of lessonsOf(students)) {
    const tally = (/** @type {Student} */ { sheet }) => tallyOf(sheet.get(lesson.page));
    fields.push(
      [`${lesson.title}: done`, (student) => tally(student).done],
      [`${lesson.title}: right unaided`, (student) => tally(student).right],
      [`${lesson.title}: right with help`, (student) => tally(student).helped],
    );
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
      if (students.some((student) => commentOn(student, column))) {
        fields.push([`${name}: comment`, (student) => commentOn(student, column)]);
      }
      if (column.kind === "exercise")
        fields.push([`${name}: help`, (student) => verdictOn(of(student)).help]);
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
  const text = FORMULA.test(value) && !PLAIN_NUMBER.test(value) ? `'${value}` : `${value}`;
  return `"${text.replaceAll('"', '""')}"`;
}
