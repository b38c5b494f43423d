/** Which saved answer is a cell's, even after its author has edited, named or moved it. */
import { allEntries, keyOf, pageAt } from "../storage/code.js";
import { readSource } from "./source.js";

/** @import {Entry, Place} from "../storage/code.js" */

/** Starters that share a smaller part of their words are different exercises. */
const LEAST_LIKENESS = 0.6;
/** Among equally like starters the context decides, and then the order on the page. */
const WEIGHT = { context: 0.1, rank: 0.01 };
const LEAD_IN_LENGTH = 200;

/**
 * @param {Element} cell
 * @param {import("./link.js").Link | null} link
 * @returns {Place}
 */
export function placeOf(cell, link) {
  const page = pageAt(location.pathname);
  const frame = cell.hasAttribute("address") ? frameName() : "";
  if (link) {
    const context = link.files.map(({ name, size }) => `${name} ${size}`).join();
    return { page, frame, kind: "link", name: link.code, context };
  }
  if (cell.id) return { page, frame, kind: "id", name: cell.id };
  const [name, context] = [readSource(cell).starter, contextOf(cell)];
  const twins = cellsBeside(cell).filter(
    (other) => !other.id && readSource(other).starter === name && contextOf(other) === context,
  );
  const rank = twins.indexOf(cell);
  return { page, frame, kind: "code", name, context, rank, query: location.search };
}

/**
 * The answer that a cell with none of its own carries on.
 * @param {Element} cell
 * @param {Place} place
 * @returns {Entry | undefined}
 */
export function inheritance(cell, place) {
  const visible = allEntries().filter(
    (entry) => (entry.place.frame ?? place.frame) === place.frame,
  );
  const carriedOn = new Set(visible.map(({ work }) => work.from));
  const here = visible.filter((entry) => entry.place.page === place.page);
  const sameName = here.find(
    ({ place: { kind, name, frame } }) =>
      frame === undefined && kind !== "code" && kind === place.kind && name === place.name,
  );
  if (sameName || place.kind === "link") return sameName;
  const unnamed = here.filter(({ key, place }) => place.kind === "code" && !carriedOn.has(key));
  return declared(cell, visible) ?? shareOut(unnamed, here, cellsBeside(cell)).get(cell);
}

/**
 * `was="PAGE#MARK"` names the cell's earlier pages, and its earlier id or words of its starter.
 * @param {Element} cell
 * @param {Entry[]} entries
 */
function declared(cell, entries) {
  const was = cell.getAttribute("was");
  if (!was) return undefined;
  const [addresses, ...rest] = was.split("#");
  const mark = rest.join("#");
  const pages = addresses.split(",").map((each) => pageAt(new URL(each, location.href).pathname));
  const found = entries.filter(({ place: { page, kind, name } }) => {
    if (!pages.includes(page)) return false;
    if (kind === "id") return name === cell.id || name === mark;
    return kind === "code" && mark !== "" && name.includes(mark);
  });
  return found.find(({ key }) => !found.some(({ work }) => work.from === key));
}

/**
 * Give each answer that has lost its cell to the likest cell that has no answer.
 * @param {Entry[]} answers
 * @param {Entry[]} saved All of the page's.
 * @param {Element[]} cells
 */
function shareOut(answers, saved, cells) {
  /** @type {Map<Element, Entry>} */
  const matches = new Map();
  if (!answers.length) return matches;
  const keys = cells.map((cell) => keyOf(placeOf(cell, null)));
  const starters = cells.map((cell) => readSource(cell).starter);
  const orphans = new Set(answers.filter(({ key }) => !keys.includes(key)));
  const pairs = cells.flatMap((cell, index) => {
    if (saved.some(({ key }) => key === keys[index])) return [];
    const starter = starters[index];
    const rank = starters.slice(0, index).filter((other) => other === starter).length;
    const context = contextOf(cell);
    return [...orphans].map((entry) => ({
      cell,
      entry,
      score: resemblance(entry.place, { starter, context, rank }),
    }));
  });
  for (const { cell, entry, score } of pairs.sort((a, b) => b.score - a.score)) {
    if (score > 0 && !matches.has(cell) && orphans.delete(entry)) matches.set(cell, entry);
  }
  return matches;
}

/**
 * 0 if the answer that was saved at this place cannot be the cell's.
 * @param {Place} place
 * @param {{starter: string, context: string, rank: number}} cell
 */
function resemblance(place, { starter, context, rank }) {
  const same = place.name === starter;
  if (!same && (place.query ?? "") !== location.search) return 0;
  const score = same ? 1 : likeness(place.name, starter);
  if (score < LEAST_LIKENESS) return 0;
  const byRank = place.rank === rank ? WEIGHT.rank : 0;
  return score + WEIGHT.context * likeness(place.context ?? "", context) + byRank;
}

/**
 * The part of their words that two texts share (Dice's coefficient), with or without comments.
 * @param {string} one
 * @param {string} other
 */
function likeness(one, other) {
  /** @param {RegExp} ignored */
  const without = (ignored) => {
    const [a, b] = [one, other].map(
      (text) => new Set(text.replace(ignored, " ").match(/[\p{L}\p{N}_]+/gu)),
    );
    return (2 * [...a].filter((word) => b.has(word)).length) / (a.size + b.size + 1);
  };
  return Math.max(without(/#/g), without(/#.*/g));
}

/** @param {Element} cell */
const cellsBeside = (cell) => [
  .../** @type {Document} */ (cell.getRootNode()).querySelectorAll(cell.localName),
];

/** The end of the prose before a cell, and its check. @param {Element} cell */
function contextOf(cell) {
  let before = cell.previousElementSibling;
  while (before?.matches("boundary-cell, boundary-lab, script, style")) {
    before = before.previousElementSibling;
  }
  const leadIn = before?.textContent?.trim().slice(-LEAD_IN_LENGTH) ?? "";
  return `${leadIn}\n${readSource(cell).check}`;
}

/** The page that frames this one, as far as it is known, and the frame's name or else its number. */
function frameName() {
  if (parent === window) return "";
  const frames = Array.from({ length: parent.length }, (_, index) => parent[index]);
  return `${document.referrer} ${window.name || frames.indexOf(window)}`;
}
