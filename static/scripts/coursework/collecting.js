// Reads the files that students handed in, and shows them as a table. Nothing in them runs.

import { readDocument } from "../documents.js";
import { button, byId, counted, make } from "../dom.js";
import { takeFiles } from "../dropping.js";
import { saveFile } from "../storage/failures.js";
import { ROOT } from "../storage/site.js";
import { fromFile, WORK } from "./file.js";
import { asCsv, entryOf, inOrder, lessonsOf, studentOf } from "./gradebook.js";
import { siteLessons } from "./outline.js";
import { markOf, passage, questionOf } from "./reading.js";
import { answerIn, tallyOf, verdictOn } from "./sheet.js";
import { dated } from "./words.js";

/** @import {Found} from "../dropping.js" */
/** @import {Item} from "./outline.js" */
/** @import {Entry} from "./sheet.js" */
/** @import {Lesson, Student} from "./gradebook.js" */

const MOST_FILES = 2000;
const READ_AT_ONCE = 16;
const LONGEST_GLIMPSE = 40;

/** @type {Student[]} */ let students = [];
/** @type {Lesson[]} */ let lessons = [];
/** Why each file was not read, by its path. @type {Map<string, string>} */ const unread =
  new Map();
let reading = Promise.resolve();

export function collect() {
  takeFiles(byId("collecting"), (found) => (reading = reading.then(() => read(found))));
  byId("lesson").addEventListener("change", drawTable);
  byId("save-csv").addEventListener("click", () =>
    saveFile("class.csv", asCsv(students), "text/csv"),
  );
  byId("clear-class").addEventListener("click", () => {
    students = [];
    unread.clear();
    draw();
  });
}

/** More files join those that are there. @param {Found[]} found */
async function read(found) {
  if (!found.length || students.length + found.length > MOST_FILES) {
    const limit = `That is more than ${counted(MOST_FILES, "file")}. Is it the right folder?`;
    return void (byId("collect-report").textContent = found.length ? limit : "That has no files.");
  }
  const today = await siteLessons();
  const known = new Map(students.map((student) => [student.name + student.saved, student]));
  for (let start = 0; start < found.length; start += READ_AT_ONCE) {
    byId("collect-report").textContent = `Reading ${counted(found.length, "file")}…`;
    const batch = found.slice(start, start + READ_AT_ONCE).map(async ({ file, path }) => {
      try {
        const student = studentOf(fromFile(await readDocument(file, WORK), ROOT), path, today);
        known.set(student.name + student.saved, student); // a copy of a file counts once
        unread.delete(path);
      } catch (error) {
        unread.set(path, /** @type {Error} */ (error).message);
      }
    });
    await Promise.all(batch);
  }
  students = inOrder([...known.values()]);
  draw();
}

function draw() {
  const chosen = byId("lesson").value;
  lessons = lessonsOf(students);
  const names = new Set(students.map(({ name }) => name)).size;
  const sentences = [
    students.length && `Read ${counted(students.length, "file")} of ${counted(names, "student")}.`,
    names < students.length && "A name that comes more than once has its latest file first.",
    students.length && !lessons.length && "They hold no answers yet.",
    unread.size && `${counted(unread.size, "file")} could not be read:`,
  ];
  byId("collect-report").textContent = sentences.filter(Boolean).join(" ");
  const failures = [...unread].map(([path, why]) => make("li", {}, make("b", {}, path), ` ${why}`));
  byId("unread").replaceChildren(...failures);
  byId("lesson").replaceChildren(
    ...lessons.map(({ title, page }) => new Option(title, page, false, page === chosen)),
  );
  byId("collected").hidden = !lessons.length;
  drawTable();
}

