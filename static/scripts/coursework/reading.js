// Answers and code, set out to be read. All that a student wrote goes in as text.

import { make } from "../dom.js";
import { answerOf, isLate } from "./sheet.js";

/** @import {Entry} from "./sheet.js" */

const DRAFT = "A draft, which does not count as done until it is confirmed in the lesson.";

/** Our words, set apart from the student's. @param {string} text */
const remark = (text) => make("p", { class: "none" }, text);

/** @param {Entry | undefined} entry @returns {{sign: string, words: string, tone: string}} */
export function verdictOf(entry) {
  const isCode = entry?.kind === "exercise";
  if (isLate(entry)) return { sign: "✗ ✓", words: "Right on a later try", tone: "" };
  if (entry?.right) return { sign: "✓", words: isCode ? "Solved" : "Right", tone: "right" };
  if (entry?.right === false && entry.kind !== "task") {
    return { sign: "✗", words: isCode ? "Not solved" : "Wrong", tone: "wrong" };
  }
  return { sign: "", words: "", tone: "" };
}

/** @param {string} heading a student's name, or the question @param {Entry | undefined} entry */
export function passage(heading, entry) {
  const { sign, words, tone } = verdictOf(entry);
  const [answer, isCode] = [answerOf(entry), ["exercise", "cell"].includes(entry?.kind ?? "")];
  const block = make("li", {}, make("b", {}, heading));
  if (sign) {
    block.append(
      " ",
      make("span", { class: tone }, entry?.kind === "task" ? sign : `${sign} ${words}`),
    );
  }
  if (!answer) block.append(remark("Nothing"));
  else block.append(make(isCode ? "pre" : "p", {}, answer));
  if (entry?.first !== undefined && entry.first !== answer) {
    block.append(remark(`First answer: ${entry.first}`));
  }
  if (answer && entry?.kind === "sentence" && entry.first === undefined) {
    block.append(remark(DRAFT));
  }
  if (isCode && entry?.right && entry.answer !== answer) {
    const passed = make("pre", {}, entry.answer ?? "");
    block.append(remark("The code that passed, before that edit:"), passed);
  }
  return block;
}

/** The same in every country, and a spreadsheet sorts it. @param {string | number} time */
export function dated(time) {
  const date = new Date(time);
  return Number.isNaN(date.getTime()) ? "" : date.toLocaleString("sv").slice(0, 16);
}
