// Saves the reader's work as a file, from My work or from a lesson whose storage has failed.

import { saveDocument } from "../documents.js";
import { ROOT, store } from "../storage/site.js";
import { toFile, WORK } from "./file.js";
import { outlineOf } from "./outline.js";
import { dated, fileStem } from "./words.js";
import { forFile, MyWork } from "./work.js";

/** @import {Outline} from "./outline.js" */

export const myWork = new MyWork(store, ROOT);

/**
 * Gives the file's name. Throws if it would be too large.
 * @param {string} student @param {import("../storage/records.js").WorkRecord[]} records @param {Outline[]} all
 */
export function saveWork(student, records, all) {
  const saved = new Date().toISOString();
  const lessons = all.filter(({ page }) => records.some((record) => record.page === page));
  const name = `${fileStem(student) || "my"}-work-${dated(saved).slice(0, 10)}.json`;
  saveDocument(WORK, toFile({ student, saved, lessons, records }, ROOT), name);
  return name;
}

export async function saveWorkFromHere() {
  const lesson = outlineOf(document, location);
  const { student, records } = await myWork.list(lesson.items);
  const name = prompt("Your name, as your teacher knows it", student)?.trim();
  if (name !== undefined) saveWork(name, forFile(records, []), [lesson]);
}
