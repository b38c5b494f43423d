// Reads the files that students handed in, and shows them as a table. Nothing in them runs.

import { readDocument } from "../documents.js";
import { button, counted, make } from "../dom.js";
import { takeFiles } from "../dropping.js";
import { saveFile } from "../figure/saving.js";
import { partsOf } from "../navigation/page.js";
import { moves, ROOT } from "../storage/site.js";
import { Comments } from "./comments.js";
import { fromFile, WORK } from "./file.js";
import { asCsv, handedIn, lessonsOf, studentsOf } from "./gradebook.js";
import { KEY, withKey } from "./key.js";
import { siteLessons } from "./outline.js";
import { markOf, passage, questionOf } from "./reading.js";
import { answerIn, entryIn, hasWork, tallyOf, verdictOn } from "./sheet.js";
import { dated, plainName } from "./words.js";

/** @import {Found} from "../dropping.js" */
/** @import {Item, Outline} from "./outline.js" */
/** @import {HandedIn, Lesson, Student} from "./gradebook.js" */

const MOST_FILES = 2000;
const READ_AT_ONCE = 16;
const LONGEST_GLIMPSE = 40;
const TALLIES = ["Student", "Done", "Right"];

const byId = partsOf("teach");
const comments = new Comments();
/** A copy of a file counts once. @type {Map<string, HandedIn>} */ const files = new Map();
/** Why each file was not read, by its path. @type {Map<string, string>} */
const unread = new Map();
/** @type {import("./key.js").Key | undefined} */ let key;
/** @type {Outline[]} */ let today = [];
/** @type {Student[]} */ let students = [];
/** @type {Lesson[]} */ let lessons = [];
let reading = Promise.resolve();

/** @param {import("../navigation/page.js").Page} page */
export function collect(page) {
  page.signal.addEventListener("abort", forgetClass);
  takeFiles(byId("collecting"), (found) => (reading = reading.then(() => read(found))));
  byId("lesson").addEventListener("change", drawTable);
  byId("apart").addEventListener("change", draw);
  byId("reader").addEventListener("close", drawComments);
  byId("save-csv").addEventListener("click", () =>
    saveFile("class.csv", asCsv(students, comments.textOf), "text/csv"),
  );
  byId("save-feedback").addEventListener("click", async () => {
    const count = await comments.save(students);
    byId("collect-report").textContent = count
      ? `Saved feedback for ${counted(count, "student")}. Give each their file, to open in My work.`
      : "These students have no comments yet. Press a question or a name to write one.";
  });
  byId("delete-comments").addEventListener("click", () => {
    if (confirm("Delete all your comments from this browser?"))
      comments.deleteAll().then(drawComments);
  });
  byId("clear-class").addEventListener("click", () => (forgetClass(), draw()));
  const catchUp = () => comments.read().then(drawComments);
  page.keepUpWith(window, "focus", catchUp);
  catchUp();
}

function forgetClass() {
  for (const each of [files, unread]) each.clear();
  [key, today, students, lessons] = [undefined, [], [], []];
}

/** More files join those that are there. @param {Found[]} found */
async function read(found) {
  if (!found.length || files.size + found.length > MOST_FILES) {
    const limit = `That is more than ${counted(MOST_FILES, "file")}. Is it the right folder?`;
    return void (byId("collect-report").textContent = found.length ? limit : "That has no files.");
  }
  byId("collect-report").textContent = `Reading ${counted(found.length, "file")}…`;
  today = await siteLessons(byId("collecting"));
  await comments.follow(today.flatMap(({ items }) => items));
  for (let start = 0; start < found.length; start += READ_AT_ONCE) {
    await Promise.all(found.slice(start, start + READ_AT_ONCE).map(readFile));
  }
  draw();
}

/** @param {Found} found */
async function readFile({ file, path }) {
  try {
    const content = await readDocument(file, WORK, KEY);
    if (content.format === KEY.format) key = content.lessons;
    else {
      const work = handedIn(fromFile(content, ROOT), path);
      files.set(work.student + work.saved, { ...work, records: work.records.map(moves.follow) });
    }
    unread.delete(path);
  } catch (error) {
    unread.set(path, /** @type {Error} */ (error).message);
  }
}

function draw() {
  const [chosen, all] = [byId("lesson").value, [...files.values()]];
  const keyed = (/** @type {Outline} */ lesson) => withKey(lesson, key ?? {}, ROOT);
  students = studentsOf(all, today, keyed, byId("apart").checked);
  lessons = lessonsOf(students);
  const again = students.filter(({ paths }) => paths.length > 1).map(({ name }) => name);
  const sentences = [
    all.length && `Read ${counted(all.length, "file")} of ${counted(students.length, "student")}.`,
    key && "The key is in use.",
    again.length &&
      `Several files are merged for ${again.length > 5 ? counted(again.length, "student") : again.join(", ")}.`,
    all.length && !lessons.length && "They hold no answers yet.",
    unread.size && `${counted(unread.size, "file")} could not be read:`,
  ];
  byId("collect-report").textContent = sentences.filter(Boolean).join(" ");
  const failures = [...unread].map(([path, why]) => make("li", {}, make("b", {}, path), ` ${why}`));
  byId("unread").replaceChildren(...failures);
  byId("namesakes").hidden =
    new Set(all.map(({ student }) => plainName(student))).size === all.length;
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
    const opener = button("", () => readColumn(column), { title: column.label });
    opener.append(words, make("small", {}, summary(column)));
    return make("th", { scope: "col" }, opener);
  });
  const rows = students.map((student) => rowOf(student, lesson));
  const named = (/** @type {string} */ name) => make("th", { scope: "col" }, name);
  const head = make("thead", {}, make("tr", {}, ...TALLIES.map(named), ...heads, named("Saved")));
  table.replaceChildren(head, make("tbody", {}, ...rows));
  table.style.setProperty("--columns", columns.length + 3);
  table.onclick = (/** @type {{target: Element}} */ { target }) => {
    const cell = target.closest("td");
    const column = cell && columns[cell.cellIndex - TALLIES.length];
    if (column) readColumn(column, rows.indexOf(/** @type {any} */ (cell.parentElement)));
  };
  byId("left-off").textContent = leftOff
    ? `${counted(leftOff, "more cell")} that few students have can be read only by name.`
    : "";
  const unmarked = columns.filter(({ needsKey }) => needsKey).length;
  const advice = key
    ? "This key is not from the site’s latest build."
    : "Drop the key that the build wrote beside the site.";
  byId("key-needed").textContent = unmarked
    ? `${counted(unmarked, "question")} cannot be marked. ${advice}`
    : "";
  drawComments();
}

