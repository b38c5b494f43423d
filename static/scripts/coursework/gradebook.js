// Many students' work, as students by question.

import { upToDate } from "../storage/identity.js";
import { mergedAll } from "../storage/records.js";
import { answerIn, entryIn, hasWork, sheetOf, tallyOf, verdictOn } from "./sheet.js";
import { isRight, markedAgain, RECORD_KINDS } from "./verdicts.js";
import { dated, plainName } from "./words.js";

/** @import {Work} from "./file.js" */
/** @import {Item, Outline} from "./outline.js" */
/** @import {Page} from "./sheet.js" */
/** @typedef {Work & {path: string}} HandedIn */
/** @typedef {{id: string, name: string, paths: string[], saved: string, sheet: Map<string, Page>}} Student */
/** @typedef {{page: string, title: string, columns: Item[], leftOff: number}} Lesson */

/** Each student may have cells of their own, from links. Those that fewest have get no column. */
const MOST_COLUMNS = 120;
const MOST_LESSONS = 100;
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
    const [{ student: name, saved }] = own;
    return { id, name, saved, paths: own.map(({ path }) => path), sheet };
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
        own.answers += Number(hasWork(entry));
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

/** A row for each student. It has a byte-order mark, so that Excel reads UTF-8. @param {Student[]} students @param {(student: Student, item: Item) => string} commentOn */
export function asCsv(students, commentOn) {
  const lessons = lessonsOf(students);
  const all = lessons.flatMap(({ columns }) => columns);
  const commented = all.filter((column) => students.some((each) => commentOn(each, column)));

  /** @param {Student} student @returns {Generator<[heading: string, value: string | number]>} */
  function* fieldsOf(student) {
    yield ["Student", student.name];
    yield ["File", student.paths.join("; ")];
    yield ["Saved", dated(student.saved)];
    for (const { page, title, columns } of lessons) {
      const tally = tallyOf(student.sheet.get(page));
      yield [`${title}: done`, tally.done];
      yield [`${title}: right unaided`, tally.right];
      yield [`${title}: right with help`, tally.helped];
      for (const [index, column] of columns.entries()) {
        const [name, entry] = [`${title}, ${index + 1}`, entryIn(student.sheet, column)];
        const { first, passed = "" } = entry?.record?.value ?? {};
        const { right, help } = verdictOn(entry);
        yield [`${name}: ${column.label}`, answerIn(entry?.record)];
        if (RECORD_KINDS[column.kind] === "answer")
          yield [`${name}: first answer`, first?.text ?? ""];
        if (commented.includes(column)) yield [`${name}: comment`, commentOn(student, column)];
        if (column.kind === "exercise") {
          yield [`${name}: help`, help];
          yield [`${name}: right`, asNumber(right)];
          yield [`${name}: code that passed`, passed];
        } else if (["choice", "number"].includes(column.kind)) {
          yield [`${name}: right`, asNumber(right)];
          yield [`${name}: right at first`, first ? asNumber(isRight(column, first)) : ""];
        }
      }
    }
  }

  const rows = students.map((student) => [...fieldsOf(student)]);
  const head = rows[0].map(([heading]) => asCell(heading)).join();
  const body = rows.map((row) => row.map(([, value]) => asCell(value)).join());
  return `\ufeff${[head, ...body].join("\r\n")}\r\n`;
}

const asNumber = (/** @type {boolean | null} */ right) => (right === null ? "" : Number(right));

/** @param {string | number} value */
function asCell(value) {
  if (typeof value === "number") return String(value);
  const text = FORMULA.test(value) && !PLAIN_NUMBER.test(value) ? `'${value}` : `${value}`;
  return `"${text.replaceAll('"', '""')}"`;
}
