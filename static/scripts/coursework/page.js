// My work: what this browser holds, saved as one file and opened on another device.

import { readDocument } from "../documents.js";
import { button, counted, make, sizeInWords } from "../dom.js";
import { takeFiles } from "../dropping.js";
import { onEachPage, partsOf } from "../navigation/page.js";
import { claimedIds } from "../storage/claims.js";
import { whyNotKept, whyTemporary } from "../storage/failures.js";
import { keyOf, putBack, withoutEarlier } from "../storage/records.js";
import { moves, ROOT, store } from "../storage/site.js";
import { FEEDBACK, recordsIn } from "./feedback.js";
import { fromFile, WORK } from "./file.js";
import { siteLessons } from "./outline.js";
import { passage, questionOf, remark } from "./reading.js";
import { myWork, saveWork } from "./saving.js";
import { answerIn, entriesIn, entryIn, hasWork, itemOf, sheetOf, tallyOf } from "./sheet.js";
import { isAmong, isSameTable, showsTable, tablesIn } from "./tables.js";
import { dated, plainName } from "./words.js";
import { forFile, isWork, missingFrom } from "./work.js";

/** @import {Work} from "./file.js" */
/** @import {WorkRecord} from "../storage/records.js" */
/** @import {Table} from "./tables.js" */

const byId = partsOf("work");
const NO_STORAGE =
  "This browser gives this page no storage, so none of your work is here. " +
  "Use “Save as a file” in each cell, or work on the site in a tab of its own.";
/** @type {ReturnType<typeof siteLessons>} */ let lessons;
const things = async () => (await lessons).flatMap(({ items }) => items);
const workHere = async () => myWork.list(await things());

/** The tables that go into the file. Each visit starts with none. @type {Table[]} */
let ticked = [];
let hasStorage = true;

onEachPage("work", (page) => {
  [lessons, ticked] = [siteLessons(byId("lessons")), []];
  page.signal.addEventListener("abort", () => (lessons = Promise.resolve([]))); // They are large.
  takeFiles(page.body, openFiles);
  byId("save").addEventListener("submit", save);
  byId("forget").addEventListener("click", forgetAll);
  page.listen(store, "deleted", () => byId("save").reset());
  page.keepUpWith(store, "change", show);
  byId("temporary").textContent = whyTemporary();
  store.read([]).catch(() => ([hasStorage, byId("temporary").textContent] = [false, NO_STORAGE]));
  show();
});

/** @param {string} text */
function report(text, isProblem = false) {
  byId("report").textContent = text;
  byId("report").classList.toggle("wrong", isProblem);
}

async function show() {
  const { student, records } = await workHere();
  const sheet = sheetOf(records, await lessons);
  const name = byId("student");
  // This leaves alone a name that has been typed, or is about to be.
  if (document.activeElement !== name || name.value) name.defaultValue = student;
  for (const row of byId("lessons").children) {
    const page = ROOT + row.dataset.page;
    const { done, all } = tallyOf(sheet.get(page));
    const isStarted = all && records.some((record) => record.page === page && isWork(record));
    Object.assign(row.querySelector("progress"), { value: done, max: all || 1 });
    row.querySelector("span").textContent = isStarted ? `${done} of ${all} done` : "Not started";
  }
  const folds = [...sheet].flatMap(([page, { title, entries }]) => {
    const given = [...entries.values()].filter(hasWork);
    const passages = given.map((each) => passage(questionOf(each.item), each));
    const list = make("ul", { class: "passages" }, ...passages);
    const summary = make("summary", {}, `${title}: ${counted(given.length, "answer")}`);
    const fold = make("details", { class: "question", id: `held ${page}` }, summary, list);
    fold.open = byId(fold.id)?.open;
    return given.length ? [fold] : [];
  });
  byId("held").replaceChildren(...folds);
  listOthers(records);
  const feedback = entriesIn(sheet)
    .filter(({ attached }) => attached.some(({ kind }) => kind === "feedback"))
    .map(feedbackRow);
  const replaced = records.flatMap((record) => {
    const { label } = entryIn(sheet, record)?.item ?? itemOf(record);
    return record.kind === "output"
      ? []
      : record.earlier.map((version) => replacedRow(record, version, label));
  });
  const tables = tablesIn(records).map((table) => tableRow(table, records));
  for (const [id, rows] of Object.entries({ feedback, replaced, tables })) {
    byId(id).hidden = !rows.length;
    byId(id)
      .querySelector("ul")
      .replaceChildren(...rows);
  }
  byId("forget").hidden = !records.length && !student;
}

