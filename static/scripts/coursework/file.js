// A student's work as one file, and the way back into a browser. docs/formats.md has the format.

import { isListOf, isRecord, isText } from "../documents.js";
import { claimedIds } from "../storage/claims.js";
import { OUTLINES, storedAt, storedUnder } from "../storage/marks.js";
import { allPieces, isPiece, pathOf, STORES } from "../storage/stores.js";
import { carried, showsTable, withoutTable } from "./tables.js";

/** @import {Outline} from "../storage/marks.js" */
/** @import {WorkItem} from "../storage/stores.js" */
/** @typedef {{student: string, saved: string, lessons: ({page: string} & Outline)[], pieces: WorkItem[]}} Work */

const STUDENT = `boundarylab.student.v1:${pathOf("")}`;

/** @type {import("../documents.js").Format} */
export const WORK = {
  format: "boundarylab-work",
  version: 1,
  called: "a file that “Save my work” made",
  mostBytes: 200e6,
  isWhole: ({ student, saved, lessons, pieces }) =>
    isText(student) &&
    isText(saved) &&
    !Number.isNaN(Date.parse(saved)) &&
    isListOf(lessons, isOutline) &&
    isListOf(pieces, isPiece),
};

/** @param {any} lesson */
function isOutline(lesson) {
  const isItem = (/** @type {any} */ item) => [item?.id, item?.kind, item?.label].every(isText);
  return (
    isRecord(lesson) && [lesson.page, lesson.title].every(isText) && isListOf(lesson.items, isItem)
  );
}

/** @returns {string} */
export const studentHere = () => storedAt(STUDENT) ?? "";
/** Throws if storage is missing or full. @param {string} name */
export const nameStudent = (name) => localStorage.setItem(STUDENT, JSON.stringify(name));

/** @returns {Promise<Work>} */
export async function workHere() {
  const lessons = storedUnder(OUTLINES + pathOf("")).map(({ rest, value }) => {
    return { page: rest, ...value };
  });
  const pieces = await allPieces();
  return { student: studentHere(), saved: new Date().toISOString(), lessons, pieces };
}

/**
 * Sorts a file's pieces by how they stand to the work here. One that is the same is in no list.
 * @param {Work} work
 */
export async function compared({ pieces }) {
  const nameOf = (/** @type {WorkItem} */ { shelf, page, id }) => JSON.stringify([shelf, page, id]);
  const gistOf = (/** @type {WorkItem} */ { shelf, value }) =>
    JSON.stringify(STORES[shelf].gist?.(value) ?? Object.entries(value).sort());
  const here = new Map((await allPieces()).map((piece) => [nameOf(piece), piece]));
  /** @type {WorkItem[]} */ const newer = [];
  /** @type {{here: WorkItem, theirs: WorkItem}[]} */ const older = [];
  for (const theirs of pieces) {
    const own = here.get(nameOf(theirs));
    if (own && [own, carried(own)].map(gistOf).includes(gistOf(theirs))) continue;
    // Work from before times were noted may be the newer, for all that is known.
    if (!own || (own.time && own.time < theirs.time)) newer.push(theirs);
    else older.push({ here: own, theirs });
  }
  return { newer, older };
}

/** Rejects if storage is missing or full. @param {Work} work @param {WorkItem[]} pieces of it */
export async function restore({ student, lessons }, pieces) {
  for (const piece of pieces) await STORES[piece.shelf].put(piece);
  for (const { page, ...outline } of lessons) {
    const key = OUTLINES + pathOf(page);
    if (!storedAt(key)) localStorage.setItem(key, JSON.stringify(outline));
  }
  if (!studentHere()) nameStudent(student);
}

/**
 * Deletes the work that shows a table, and takes the table out of the rest.
 * @param {WorkItem[]} pieces those that hold it
 */
export async function forgetTable(pieces) {
  const open = await claimedIds();
  if (pieces.some(({ id }) => open.includes(id))) {
    throw new Error("The playground has it open in another tab. Close that tab first.");
  }
  for (const piece of pieces) {
    await STORES[piece.shelf].remove(piece);
    if (!showsTable(piece)) await STORES[piece.shelf].put(withoutTable(piece));
  }
}

export async function forgetAll() {
  for (const piece of await allPieces()) await STORES[piece.shelf].remove(piece);
  localStorage.removeItem(STUDENT);
}
