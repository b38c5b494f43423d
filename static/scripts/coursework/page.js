// My work: what this browser holds, saved as one file and opened on another device.

import { readDocument, saveDocument } from "../documents.js";
import { button, byId, counted, make, sizeInWords } from "../dom.js";
import { takeFiles } from "../dropping.js";
import { hasStorage, whyNotKept, whyTemporary } from "../storage/failures.js";
import {
  compared,
  forgetAll,
  forgetTable,
  nameStudent,
  restore,
  studentHere,
  WORK,
  workHere,
} from "./file.js";
import { dated, passage } from "./reading.js";
import { answerOf, itemOf, sheetOf, tallyOf } from "./sheet.js";
import { handedIn, isSameTable, showsTable, tablesIn } from "./tables.js";

/** @import {Work} from "./file.js" */
/** @import {WorkItem} from "../storage/stores.js" */
/** @import {Table} from "./tables.js" */

const [HERE, IN_THE_FILE] = ["Here", "In the file"];
const [name, question] = ["student", "question"].map(byId);
const NO_STORAGE =
  "This browser gives this page no storage, so none of your work is here. " +
  "Use “Save as a file” in each cell, or work on the site in a tab of its own.";

/** The tables that go into the file. Each visit starts with none. @type {Table[]} */
let ticked = [];

/** @param {string} text */
function report(text, isProblem = false) {
  byId("report").textContent = text;
  byId("report").classList.toggle("wrong", isProblem);
}

async function show() {
  const work = await workHere();
  const sheet = sheetOf(work);
  if (document.activeElement !== name) name.value = work.student;
  for (const row of byId("lessons").children) {
    const lesson = sheet.get(row.dataset.page) ?? { title: "", entries: new Map() };
    const { done, all } = tallyOf(lesson);
    const isStarted = done || (all && [...lesson.entries.values()].some(answerOf));
    Object.assign(row.querySelector("progress"), { value: done, max: all || 1 });
    row.querySelector("span").textContent = isStarted ? `${done} of ${all} done` : "Not started";
  }
  const folds = [...sheet.values()].flatMap(({ title, entries }) => {
    const given = [...entries.values()].filter(answerOf);
    const list = make("ul", { class: "passages" }, ...given.map((e) => passage(e.label, e)));
    const summary = make("summary", {}, `${title}: ${counted(given.length, "answer")}`);
    return given.length ? [make("details", { class: "question" }, summary, list)] : [];
  });
  byId("held").replaceChildren(...folds);
  listOthers(work.pieces);
  const tables = tablesIn(work.pieces);
  byId("tables").hidden = !tables.length;
  byId("table-list").replaceChildren(...tables.map((table) => tableRow(table, work.pieces)));
  byId("forget").hidden = !work.pieces.length && !work.student;
}

/** What the file will hold besides answers. @param {WorkItem[]} all */
function listOthers(all) {
  const pieces = handedIn(all, ticked);
  const drawings = pieces.filter(({ shelf }) => shelf === "playground");
  const tables = tablesIn(pieces).map(({ name }) => name);
  const files = pieces.flatMap(({ shelf, value }) =>
    shelf === "cell" ? value.files.map((/** @type {File} */ file) => file.name) : [],
  );
  const others = [
    drawings.length && `${counted(drawings.length, "piece")} of work from the playground.`,
    tables.length && `Your tables, with every row and column: ${tables.join(", ")}.`,
    files.length &&
      `The files that you attached to cells, whole: ${[...new Set(files)].join(", ")}.`,
    !pieces.length && whyEmpty(all),
  ];
  byId("others").replaceChildren(...others.flatMap((text) => (text ? [make("p", {}, text)] : [])));
}

/** @param {WorkItem[]} all */
function whyEmpty(all) {
  if (all.length) return "All your work here is on your own tables, and none is ticked.";
  if (!hasStorage()) return NO_STORAGE;
  return window === parent
    ? "No work is stored here yet. Answer a question in a lesson, and it will be here."
    : "No work is stored for this course yet. What you did outside it is in the site’s own My work.";
}

/** @param {Table & {pieces: WorkItem[]}} table @param {WorkItem[]} all */
function tableRow(table, all) {
  const isThis = (/** @type {Table} */ other) => isSameTable(table, other);
  const uses = table.pieces.filter(showsTable).length;
  const box = make("input", { type: "checkbox" });
  Object.assign(box, { checked: uses && ticked.some(isThis), disabled: !uses });
  box.onchange = () => {
    ticked = box.checked ? [...ticked, table] : ticked.filter((other) => !isThis(other));
    listOthers(all);
  };
  const facts = [
    sizeInWords(new Blob([table.text]).size),
    dated(Math.max(...table.pieces.map(({ time }) => time))),
    uses ? `${counted(uses, "piece")} of work` : "no work shows it, so it stays out",
  ];
  return make(
    "li",
    {},
    make("label", {}, box, make("b", {}, table.name)),
    button("Delete", () => deleteTable(table), { "aria-label": `Delete ${table.name}` }),
    make("p", { class: "none" }, facts.join(" · ")),
  );
}

/** @param {Table} table */
async function deleteTable(table) {
  const text = `Delete ${table.name} from this browser, with your work on it? Your own file is not touched.`;
  if ((await ask(text, ["Cancel", "Delete it"])) !== "Delete it") return;
  const stored = tablesIn((await workHere()).pieces).find((each) => isSameTable(each, table));
  await forgetTable(stored?.pieces ?? []).then(
    () => report(`${table.name} is deleted from this browser.`),
    (error) => report(`${table.name} was not deleted. ${error.message}`, true),
  );
  await show();
  byId("report").focus(); // the button that had the focus is gone
}