/** What the file will hold besides answers. @param {WorkRecord[]} all */
function listOthers(all) {
  const records = forFile(all, ticked);
  const pieces = records.filter(({ kind }) => kind === "playground");
  const tables = tablesIn(records).map(({ name }) => name);
  const files = new Set(records.filter(({ kind }) => kind === "file").map(({ name }) => name));
  const others = [
    pieces.length && `${counted(pieces.length, "piece")} of work from the playground.`,
    tables.length && `Your tables, with every row and column: ${tables.join(", ")}.`,
    files.size && `The files that you attached to cells, whole: ${[...files].join(", ")}.`,
    !records.some(isWork) && whyEmpty(all),
  ];
  byId("others").replaceChildren(...others.flatMap((text) => (text ? [make("p", {}, text)] : [])));
}

/** @param {WorkRecord[]} all */
function whyEmpty(all) {
  if (all.some(isWork)) return "All your work here is on your own tables, and none is ticked.";
  if (!hasStorage) return NO_STORAGE;
  return window === parent
    ? "No work is stored here yet. Answer a question in a lesson, and it will be here."
    : "No work is stored for this course yet. What you did outside it is in the site’s own My work.";
}

/** Only this site's own lessons are linked to. @param {import("./sheet.js").Entry} entry */
function feedbackRow(entry) {
  const { page, id, element } = entry.item;
  const row = passage(questionOf(entry.item), entry);
  const anchor =
    element?.id ||
    element?.closest(".staged")?.querySelector("boundary-lab")?.id ||
    encodeURIComponent(id);
  if (element)
    row.append(remark(make("a", { href: `${page}.html#${anchor}` }, "See it in the lesson")));
  return row;
}

/** @param {WorkRecord} record @param {import("../storage/records.js").Version} version @param {string} label */
function replacedRow(record, { time, value }, label) {
  const { kind, name } = record;
  /** @param {typeof putBack} change @param {string} done */
  const act = (change, done) => () =>
    finish(
      store.write([keyOf(record)], (found) => found.map((each) => change(each, value))),
      done,
    );
  const text = value.settings ? "The figure as you left it" : (name ?? answerIn({ kind, value }));
  const actions = [
    button("Put back", act(putBack, "It is back.")),
    button("Delete", act(withoutEarlier, "It is deleted.")),
  ];
  const words = make(kind === "code" ? "pre" : "p", {}, text);
  return make("li", {}, make("b", {}, label), words, remark(...actions, time ? dated(time) : ""));
}

/** @param {Table & {records: WorkRecord[]}} table @param {WorkRecord[]} all */
function tableRow(table, all) {
  const uses = table.records.filter(showsTable).length;
  const box = make("input", { type: "checkbox" });
  Object.assign(box, { checked: uses && isAmong(table, ticked), disabled: !uses });
  box.onchange = () => {
    ticked = box.checked
      ? [...ticked, table]
      : ticked.filter((other) => !isSameTable(table, other));
    listOthers(all);
  };
  const facts = [
    sizeInWords(new Blob([table.text]).size),
    dated(Math.max(...table.records.map(({ time }) => time))),
    uses ? `${counted(uses, "piece")} of work` : "no work shows it, so it stays out",
  ];
  const forget = button("Delete", () => deleteTable(table), {
    "aria-label": `Delete ${table.name}`,
  });
  const label = make("label", {}, box, make("b", {}, table.name));
  return make("li", {}, label, forget, remark(facts.join(" · ")));
}

/** @param {Table} table */
async function deleteTable(table) {
  const text = `Delete ${table.name} from this browser, with your work on it? Your own file is not touched.`;
  if (!(await ask(text, "Delete it"))) return;
  const [{ records: all }, open] = await Promise.all([workHere(), claimedIds()]);
  const records = tablesIn(all).find((each) => isSameTable(each, table))?.records ?? [];
  if (records.some(({ id }) => open.includes(id))) {
    return report(
      `${table.name} was not deleted. The playground has it open in another tab. Close that tab first.`,
      true,
    );
  }
  await finish(myWork.deleteTable(records), `${table.name} is deleted from this browser.`);
}

