// A teacher's comments for one student, as a file and on the page. docs/formats.md has the format.

import { isListOf, isText } from "../documents.js";
import { make } from "../dom.js";
import { digest } from "../storage/identity.js";
import { onHost } from "../storage/pages.js";
import { newRecord } from "../storage/records.js";
import { answerIn } from "./sheet.js";

/** @typedef {{page: string, id: string, label: string, text: string, answer: string, time: number}} Comment */

/** @type {import("../documents.js").Format} */
export const FEEDBACK = {
  format: "boundarylab-feedback",
  version: 1,
  called: "a file of feedback",
  mostBytes: 10e6,
  isWhole: ({ student, comments }) =>
    isText(student) &&
    isListOf(
      comments,
      ({ page, id, label, text, answer, time }) =>
        [page, id, label, text, answer].every(isText) && Number.isFinite(time),
    ),
};

/** @param {{comments: Comment[]}} feedback @param {string} root */
export const recordsIn = ({ comments }, root) =>
  comments.map(({ page, id, label, text, answer, time }) =>
    newRecord({ kind: "feedback", page: onHost(root, page), id }, { label, text, answer }, time),
  );

/** By this a comment knows the answer that it is about. @param {{kind: string, value: any}} [record] */
export const answerDigest = (record) => digest(answerIn(record));

/** @param {{text: string, answer: string}} comment @param {{kind: string, value: any}} [record] of the answer as it is now */
export function feedbackOn({ text, answer }, record) {
  const heading = answer === answerDigest(record) ? "Feedback" : "Feedback on an earlier answer";
  return make(
    "div",
    { class: "feedback", role: "note" },
    make("small", {}, heading),
    make("p", {}, text),
  );
}
