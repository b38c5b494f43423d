// Which records belong to which cell or task, even after its author has edited or moved it.
// A thing that has no work takes over those of the likest thing that is no longer there.

import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { isBlank, mergedAll } from "./records.js";

/**
 * @typedef {object} Thing a cell or a task, as it is today
 * @property {string} page
 * @property {string} id
 * @property {Place} [place]
 * @property {{pages: string[], mark: string}} [was] where its author says that it used to be
 *
 * @typedef {{from: WorkRecord, to: Thing}} Move
 */
/** @import {Place, WorkRecord} from "./records.js" */

/** The kinds of record that note their place, and those that go wherever these do. */
const [PLACED, ATTACHED] = [
  ["code", "goal"],
  ["file", "output", "feedback"],
];
/** Starters that share a smaller part of their words are different exercises. */
const LEAST_LIKENESS = 0.6;

/** Hosts serve one page under several paths. @param {string} path */
export const pageAt = (path) => path.replace(/(\/index)?\.html$|\/$/, "");

/** @param {unknown} value */
export const digest = (value) =>
  bytesToHex(sha256(utf8ToBytes(JSON.stringify(value)))).slice(0, 12);

/** @param {string} edited a cell's code, unless it is the starter @param {{name?: string, time: number}[]} files attached to it */
export const workDigest = (edited, files) =>
  digest([edited.trim(), files.map(({ name, time }) => `${name} ${time}`).sort()]);

/** @param {Place} place @param {number} twins earlier cells with the same starter and context */
export function cellId({ name, isLink = false, text, context, frame = "", query = "" }, twins = 0) {
  if (name) return `cell-${name}${frame && ` ${digest(frame)}`}`;
  return `cell ${digest([isLink, text, context, frame, query, twins])}`;
}

/** The records, each under the id that its thing has today. @param {WorkRecord[]} records @param {Thing[]} things */
export const upToDate = (records, things) => afterMoves(records, movesOf(records, things));

/** The same, for what is stored. @param {import("./store.js").Store} store @param {Thing[]} things */
export async function updateStored(store, things) {
  const moves = movesOf(await store.read(PLACED.map((kind) => [kind])), things);
  const keys = moves.flatMap(({ from, to }) =>
    [from.kind, ...ATTACHED].flatMap((kind) => [from, to].map(({ page, id }) => [kind, page, id])),
  );
  if (moves.length) await store.write(keys, (found) => afterMoves(found, moves));
}

/** The thing that has taken the place of a record's own, if that is gone. @param {WorkRecord} record @param {Thing[]} things */
export function successorOf(record, things) {
  if (things.some((each) => isAt(each, record))) return undefined;
  const fits = things.map((thing) => fit(record, thing));
  return fits.some(Boolean) ? things[fits.indexOf(Math.max(...fits))] : undefined;
}

/** @type {(a: Thing, b: Thing) => boolean} */
const isAt = (a, b) => a.page === b.page && a.id === b.id;

/** @param {WorkRecord[]} records @param {Thing[]} things @returns {Move[]} */
function movesOf(records, things) {
  const placed = records.filter(({ kind }) => PLACED.includes(kind));
  const own = things.flatMap((to) =>
    placed.filter((each) => isAt(each, to)).map((from) => ({ from, to })),
  );
  const left = placed.filter((each) => !each.moved && !own.some(({ from }) => from === each));
  const pairs = things
    .filter((each) => !own.some(({ from, to }) => to === each && !isBlank(from) && !from.moved))
    .flatMap((to) => left.map((from) => ({ from, to, fit: fit(from, to) })));
  /** @type {Move[]} */ const moves = [];
  for (const pair of pairs.filter(({ fit }) => fit).sort((a, b) => b.fit - a.fit)) {
    if (!moves.some(({ from, to }) => from === pair.from || to === pair.to)) moves.push(pair);
  }
  // A thing that is back in its old place has its old record again, with any work done since.
  return [...moves, ...own.filter(({ from }) => from.moved)];
}

/** The old record stays behind, marked, in case the match is mistaken. @param {WorkRecord[]} records @param {Move[]} moves */
function afterMoves(records, moves) {
  const after = records.flatMap((record) => {
    const move = moves.find(({ from }) => isAt(from, record));
    if (!move) return [record];
    const { page, id, place } = move.to;
    if (!PLACED.includes(record.kind)) return [{ ...record, page, id }];
    const copy = { ...record, page, id, place, moved: undefined };
    return isAt(record, copy) ? [copy] : [{ ...record, moved: true }, copy];
  });
  return mergedAll(after);
}

/** 0 if the record cannot be this thing's. @param {WorkRecord} record @param {Thing} thing */
function fit({ kind, page, id: oldId, place: old }, { page: ownPage, id, place: now, was }) {
  const isTask = kind === "goal" || oldId.startsWith("task");
  if (!old || !now || isTask !== id.startsWith("task")) return 0;
  if (!old.isLink !== !now.isLink || (old.frame ?? now.frame) !== now.frame) return 0;
  if (was?.pages.includes(page)) {
    const isNamed = old.name
      ? [now.name, was.mark].includes(old.name)
      : was.mark && old.text.includes(was.mark);
    if (isNamed) return 2;
  }
  if (page !== ownPage) return 0;
  if (old.name && old.name === now.name) return 1;
  // Jupyter chose such an id, and gives a new one to a cell that is cut and pasted.
  if (old.name && !old.name.startsWith("nb-")) return 0;
  if (old.isLink) return Number(old.text === now.text && old.frame === undefined);
  const mayBeEdited = !isTask && (old.query ?? "") === now.query;
  const alike = old.text === now.text ? 1 : mayBeEdited ? likeness(old.text, now.text) : 0;
  // Among equally like texts the context decides, and then the order on the page.
  const tieBreak = likeness(old.context, now.context) / 10 + Number(old.rank === now.rank) / 100;
  return alike < LEAST_LIKENESS ? 0 : alike + tieBreak;
}

/** The part of their words that two texts share (Dice's coefficient), with or without comments. @param {string[]} texts */
function likeness(...texts) {
  const shares = [/#/g, /#.*/g].map((ignored) => {
    const [a, b] = texts.map(
      (text) => new Set(text.replace(ignored, " ").match(/[\p{L}\p{N}_]+/gu)),
    );
    return (2 * [...a].filter((word) => b.has(word)).length) / (a.size + b.size + 1);
  });
  return Math.max(...shares);
}
