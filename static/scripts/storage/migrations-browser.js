// Migrates what the releases 077b5b8 and be7f8a1 left in localStorage and in their databases.

import { openDB } from "idb";
import { toBase64 } from "../packing.js";
import { pageAt } from "./identity.js";
import { isOfSite } from "./pages.js";
import { split } from "./pieces.js";
import { newRecord } from "./records.js";
import { recordsOf } from "./migrations-file.js";

/** @import {WaitingWork} from "./store.js" */
/** @import {OldPiece} from "./migrations-file.js" */
/** @typedef {{key: any, value: any, erase: () => unknown}} Found */

const OLD_KEY = /^boundarylab(?::(figure)|\.(mark|outline|student|cell)\.v([12])):(.*)$/s;

/**
 * Another copy of the site may still run an old release, so its work is left alone.
 * @param {string} root this site's path @param {string} here this page's
 * @returns {Promise<WaitingWork[]>}
 */
export async function oldWork(root, here) {
  const [files, playground, slides] = await Promise.all([
    inDatabase("boundarylab.cell", "files"),
    inDatabase(`boundarylab ${root}`, "playground"),
    inDatabase(`boundarylab.slides ${root}`, "sequences"),
  ]);
  const stored = Object.entries(localStorage).map(([key, value]) => {
    return { key, value, erase: () => localStorage.removeItem(key) };
  });
  const isOwn = (/** @type {string} */ page) => page === here || isOfSite(root, page);
  const decks = slides.map(({ key, value, erase }) => {
    const address = { kind: "slides", page: `${root}teach`, id: key };
    return { records: [newRecord(address, { slides: value.slides })], erase };
  });
  return [...ofPages(stored, files, isOwn), ...ofPlayground(playground, root), ...decks];
}

/** @param {Found[]} stored @param {Found[]} files @param {(page: string) => boolean} isOwn */
function ofPages(stored, files, isOwn) {
  // A file could be attached to a cell that had no saved code.
  const bare = new Set(
    files.map(({ key }) => key[0]).filter((key) => !stored.some((each) => each.key === key)),
  );
  const entries = [...stored, ...[...bare].map((key) => ({ key, value: "{}", erase() {} }))]
    .flatMap(readable)
    .filter(({ page }) => isOwn(page));
  const filesOf = (/** @type {string[]} */ keys) =>
    files.filter(({ key }) => keys.includes(key[0]));
  const superseded = new Set(entries.flatMap(({ value }) => [value.from, value.filesKey]));
  const pieces = entries.flatMap(({ key, ...piece }) => {
    if (piece.shelf !== "cell") return ["mark", "step"].includes(piece.shelf) ? [piece] : [];
    // An entry that another carried on may have been used again since, unless it is of version 1.
    if (superseded.has(key))
      return key.startsWith("boundarylab.cell.v1:") ? [] : [{ ...piece, moved: true }];
    const attached = filesOf([piece.value.filesKey ?? key]).map(({ value: { name, bytes } }) => {
      return { name, base64: toBase64(bytes) };
    });
    return [{ ...piece, value: { ...piece.value, files: attached } }];
  });
  const names = entries.filter(({ shelf }) => shelf === "student");
  const records = [
    ...recordsOf(pieces),
    ...names.map(({ page, value }) =>
      newRecord({ kind: "student", page, id: "" }, { name: value }, 0),
    ),
  ];
  const used = [...entries, ...filesOf(entries.map(({ key }) => key))];
  return used.length
    ? [{ records, erase: () => Promise.all(used.map(({ erase }) => erase())) }]
    : [];
}

/** Nothing, if it is not ours or another script has damaged it. @param {Found} found */
function readable(found) {
  try {
    const entry = readEntry(found);
    if (!["student", "outline"].includes(entry.shelf)) recordsOf([entry]);
    return [entry];
  } catch {
    return [];
  }
}

/** @param {Found} found @returns {Found & OldPiece} */
function readEntry(found) {
  const [, step, shelf = "step", version, rest] = /** @type {string[]} */ (OLD_KEY.exec(found.key));
  const blank = { code: "", starter: "", earlier: [], files: [] };
  if (shelf === "cell" && version === "1") {
    const [path, kind, name, rank] = JSON.parse(rest);
    const value = { ...blank, code: found.value, starter: kind === "id" ? undefined : name };
    const id = JSON.stringify({ kind, name, rank });
    return { ...found, shelf, page: pageAt(path), id, time: 0, value };
  }
  const value = JSON.parse(found.value);
  const entry = { ...found, shelf, id: rest, time: value.time ?? 0, value };
  if (shelf === "student") return { ...entry, page: `${rest}work` };
  if (shelf === "cell")
    return { ...entry, page: JSON.parse(rest).page, value: { ...blank, ...value } };
  const [page, ...id] = rest.split("#");
  return { ...entry, page, id: id.join("#"), value: step ? value.settings : value };
}

/** @param {Found[]} found @param {string} root */
function ofPlayground(found, root) {
  return found
    .filter(({ key }) => key[0] === "work")
    .map(({ value: { id, time, changed, settings } }) => {
      const parts = found.filter(({ key }) => key[1] === id);
      const large = parts.flatMap(({ key, value }) =>
        key[0] !== "work" && value ? [[key[0], value]] : [],
      );
      const value = { ...settings, ...Object.fromEntries(large), changed };
      const [record] = recordsOf([
        { shelf: "playground", page: `${root}playground`, id, time, value },
      ]);
      return {
        records: split(record),
        erase: () => Promise.all(parts.map(({ erase }) => erase())),
      };
    });
}

/**
 * The database is emptied, and not deleted: a tab of the old release would block that.
 * @param {string} name @param {string} store @returns {Promise<Found[]>}
 */
async function inDatabase(name, store) {
  // Merely trying a name takes up room. Firefox before 126 has no other way to find out.
  if ((await indexedDB.databases?.())?.every((each) => each.name !== name)) return [];
  const database = await openDB(name, undefined, {
    upgrade(_, __, ___, creation) {
      creation.done.catch(() => {});
      creation.abort(); // It did not exist.
    },
  }).catch(() => null);
  if (!database) return [];
  const { store: old } = database.transaction(store);
  const [keys, values] = await Promise.all([old.getAllKeys(), old.getAll()]);
  return keys.map((key, index) => ({
    key,
    value: values[index],
    erase: () => database.delete(store, key),
  }));
}
