// Whether work is done, and whether it is right. That follows from the answer and today's key.

import { NOT_KNOWN } from "../storage/records.js";

/** @import {Item} from "./outline.js" */
/** @import {WorkRecord} from "../storage/records.js" */
/**
 * @typedef {object} Reply
 * @property {string} text
 * @property {{id: string, place: number, others: string}} [choice]
 * @property {boolean | null} [right] as the reader was told, for when the lesson is not at hand
 *
 * @typedef {object} Verdict
 * @property {boolean} done
 * @property {boolean | null} right null if it is not marked, or has not been tried
 * @property {string} help what the reader had seen before it was right, or ""
 */

/** The kind of record that each kind of item has. @type {Record<string, string>} */
export const RECORD_KINDS = {
  choice: "answer",
  number: "answer",
  sentence: "answer",
  task: "goal",
  exercise: "code",
  cell: "code",
};

const NUMBER = String.raw`[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`;
const TYPED_NUMBER = new RegExp(`^(${NUMBER})(?:/(${NUMBER}))?(%?)$`, "i");
const COMMA_EITHER_WAY = /^[-+]?[1-9]\d{0,2},\d{3}%?$/;

/** @param {Item} item @param {any} value of its record, if it has one @returns {Verdict} */
export function verdictOf(item, value = {}) {
  if (item.kind === "task")
    return { done: !!value.met, right: null, help: value.helped ? "with “Show me”" : "" };
  if (RECORD_KINDS[item.kind] === "code") {
    const done = value.passed !== undefined;
    return {
      done,
      right: done || (value.failed ? false : null),
      help: done ? helpWith(value) : "",
    };
  }
  const right = value.first ? isRight(item, value.latest) : null;
  return {
    done: !!value.first,
    right,
    help: right && !isRight(item, value.first) ? "on a later try" : "",
  };
}

/** @param {{passed: string, starter?: string, solutionShown?: boolean, wanted?: string[]}} code */
function helpWith({ passed, starter = "", solutionShown, wanted = [] }) {
  if (solutionShown) return "after the solution was shown";
  const has = (/** @type {string} */ code, /** @type {string} */ value) =>
    code.replace(/\s/g, "").includes(value.replace(/\s/g, ""));
  // Honest code often has a value as short as 0 or -1.
  const isCopied = wanted.some(
    (value) => value.length > 2 && has(passed, value) && !has(starter, value),
  );
  return isCopied ? "with a value that the check showed" : "";
}

/** @param {Item} item @param {Reply} reply @returns {boolean | null} */
export function isRight(item, reply) {
  const { key, kind } = item;
  if (key?.length === 0 || reply.text === NOT_KNOWN) return null;
  if (key && kind === "number") {
    try {
      return key[0] <= numberIn(reply.text) && numberIn(reply.text) <= key[1];
    } catch {
      return false; // The question took another kind of answer then.
    }
  }
  const picked = item.choices ? choiceOf(item, reply) : reply.choice;
  return key && picked ? key.includes(picked.id) : (reply.right ?? null);
}

/**
 * Merging prefers a right answer, so each is first marked again where today's key is at hand.
 * @param {WorkRecord[]} records @param {Partial<Item>[]} items @returns {WorkRecord[]}
 */
export function markedAgain(records, items) {
  return records.map((record) => {
    const { kind, page, id, value } = record;
    const item = kind === "answer" && items.find((each) => each.page === page && each.id === id);
    if (!item || !item.key?.length) return record;
    const right = isRight(/** @type {Item} */ (item), value.latest);
    return { ...record, value: { ...value, latest: { ...value.latest, right } } };
  });
}

/** @param {{id: string}[]} choices @param {number} place @returns {string} */
export const othersThan = (choices, place) =>
  choices.map(({ id }, at) => (at === place ? "" : id)).join();

/** By its id if the choices are reordered, and by its place if it alone is reworded. @param {Item} item @param {Reply} reply */
export function choiceOf({ choices = [] }, { choice, text }) {
  if (choice) {
    return (
      choices.find(({ id }) => id === choice.id) ??
      (choice.others === othersThan(choices, choice.place) ? choices[choice.place] : undefined)
    );
  }
  // Version 1 kept only the words, without roots and pictures, and two choices may share those.
  const bare = (/** @type {string} */ words) => words.replace(/\[.*?\]|[√()\s]/g, "");
  const alike = choices.filter((each) => text && bare(each.text) === bare(text));
  return alike.length === 1 ? alike[0] : undefined;
}

/** Reads 0.2, 0,2, 1/5 and 20% alike. An error's message is for the reader. @param {string} typed */
export function numberIn(typed) {
  const plain = typed.normalize("NFKC").replace(/\s/g, "").replace(/[−–]/g, "-").replace("⁄", "/");
  if (COMMA_EITHER_WAY.test(plain)) {
    throw new Error(
      `Is that ${plain.replace(",", "")} or ${plain.replace(",", ".")}? Write it so.`,
    );
  }
  const [, top, bottom = "1", percent] = TYPED_NUMBER.exec(plain.replaceAll(",", ".")) ?? [];
  const number = Number(top) / Number(bottom) / (percent ? 100 : 1);
  if (!Number.isFinite(number)) throw new Error("Write a number, such as 0.25, 1/4 or 25%.");
  return Number(number.toPrecision(15));
}