/** @param {Promise<unknown>} change @param {string} done */
async function finish(change, done) {
  const failure = await change.then(() => "", whyNotKept);
  await show();
  report(failure || done, !!failure);
  byId("report").focus(); // the button that had the focus is gone
}

/**
 * Resolves to the label of the button that was pressed, or "" for Cancel or Esc.
 * @param {string} text @param {string[]} choices the safest first @returns {Promise<string>}
 */
function ask(text, ...choices) {
  const question = byId("question");
  if (!question.isConnected) return Promise.resolve("");
  question.querySelector("p").textContent = text;
  const buttons = choices.map((value) => make("button", { value }, value));
  const cancel = make("button", { value: "" }, "Cancel");
  question.querySelector("form").replaceChildren(cancel, ...buttons);
  question.returnValue = "";
  question.showModal();
  return new Promise((resolve) => (question.onclose = () => resolve(question.returnValue)));
}

/** @param {string} student */
const whoseWork = (student) => (student ? `the work of ${student}` : "work with no name on it");

/** @param {Work} work */
async function open({ student, records: asSaved }) {
  const records = asSaved.map(moves.follow);
  const here = await workHere();
  const isAnothers = here.student
    ? plainName(here.student) !== plainName(student)
    : missingFrom(records, here.records).some(isWork);
  const [ADD, REPLACE] = ["Both are mine", "Delete what is here, and open it"];
  const text = `This file is the work of ${student}, and this browser has ${whoseWork(here.student)}.`;
  const choice = isAnothers ? await ask(text, ADD, REPLACE) : ADD;
  if (!choice) return;
  try {
    if (choice === REPLACE) await myWork.delete();
    const { length } = await myWork.add(records, await things());
    if (choice === REPLACE || !here.student) await myWork.name(student);
    byId("save").reset();
    await show();
    const kept = byId("replaced").hidden
      ? ""
      : " Where two versions differed, the other is under “Replaced”.";
    report(
      length
        ? `Restored ${counted(length, "piece")} of work.${kept}`
        : "All that is in the file is here already.",
    );
  } catch (error) {
    throw new Error(`Keep the file. ${whyNotKept(error)}`);
  }
}

/** @param {{student: string, comments: import("./feedback.js").Comment[]}} feedback */
async function openFeedback(feedback) {
  const here = await workHere();
  const isAnothers = here.student
    ? plainName(here.student) !== plainName(feedback.student)
    : here.records.some(isWork);
  const text = `This feedback is for ${feedback.student}, and this browser has ${whoseWork(here.student)}.`;
  if (isAnothers && !(await ask(text, "It is for me"))) return;
  const comments = counted(feedback.comments.length, "comment");
  await finish(
    myWork.add(recordsIn(feedback, ROOT).map(moves.follow), await things()),
    `Opened ${comments}. Each is below, and beside its question in the lesson.`,
  );
}

/** @param {import("../dropping.js").Found[]} found */
async function openFiles(found) {
  for (const { file, path } of found) {
    report("");
    await readDocument(file, WORK, FEEDBACK)
      .then((read) =>
        read.format === WORK.format ? open(fromFile(read, ROOT)) : openFeedback(read),
      )
      .catch((error) => report(`${path} was not opened. ${error.message}`, true));
  }
}

/** @param {Event} event */
async function save(event) {
  event.preventDefault();
  const [student, { records: all }] = [byId("student").value.trim(), await workHere()];
  const records = forFile(all, ticked);
  if (!records.some(isWork))
    return report(`No file was saved, as it would be empty. ${whyEmpty(all)}`, true);
  await myWork.name(student).catch(() => {}); // The file matters more.
  try {
    const file = saveWork(student, records, await lessons);
    const left = tablesIn(all.filter(showsTable)).filter((table) => !isAmong(table, ticked));
    const note = left.length
      ? ` It leaves out ${left.map(({ name }) => name).join(", ")} and your work there.`
      : "";
    report(`Saved as ${file}. Hand that in, or open it here on another device.${note}`);
  } catch (error) {
    report(`${/** @type {Error} */ (error).message} Leave out a large table or file.`, true);
  }
}

async function forgetAll() {
  const text = "Delete all of your work from this browser? Files that you saved are not touched.";
  if (!(await ask(text, "Delete it"))) return;
  await finish(myWork.delete(), "Your work is deleted from this browser.");
}
