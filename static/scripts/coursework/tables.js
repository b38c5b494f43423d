// The reader's own tables, which the playground's settings hold, and what a file may carry of them.
// A lesson's step may remember the playground's settings too.

/** @import {WorkRecord} from "../storage/records.js" */
/** @typedef {{name: string, text: string}} Table */

/** The table, and how it is read, which names its sheet, its columns and some of its values. */
const OF_THE_TABLE = [
  ...["table", "table_bytes", "table_name"],
  ...["header", "footer", "separator", "decimal", "encoding", "missing", "sheet", "types"],
];

/** @param {Record<string, any>} object @param {string[]} names */
const without = (object, names) =>
  Object.fromEntries(Object.entries(object).filter(([name]) => !names.includes(name)));
/** @param {WorkRecord} record @param {object} settings @returns {WorkRecord} */
const withSettings = (record, settings) => ({
  ...record,
  value: { ...record.value, settings },
  earlier: [],
});

/** @param {WorkRecord} record @returns {Table | undefined} */
export function tableIn({ value }) {
  const { table: text, table_name: name = "Your table" } = value.settings ?? {};
  return text ? { name, text } : undefined;
}

/** Two files may have one name. @param {Table} one @param {Table | undefined} other */
export const isSameTable = (one, other) => one.name === other?.name && one.text === other.text;
/** @param {Table} table @param {Table[]} tables */
export const isAmong = (table, tables) => tables.some((each) => isSameTable(each, table));

/** As against other data, with the table only waiting in the menu. @param {WorkRecord} record */
export const showsTable = ({ value }) => (value.settings?.dataset ?? "file") === "file";

/**
 * What is left without the table and the work on it, which has its columns' names and edited rows.
 * If the table is on show, that is only any points that were set aside on other data.
 * @param {WorkRecord} record
 */
export function withoutTable(record) {
  const { settings } = record.value;
  const { version, drawing = [], set_aside } = settings;
  const aside = without(set_aside ?? {}, ["file"]);
  if (!showsTable(record)) {
    return withSettings(record, {
      ...without(settings, OF_THE_TABLE),
      ...(set_aside && { set_aside: aside }),
    });
  }
  const setUps = drawing.length ? { blank: {}, ...aside } : aside;
  if (drawing.length) setUps.blank = { ...setUps.blank, added: drawing };
  const dataset = Object.keys(setUps).find(
    (name) => setUps[name].added?.length || setUps[name].edits?.length,
  );
  if (!dataset) return undefined;
  const waiting = {
    set_aside: without(aside, [dataset]),
    drawing: dataset === "blank" ? [] : drawing,
  };
  return withSettings(record, { version, dataset, ...setUps[dataset], ...waiting });
}

/**
 * Never a table that is not on show, nor the original file, which has a workbook's other sheets.
 * @param {WorkRecord} record
 */
export function carried(record) {
  if (!showsTable(record)) return withoutTable(record);
  return withSettings(record, without(record.value.settings, ["table_bytes"]));
}

/** @param {WorkRecord[]} records @param {Table[]} ticked */
export function handedIn(records, ticked) {
  return records.flatMap((record) => {
    if (!record.value.settings) return record;
    const table = tableIn(record);
    const mayGo = !table || isAmong(table, ticked);
    return (mayGo ? carried(record) : withoutTable(record)) ?? [];
  });
}

/** Each table once, with the records that hold it. @param {WorkRecord[]} records */
export function tablesIn(records) {
  /** @type {(Table & {records: WorkRecord[]})[]} */ const tables = [];
  for (const record of records) {
    const table = tableIn(record);
    const known = tables.find((each) => isSameTable(each, table));
    if (known) known.records.push(record);
    else if (table) tables.push({ ...table, records: [record] });
  }
  return tables;
}