/** @param {Student} student @param {Lesson} lesson */
function rowOf(student, { page, columns }) {
  const { name, paths, sheet, saved } = student;
  const opener = button(name, () => readStudent(student), { title: paths.join(", ") });
  const { done, all, right, helped, marked } = tallyOf(sheet.get(page));
  const withHelp = make("small", {}, helped ? ` (+${helped})` : "");
  return make(
    "tr",
    {},
    make("th", { scope: "row" }, opener),
    make("td", {}, all ? `${done} of ${all}` : ""),
    make("td", { class: "score" }, marked ? `${right} of ${marked}` : "", withHelp),
    ...columns.map((column) => glimpse(entryIn(sheet, column))),
    make("td", {}, dated(saved)),
  );
}

function drawComments() {
  byId("comments-kept").hidden = !comments.count;
  byId("comment-count").textContent = counted(comments.count, "comment");
  const columns = lessons[byId("lesson").selectedIndex]?.columns ?? [];
  [...(byId("class").tBodies[0]?.rows ?? [])].forEach(({ cells }, row) => {
    columns.forEach((column, index) => {
      const comment = comments.textOf(students[row], column);
      cells[TALLIES.length + index].classList.toggle("commented", !!comment);
    });
  });
}

/** @param {Item} column */
function summary(column) {
  const entries = students.map(({ sheet }) => entryIn(sheet, column));
  const given = entries.filter(
    (entry) => answerIn(entry?.record) || verdictOn(entry).right === false,
  ).length;
  const verdicts = entries.map(verdictOn);
  if (column.kind === "task") return `Task: ${verdicts.filter(({ done }) => done).length} done`;
  if (verdicts.every(({ right }) => right === null)) return counted(given, "answer");
  const helped = verdicts.filter(({ help }) => help).length;
  const right = verdicts.filter(({ right }) => right).length - helped;
  const [word, how] =
    column.kind === "exercise" ? ["solved", "with help"] : ["right", "on a later try"];
  return `${right} of ${given} ${word}${helped ? `, and ${helped} ${how}` : ""}`;
}

/** @param {import("./sheet.js").Entry | undefined} entry */
function glimpse(entry) {
  const { sign, tone, words } = markOf(entry);
  const { help } = verdictOn(entry);
  const answer = answerIn(entry?.record);
  let text = answer.slice(0, LONGEST_GLIMPSE);
  if (entry?.record?.kind === "goal" && help) text = "“Show me”";
  if (entry?.record?.kind === "code") {
    const seen = entry.record.value.solutionShown ? "Saw solution" : help && "Saw value";
    text = seen || words || (answer ? "Code" : entry.attached.length ? "Unedited" : "");
  }
  return make("td", tone ? { class: tone } : {}, `${sign} ${text}`.trim());
}

/** @param {(Node | string)[]} heading @param {Student} student @param {Item} item */
function commentable(heading, student, item) {
  const entry = entryIn(student.sheet, item);
  const block = passage(heading, entry);
  if (entry) block.append(...comments.fieldFor(student, item, students));
  return block;
}

/** @param {Item} column @param {number} [place] of the student to start at */
function readColumn(column, place = 0) {
  const passages = students.map((student) => commentable([student.name], student, column));
  showReader(questionOf(column), passages);
  if (place) passages[place].scrollIntoView({ block: "center" });
}

/** @param {Student} student */
function readStudent(student) {
  const passages = [...student.sheet.values()].flatMap(({ title, entries }) => {
    const given = [...entries.values()].filter(
      (entry) => hasWork(entry) || comments.textOf(student, entry.item),
    );
    const blocks = given.map(({ item }) => commentable(questionOf(item), student, item));
    return given.length ? [make("li", {}, make("h3", {}, title)), ...blocks] : [];
  });
  const origin = `${student.paths.join(", ")}, saved ${dated(student.saved)}`;
  const source = make("li", { class: "none" }, origin);
  const outcome = make("span", { role: "status" });
  const save = button("Save this student’s feedback", async () => {
    outcome.textContent = (await comments.save([student])) ? "" : " Write a comment first.";
  });
  showReader([student.name], [source, ...passages, make("li", {}, save, outcome)]);
}

/** @param {(Node | string)[]} heading @param {Node[]} passages */
function showReader(heading, passages) {
  byId("reader-heading").replaceChildren(...heading);
  const reader = byId("reader");
  reader.querySelector(".passages").replaceChildren(...passages);
  reader.showModal();
  reader.scrollTop = 0;
}
