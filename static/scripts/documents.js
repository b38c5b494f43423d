// Files of ours that are JSON with a `format` and a `version`. docs/formats.md has each.

import { sizeInWords } from "./dom.js";
import { saveFile } from "./figure/saving.js";

/**
 * @typedef {object} Format
 * @property {string} format
 * @property {number} version
 * @property {string} called as in "This is not …"
 * @property {number} mostBytes
 * @property {(content: any) => boolean} isWhole
 * @property {Record<number, (content: any) => any>} [migrations] from each earlier version to this one
 */

export const isText = (/** @type {unknown} */ value) => typeof value === "string";
export const isRecord = (/** @type {unknown} */ value) =>
  typeof value === "object" && value !== null && !Array.isArray(value);
/** @param {unknown} value @param {(item: any) => boolean} holds */
export const isListOf = (value, holds) => Array.isArray(value) && value.every(holds);

/** @param {Format} kind @param {object} content */
export function written({ format, version, mostBytes }, content) {
  const file = new Blob([JSON.stringify({ format, version, ...content })]);
  if (file.size <= mostBytes) return file;
  throw new Error(`The file would be over the limit of ${sizeInWords(mostBytes)}.`);
}

/** @param {Format} kind @param {object} content @param {string} name */
export function saveDocument(kind, content, name) {
  saveFile(name, written(kind, content), "application/json");
}

/** An error's message is for the reader. @param {Blob} file @param {Format[]} kinds that it may be */
export async function readDocument(file, ...kinds) {
  const [{ called, mostBytes }] = kinds;
  if (file.size > mostBytes) throw new Error(`It is over the limit of ${sizeInWords(mostBytes)}.`);
  const text = await file.text().catch(() => {
    throw new Error("It could not be read.");
  });
  /** @type {any} */ let content;
  try {
    content = JSON.parse(text);
  } catch {
    if (kinds.some(({ format }) => text.includes(format))) {
      throw new Error("It is damaged: it may have been cut short.");
    }
    if (text.startsWith("PK") && /\.zip$/i.test(/** @type {File} */ (file).name)) {
      throw new Error("It is a zip archive. Unpack it first.");
    }
  }
  const { version, migrations, isWhole } =
    kinds.find(({ format }) => format === content?.format) ?? {};
  if (!version) throw new Error(text ? `It is not ${called}.` : "It is empty.");
  if (content.version > version) throw new Error("It is from a newer version of Boundary Lab.");
  try {
    const current = content.version === version ? content : migrations?.[content.version](content);
    if (isWhole?.(current)) return current;
  } catch {
    // A part is missing.
  }
  throw new Error("It is damaged: a part of it is missing or has been altered.");
}
