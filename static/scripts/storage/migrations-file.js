// Migrates version 1 of the work file, whose pieces are also what both earlier releases stored.

import { cellId } from "./identity.js";
import { newRecord, withEarlier } from "./records.js";

/** @import {WorkRecord} from "./records.js" */
/** @typedef {{shelf: string, page: string, id: string, time: number, value: any, moved?: boolean}} OldPiece */

/** @param {any} work */
export function fromVersion1({ lessons, pieces, ...rest }) {
  // A cell with no id was listed under its starter, which no record is.
  const isListed = (/** @type {any} */ { id, label }) =>
    !id.startsWith("cell-") || isNamed(id, label);
  const outlines = lessons.map((/** @type {any} */ each) => ({
    ...each,
    items: each.items.filter(isListed),
  }));
  return { ...rest, lessons: outlines, records: recordsOf(pieces) };
}

/** @param {OldPiece[]} pieces @returns {WorkRecord[]} */
export function recordsOf(pieces) {
  const isCheck = (/** @type {OldPiece} */ { shelf, id }) =>
    shelf === "mark" && id.startsWith("cell-");
  const records = pieces
    .filter((piece) => !isCheck(piece))
    .flatMap((piece) => READERS[piece.shelf](piece));
  for (const check of pieces.filter(isCheck).sort((a, b) => a.time - b.time))
    addCheck(records, check);
  return records;
}

/** @type {Record<string, (piece: OldPiece) => WorkRecord[]>} */
const READERS = {
  step: ({ page, id, time, value }) => [
    newRecord({ kind: "step", page, id }, { settings: value }, time),
  ],
  playground({ page, id, time, value: { changed = true, ...settings } }) {
    // Versions 1 and 2 of the settings named none, but only 2 says how its table is read.
    const value = { settings: { version: "header" in settings ? 2 : 1, ...settings }, changed };
    return [newRecord({ kind: "playground", page, id }, value, time)];
  },
  mark({ page, id, time, value: { kind, label, answer, right, first, rightAtFirst = null } }) {
    if (kind !== "task") {
      const given = first !== undefined && { first: { text: first, right: rightAtFirst, time } };
      const value = { kind, label, latest: { text: answer, right, time }, ...given };
      return [newRecord({ kind: "answer", page, id }, value, time)];
    }
    const [helped, goal] = [
      answer.includes("Show me"),
      /^task-figure-\d+ (.*?)\+*$/s.exec(id)?.[1],
    ];
    const place = goal === undefined ? undefined : { text: goal, context: label };
    const value = { label, met: !!right, score: helped ? "" : answer, helped };
    return [newRecord({ kind: "goal", page, id, place }, value, time)];
  },
  cell({ page, id: key, time, moved, value: { code, starter, earlier, files } }) {
    const { kind, name, context = "", rank, frame, query } = JSON.parse(key);
    const identity = kind === "id" ? { name, text: "" } : { text: name, isLink: kind === "link" };
    const place = { ...identity, context, rank, frame, query };
    const address = { kind: "code", page, id: cellId(place, rank), place };
    const versions = earlier.map((/** @type {string} */ code) => ({
      time: 0,
      value: { code, starter },
    }));
    return [
      withEarlier({ ...newRecord(address, { code, starter }, time), moved }, versions),
      ...files.map((/** @type {any} */ { name, base64 }) =>
        newRecord({ kind: "file", page, id: address.id, name }, { base64 }, time),
      ),
    ];
  },
};

/** The label of a cell that has an id begins with it. @param {string} id @param {string} label */
const isNamed = (id, label) => `cell-${label}: `.startsWith(`${id}: `);

/**
 * A check's result was kept apart from the code, under the cell's id or its starter at that time.
 * @param {WorkRecord[]} records @param {OldPiece} check
 */
function addCheck(records, { page, id, time, value: { label, answer, right } }) {
  const name = id.slice("cell-".length);
  const spellings = [name, name.replace(/( \d+)?\+*$/, "")];
  const cells = records.filter(({ kind, place, value, moved, ...at }) => {
    const names = [place?.name ?? place?.text, value.starter];
    return (
      kind === "code" &&
      !moved &&
      at.page === page &&
      names.some((each) => spellings.includes(each))
    );
  });
  const hadIt = (/** @type {WorkRecord} */ cell) =>
    [cell, ...cell.earlier].some(({ value }) => value.code === answer);
  const followsLabel = (/** @type {WorkRecord} */ { place }) => place?.context.startsWith(label);
  let cell = cells.find(hadIt) ?? cells.find(followsLabel) ?? cells[0];
  if (!cell) {
    // The cell was reset, or was run as it came.
    const key = JSON.stringify({ kind: isNamed(id, label) ? "id" : "code", name, context: label });
    const value = { code: "", starter: "", earlier: [], files: [] };
    [cell] = READERS.cell({ shelf: "cell", page, id: key, time, value });
    records.push(cell);
  }
  Object.assign(cell.value, right ? { passed: answer } : { failed: true });
}
