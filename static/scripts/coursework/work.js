// All of a reader's work on one site: listing it, adding a file's to it, and deleting it.

import { updateStored, upToDate, workDigest } from "../storage/identity.js";
import { isOfSite } from "../storage/pages.js";
import { joined, split } from "../storage/pieces.js";
import { contentOf, isBlank, keyOf, keyText, mergedAll, newRecord } from "../storage/records.js";
import { FILE_KINDS } from "./file.js";
import { lastOutput } from "./sheet.js";
import { carried, handedIn, tableIn, withoutTable } from "./tables.js";
import { markedAgain } from "./verdicts.js";

/** @import {Thing} from "../storage/identity.js" */
/** @import {WorkRecord} from "../storage/records.js" */

const KEYS = [...Object.keys(FILE_KINDS), "table", "student"].map((kind) => [kind]);

/** Something to hand in, or to lose. @param {WorkRecord} record */
export const isWork = (record) =>
  record.kind !== "feedback" &&
  (!isBlank(record) || record.earlier.length > 0 || "passed" in record.value);

export class MyWork {
  #store;
  #root;

  /** @param {import("../storage/store.js").Store} store @param {string} root the site's path */
  constructor(store, root) {
    this.#store = store;
    this.#root = root;
  }

  #isOwn = (/** @type {WorkRecord} */ { site, page }) =>
    site === this.#root || isOfSite(this.#root, page);

  /** With what storage would not take. @param {Thing[]} things as they are today */
  async list(things) {
    await updateStored(this.#store, things).catch(() => {}); // If there is no room, it is done below.
    const stored = await this.#store.read(KEYS).catch(() => []);
    const all = mergedAll([...stored, ...[...this.#store.unsaved.values()].flat()]).filter(
      this.#isOwn,
    );
    const student = all.find(({ kind }) => kind === "student")?.value.name ?? "";
    const records = upToDate(joined(all), things).filter((record) => {
      // What was only looked at is no work, unless it holds a table, as from a link.
      if (record.kind === "playground") return record.value.changed || tableIn(record);
      return Object.hasOwn(FILE_KINDS, record.kind) && !record.moved;
    });
    return { student: /** @type {string} */ (student), records: records.map(markedIfOutdated) };
  }

  /** @param {string} name */
  name(name) {
    const record = newRecord({ kind: "student", page: `${this.#root}work`, id: "" }, { name });
    return this.#store.write([keyOf(record)], () => [record]);
  }

  /** Gives those that were new here. @param {WorkRecord[]} records of a file @param {Thing[]} things */
  async add(records, things) {
    const { records: here } = await this.list(things);
    const fresh = missingFrom(
      here,
      upToDate(markedAgain(records, things), things).filter(({ moved }) => !moved),
    );
    const ids = new Set((await this.#store.read([["playground"]])).map(({ id }) => id));
    // Pieces in the playground are not merged: each stays as a piece of its own.
    const apart = fresh.map((each) =>
      each.kind === "playground" && ids.has(each.id)
        ? { ...each, id: `${Date.now()}-${Math.random()}` }
        : each,
    );
    await this.#store.merge(apart.flatMap(split));
    return fresh.filter(isWork);
  }

  /** Of each record that holds it, only what is on other data stays. @param {WorkRecord[]} records */
  deleteTable(records) {
    const keys = records.flatMap(split).map(keyOf);
    return this.#store.write(keys, (found) =>
      joined(found).flatMap((record) => withoutTable(record) ?? []),
    );
  }

  delete() {
    return this.#store.deleteWork(KEYS, this.#isOwn);
  }
}

/** A session's output is out of date once the work in a cell above has changed. @param {WorkRecord} record @param {number} _ @param {WorkRecord[]} all */
function markedIfOutdated(record, _, all) {
  if (record.kind !== "output" || !record.value.after) return record;
  const outdated = Object.entries(record.value.after).some(([id, digest]) => {
    const own = all.filter((each) => each.page === record.page && each.id === id);
    const edited = own.find((each) => each.kind === "code" && !isBlank(each))?.value.code ?? "";
    const files = own.filter(({ kind }) => kind === "file");
    return digest !== workDigest(edited, files);
  });
  return { ...record, value: { ...record.value, outdated } };
}

/** Those of `theirs` that would add something. @param {WorkRecord[]} here @param {WorkRecord[]} theirs */
export function missingFrom(here, theirs) {
  const settingsOf = (/** @type {WorkRecord=} */ piece) =>
    JSON.stringify(Object.entries({ ...piece?.value.settings, version: 0 }).sort());
  const pieces = here.filter(({ kind }) => kind === "playground");
  const known = new Set(
    pieces.flatMap((each) => [each, carried(each), withoutTable(each)].map(settingsOf)),
  );
  const byKey = new Map(here.map((record) => [keyText(record), record]));
  const stateOf = (/** @type {WorkRecord} */ { kind, value, earlier }) =>
    JSON.stringify([
      Object.entries(value).sort(),
      earlier.map((each) => contentOf(kind, each.value)).sort(),
    ]);
  return theirs.filter((record) => {
    if (record.kind === "playground") return !known.has(settingsOf(record));
    const own = byKey.get(keyText(record));
    return !own || stateOf(mergedAll([own, record])[0]) !== stateOf(own);
  });
}

/** Replaced files and settings stay behind, unseen as they are. @param {WorkRecord[]} records @param {import("./tables.js").Table[]} ticked */
export function forFile(records, ticked) {
  const isText = (/** @type {WorkRecord} */ { kind }) => ["answer", "code", "goal"].includes(kind);
  const isOldOutput = (/** @type {WorkRecord} */ record) =>
    record.kind === "output" &&
    record !==
      lastOutput(records.filter(({ page, id }) => page === record.page && id === record.id)).record;
  return handedIn(records, ticked)
    .filter((record) => !isOldOutput(record))
    .map((record) => (isText(record) ? record : { ...record, earlier: [] }));
}
