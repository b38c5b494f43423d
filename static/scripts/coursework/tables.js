// The reader's own tables, which the playground's settings hold, and what a file may carry of them.

/** @import {WorkItem} from "../storage/stores.js" */
/** @typedef {{name: string, text: string}} Table */

/** The table, and how it is read, which names its sheet, its columns and some of its values. */
const OF_THE_TABLE = [
  ...["table", "table_bytes", "table_name"],
  ...["header", "footer", "separator", "decimal", "encoding", "missing", "sheet", "types"],
];

/** A lesson's step may remember the playground's settings too. @param {WorkItem} piece */
const hasSettings = ({ shelf }) => shelf === "playground" || shelf === "step";

/** @param {WorkItem} piece @param {string[]} names @returns {WorkItem} */
function without(piece, names) {
  const rest = Object.entries(piece.value).filter(([name]) => !names.includes(name));
  return { ...piece, value: Object.fromEntries(rest) };
}

/** @param {WorkItem} piece @returns {Table | undefined} */
export function tableIn(piece) {
  const { table: text, table_name: name = "Your table" } = piece.value;
  return hasSettings(piece) && text ? { name, text } : undefined;
}

/** Two files may have one name. @param {Table} one @param {Table | undefined} other */
export const isSameTable = (one, other) => one.name === other?.name && one.text === other.text;

/** As against other data, with the table only waiting in the menu. @param {WorkItem} piece */
export const showsTable = ({ value }) => (value.dataset ?? "file") === "file";

/** @param {WorkItem} piece */
export function withoutTable(piece) {
  const rest = without(piece, OF_THE_TABLE);
  // Its set-up has its columns' names and its edited rows.
  if (rest.value.set_aside) rest.value.set_aside = { ...rest.value.set_aside };
  delete rest.value.set_aside?.file;
  return rest;
}

/**
 * Never a table that is not on show, nor the original file, which has a workbook's other sheets.
 * @param {WorkItem} piece
 */
export function carried(piece) {
  if (!hasSettings(piece)) return piece;
  return without(showsTable(piece) ? piece : withoutTable(piece), ["table_bytes"]);
}

/**
 * Work on a table has its columns' names and its edited rows, so it goes only where the table does.
 * @param {WorkItem[]} pieces @param {Table[]} ticked
 */
export function handedIn(pieces, ticked) {
  return pieces.map(carried).filter((piece) => {
    const table = tableIn(piece);
    return !table || ticked.some((each) => isSameTable(each, table));
  });
}

/** Each table once, with the pieces that hold it. @param {WorkItem[]} pieces */
export function tablesIn(pieces) {
  /** @type {(Table & {pieces: WorkItem[]})[]} */ const tables = [];
  for (const piece of pieces) {
    const table = tableIn(piece);
    const known = tables.find((each) => isSameTable(each, table));
    if (known) known.pieces.push(piece);
    else if (table) tables.push({ ...table, pieces: [piece] });
  }
  return tables;
}
