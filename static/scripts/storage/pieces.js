// A piece of work in the playground. Its table is a record of its own, since it seldom changes.

/** @import {WorkRecord} from "./records.js" */

export const TABLE_SETTINGS = ["table", "table_bytes"];

/** @param {WorkRecord} record @returns {WorkRecord[]} */
export function split(record) {
  if (record.kind !== "playground") return [record];
  const { table, table_bytes, ...settings } = record.value.settings;
  const small = { ...record, value: { ...record.value, settings } };
  return table ? [small, { ...record, kind: "table", value: { table, table_bytes } }] : [small];
}

/** With each table back among its piece's settings. @param {WorkRecord[]} records */
export function joined(records) {
  const tables = records.filter(({ kind }) => kind === "table");
  return records.flatMap((record) => {
    const table = tables.find(({ page, id }) => page === record.page && id === record.id);
    if (!table) return [record];
    const parts = Object.entries(table.value).filter(([, part]) => part);
    const settings = { ...record.value.settings, ...Object.fromEntries(parts) };
    return record === table ? [] : [{ ...record, value: { ...record.value, settings } }];
  });
}