/**
 * Resolves to the label of the button that was pressed, or "" for Esc.
 * @param {string} text @param {string[]} choices the safest first @param {Node[]} [list]
 * @returns {Promise<string>}
 */
function ask(text, choices, list = []) {
  question.querySelector("p").textContent = text;
  question.querySelector("ul").replaceChildren(...list);
  const buttons = choices.map((value) => make("button", { value }, value));
  question.querySelector("form").replaceChildren(...buttons);
  question.returnValue = "";
  question.showModal();
  buttons[0].focus();
  return new Promise((resolve) => (question.onclose = () => resolve(question.returnValue)));
}

/**
 * Two versions of a piece, to choose between.
 * @param {{here: WorkItem, theirs: WorkItem}} pair @param {number} index
 * @param {Set<string>} passed all code that is known to have passed a check
 */
function difference({ here, theirs }, index, passed) {
  const titles = { step: "A quiz or a task in progress", playground: "Work in the playground" };
  const title = titles[/** @type {keyof titles} */ (here.shelf)] ?? itemOf(here).label;
  /** @param {string} where @param {WorkItem} piece */
  const side = (where, piece) => {
    const { code, answer } = here.shelf in titles ? {} : piece.value;
    const box = make("input", { type: "radio", name: `piece-${index}`, value: where });
    box.checked = piece === here;
    const facts = [where, piece.time && dated(piece.time), passed.has(code) && "passed its check"];
    return [
      make("label", {}, box, " ", facts.filter(Boolean).join(", ")),
      make(code === undefined ? "p" : "pre", {}, code ?? answer ?? ""),
    ];
  };
  return make("li", {}, make("b", {}, title), ...side(HERE, here), ...side(IN_THE_FILE, theirs));
}

/**
 * Those of the file's pieces that are to replace newer ones, or null to open nothing.
 * @param {{here: WorkItem, theirs: WorkItem}[]} pairs @param {Work} work
 */
async function chosenAmong(pairs, work) {
  const pieces = [...work.pieces, ...(await workHere()).pieces];
  const passed = new Set(pieces.flatMap(({ value }) => (value?.right ? [value.answer] : [])));
  const rows = pairs.map((pair, index) => difference(pair, index, passed));
  const text = `This browser has newer work than the file in ${counted(pairs.length, "place")}.`;
  const [some, all] = ["Keep what is ticked", "Use all the file’s"];
  const choice = await ask(text, [some, all, "Cancel"], rows);
  if (choice !== some && choice !== all) return null;
  const isWanted = (/** @type {number} */ index) =>
    choice === all || rows[index].querySelector(`[value="${IN_THE_FILE}"]:checked`);
  return pairs.flatMap(({ theirs }, index) => (isWanted(index) ? [theirs] : []));
}

/** @param {Work} work */
async function open(work) {
  const own = studentHere();
  if (own && own.localeCompare(work.student, "en", { sensitivity: "base" })) {
    const text = `This file is the work of ${work.student}, and this browser has that of ${own}.`;
    if ((await ask(text, ["Cancel", "Add it to mine"])) !== "Add it to mine") return;
  }
  const { newer, older } = await compared(work);
  const chosen = older.length ? await chosenAmong(older, work) : [];
  if (!chosen) return;
  const pieces = [...newer, ...chosen];
  await restore(work, pieces).catch((error) => {
    throw new Error(`Not all of it could be stored, so keep the file. ${whyNotKept(error)}`);
  });
  const stayed = older.length - chosen.length;
  const kept = stayed ? ` ${counted(stayed, "newer piece")} here stayed.` : "";
  const done = `Restored ${counted(pieces.length, "piece")} of work.${kept}`;
  report(pieces.length || kept ? done : "All that is in the file is here already.");
}

takeFiles(document.body, async (found) => {
  for (const { file, path } of found) {
    report("");
    await readDocument(WORK, file)
      .then(open)
      .catch((error) => report(`${path} was not opened. ${error.message}`, true));
  }
  await show();
});

name.addEventListener("input", () => {
  try {
    nameStudent(name.value.trim());
  } catch (error) {
    report(whyNotKept(error), true);
  }
});

byId("save").addEventListener("submit", async (/** @type {Event} */ event) => {
  event.preventDefault();
  const here = await workHere();
  const work = { ...here, pieces: handedIn(here.pieces, ticked), student: name.value.trim() };
  if (!work.pieces.length) {
    return report(`No file was saved, as it would be empty. ${whyEmpty(here.pieces)}`, true);
  }
  const stem = work.student.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-").replace(/^-|-$/g, "");
  const file = `${stem || "my"}-work-${dated(work.saved).slice(0, 10)}.json`;
  try {
    saveDocument(WORK, work, file);
    const left = tablesIn(here.pieces.filter(showsTable))
      .filter((table) => !ticked.some((each) => isSameTable(each, table)))
      .map((table) => table.name);
    const note = left.length ? ` It leaves out ${left.join(", ")} and your work there.` : "";
    report(`Saved as ${file}. Hand that in, or open it here on another device.${note}`);
  } catch (error) {
    report(`${/** @type {Error} */ (error).message} Leave out a large table or file.`, true);
  }
});

byId("forget").addEventListener("click", async () => {
  const text = "Delete all of your work from this browser? Files that you saved are not touched.";
  if ((await ask(text, ["Cancel", "Delete it"])) !== "Delete it") return;
  await forgetAll();
  await show();
  report("Your work is deleted from this browser.");
});

byId("temporary").textContent = hasStorage() ? whyTemporary() : NO_STORAGE;
addEventListener("storage", show);
addEventListener("pageshow", show);