function drawTable() {
  const [table, lesson] = [byId("class"), lessons[byId("lesson").selectedIndex]];
  if (!lesson) return table.replaceChildren();
  const { columns, leftOff } = lesson;
  const heads = columns.map((column, index) => {
    const words = make("span", {}, make("b", {}, `${index + 1}. `), column.label);
    const opener = button("", () => readColumn(lesson, column), { title: column.label });
    opener.append(words, make("small", {}, summary(lesson, column)));
    return make("th", { scope: "col" }, opener);
  });
  const rows = students.map((student) => {
    const opener = button(student.name, () => readStudent(student), { title: student.path });
    const { done, all } = tallyOf(student.sheet.get(lesson.page));
    const cells = columns.map((column) => glimpse(entryOf(student, lesson, column)));
    const tally = make("td", {}, all ? `${done} of ${all}` : "");
    const saved = make("td", {}, dated(student.saved));
    return make("tr", {}, make("th", { scope: "row" }, opener), tally, ...cells, saved);
  });
  const [first, second, last] = ["Student", "Done", "Saved"].map((name) =>
    make("th", { scope: "col" }, name),
  );
  const head = make("thead", {}, make("tr", {}, first, second, ...heads, last));
  table.replaceChildren(head, make("tbody", {}, ...rows));
  table.style.setProperty("--columns", columns.length + 3);
  table.onclick = (/** @type {{target: Element}} */ { target }) => {
    const cell = target.closest("td");
    const column = cell && columns[cell.cellIndex - 2];
    if (column) readColumn(lesson, column, rows.indexOf(/** @type {any} */ (cell.parentElement)));
  };
  byId("left-off").textContent = leftOff
    ? `${counted(leftOff, "more cell")} that few students have can be read only by name.`
    : "";
}

/** @param {Lesson} lesson @param {Item} column */
function summary(lesson, column) {
  const entries = students.map((student) => entryOf(student, lesson, column));
  const [given, verdicts] = [
    entries.filter((entry) => answerIn(entry?.record)).length,
    entries.map(verdictOn),
  ];
  const done = verdicts.filter(({ done }) => done).length;
  if (column.kind === "task") return `Task: ${done} done`;
  if (column.kind === "exercise" && given) return `Code: ${done} of ${given} solved`;
  if (verdicts.every(({ right }) => right === null)) return counted(given, "answer");
  const [right, late] = [
    verdicts.filter(({ right }) => right),
    verdicts.filter(({ help }) => help),
  ].map(({ length }) => length);
  return `${right - late} of ${given} right${late ? `, and ${late} on a later try` : ""}`;
}

/** @param {Entry | undefined} entry */
function glimpse(entry) {
  const { sign, tone } = markOf(entry);
  const words =
    entry?.record?.kind === "code" ? "Code" : answerIn(entry?.record).slice(0, LONGEST_GLIMPSE);
  return make("td", tone ? { class: tone } : {}, `${sign} ${words}`.trim());
}

/** @param {Lesson} lesson @param {Item} column @param {number} [place] of the student to start at */
function readColumn(lesson, column, place = 0) {
  const passages = students.map((own) => passage([own.name], entryOf(own, lesson, column)));
  showReader(column.label, passages);
  if (place) passages[place].scrollIntoView({ block: "center" });
}

/** @param {Student} student */
function readStudent({ name, path, saved, sheet }) {
  const passages = [...sheet.values()].flatMap(({ title, entries }) => {
    const given = [...entries.values()]
      .filter(({ record }) => answerIn(record))
      .map((own) => passage(questionOf(own.item), own));
    return given.length ? [make("li", {}, make("h3", {}, title)), ...given] : [];
  });
  showReader(name, [make("li", { class: "none" }, `${path}, saved ${dated(saved)}`), ...passages]);
}

/** @param {string} heading @param {Node[]} passages */
function showReader(heading, passages) {
  byId("reader-heading").textContent = heading;
  byId("reader")
    .querySelector("ul")
    .replaceChildren(...passages);
  byId("reader").showModal();
  byId("reader").scrollTop = 0;
}
