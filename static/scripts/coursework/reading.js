// Answers and code, set out to be read. All that a student wrote goes in as text.

import { rebuild } from "../cell/picture.js";
import { make } from "../dom.js";
import { feedbackOn } from "./feedback.js";
import { answerIn, lastOutput, verdictOn } from "./sheet.js";
import { choiceOf } from "./verdicts.js";

/** @import {Item} from "./outline.js" */
/** @import {Entry} from "./sheet.js" */

const DRAFT = "A draft, which does not count as done until it is confirmed in the lesson.";
const MOST_PARTS = 120;

/** A class has hundreds of plots, so each is drawn as it comes into view. @type {WeakMap<Element, string>} */
const undrawn = new WeakMap();
const whenSeen = new IntersectionObserver((changes) => {
  for (const { target } of changes.filter(({ isIntersecting }) => isIntersecting)) {
    whenSeen.unobserve(target);
    target.replaceChildren(rebuild(undrawn.get(target) ?? ""));
  }
});

/** Our words, set apart from the student's. @param {...(Node | string)} words */
export const remark = (...words) => make("p", { class: "none" }, ...words);

/** @param {Entry | undefined} entry @returns {{sign: string, words: string, tone: string}} */
export function markOf(entry) {
  const [{ right, help }, isCode] = [verdictOn(entry), entry?.record?.kind === "code"];
  if (right)
    return {
      sign: help ? "(✓)" : "✓",
      words: `${isCode ? "Solved" : "Right"} ${help}`.trim(),
      tone: help ? "" : "right",
    };
  if (right === false) return { sign: "✗", words: isCode ? "Not solved" : "Wrong", tone: "wrong" };
  return { sign: "", words: "", tone: "" };
}

/** A part of this site's own lesson, with its formulas and pictures. @param {Element} part @param {Item} item */
function typeset(part, { page }) {
  const copy = /** @type {Element} */ (part.cloneNode(true));
  const base = new URL(page, location.href);
  for (const each of copy.querySelectorAll("[src], [href]")) {
    const name = each.hasAttribute("src") ? "src" : "href";
    each.setAttribute(name, new URL(each.getAttribute(name) ?? "", base).href);
  }
  return [...copy.childNodes];
}

/** @param {Item} item */
export function questionOf(item) {
  const legend = item.element?.matches(".asked") && item.element.querySelector("legend");
  return legend ? typeset(legend, item) : [item.label];
}

/** @param {Item} item @param {import("./verdicts.js").Reply} reply */
function replyOf(item, reply) {
  const picked = choiceOf(item, reply)?.element;
  return picked ? typeset(picked, item) : [reply.text];
}

/** @param {(Node | string)[]} heading a student's name, or the question @param {Entry | undefined} entry */
export function passage(heading, entry) {
  const { sign, words, tone } = markOf(entry);
  const block = make("li", {}, make("b", {}, ...heading));
  if (sign) block.append(" ", make("span", { class: `mark ${tone}` }, `${sign} ${words}`));
  const answer = answerIn(entry?.record);
  if (!entry?.record || !answer)
    block.append(remark(entry?.record?.kind === "code" ? "The code is as it came." : "Nothing"));
  else block.append(...partsOf(entry.item, entry.record, answer));
  const files = entry?.attached.filter(({ kind }) => kind === "file").map(({ name }) => name);
  if (files?.length) block.append(remark(`Attached: ${files.join(", ")}`));
  if (entry?.record?.kind === "code")
    block.append(...helpIn(entry), ...outputOf([entry.record, ...entry.attached]));
  const comment = entry?.attached.find(({ kind }) => kind === "feedback");
  if (comment) block.append(feedbackOn(comment.value, entry?.record));
  return block;
}

/** What was seen that the verdict does not tell. @param {Entry} entry */
function helpIn({ record }) {
  const { solutionShown, wanted = [], passed } = record?.value ?? {};
  return [
    solutionShown && passed === undefined && "The solution was shown.",
    wanted.length &&
      passed !== undefined &&
      `Before it passed, the check showed: ${wanted.join("; ")}`,
  ].flatMap((text) => (text ? [remark(text)] : []));
}

/** @param {import("../storage/records.js").WorkRecord[]} records of a cell */
function outputOf(records) {
  const { record, isCurrent } = lastOutput(records);
  if (!record) return [];
  const parts = record.value.parts.slice(0, MOST_PARTS).map((/** @type {any} */ { kind, text }) => {
    if (kind !== "plot") return make("pre", { class: "output" }, text);
    const picture = make("div", { class: "drawn" });
    undrawn.set(picture, text);
    whenSeen.observe(picture);
    return picture;
  });
  return [remark(isCurrent ? "Output" : "Output, from before the last edit"), ...parts];
}

/** @param {Item} item @param {import("../storage/records.js").WorkRecord} record @param {string} answer */
function partsOf(item, { kind, value }, answer) {
  const { latest, first, passed = answer, helped } = value;
  if (kind === "goal") return [make("p", {}, helped ? `${answer}, with “Show me”` : answer)];
  if (kind === "code") {
    const before = [remark("The code that passed, before that edit:"), make("pre", {}, passed)];
    return [make("pre", {}, answer), ...(passed === answer ? [] : before)];
  }
  const given = make("p", {}, ...replyOf(item, latest));
  if (!first) return [given, remark(DRAFT)];
  const isSame = first.text === latest.text && choiceOf(item, first) === choiceOf(item, latest);
  return isSame ? [given] : [given, remark("First answer: ", ...replyOf(item, first))];
}
