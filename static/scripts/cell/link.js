/** Code and files in an address's fragment. docs/formats.md describes the format. */
import { pack, unpack } from "../packing.js";
import { FILE_LIMIT, isFileName, MAX_FILE_BYTES, MAX_FILES } from "./limits.js";

/** @typedef {{code: string, files: File[]}} Link */

const VERSIONS = ["1", "2"];
const MAX_CODE_BYTES = 1_000_000;
const DAMAGED = "This link is damaged, so its code is not shown. Was all of it copied?";

/** @param {Link} link */
export async function fragmentFor({ code, files }) {
  const fields = new URLSearchParams({ v: files.length ? "2" : "1" });
  for (const file of files) {
    fields.append("name", file.name);
    fields.append("file", await pack(file));
  }
  fields.append("code", await pack(new Blob([code])));
  return fields.toString();
}

/**
 * What a fragment says about the cell. It may also hold other things, such as a theme.
 * @param {string} fragment
 */
export function fieldsOf(fragment) {
  const fields = new URLSearchParams(fragment.replace(/^#/, ""));
  const [version, code] = [fields.get("v"), fields.get("code")];
  const all = (/** @type {string} */ name) => (version === "2" ? fields.getAll(name) : []);
  return { version, code, names: all("name"), contents: all("file") };
}

/**
 * Null if the fragment has no link. An error's message is for the reader.
 * @param {string} fragment
 * @returns {Promise<Link | null>}
 */
export async function linkIn(fragment) {
  const { version, code, names, contents } = fieldsOf(fragment);
  if (version === null && code === null) return null;
  if (Number(version) > VERSIONS.length) {
    throw new Error("This link was made by a newer version of Boundary Lab.");
  }
  const paired = names.length === contents.length && names.every(isFileName);
  if (!VERSIONS.includes(version ?? "") || !code || !paired) throw new Error(DAMAGED);
  const text = await unpacked(code, MAX_CODE_BYTES);
  if (!text) throw new Error("This link holds more than 1 MB of code, which is the limit.");
  const files = [];
  let room = MAX_FILE_BYTES;
  for (const [index, name] of names.entries()) {
    const content = index < MAX_FILES && (await unpacked(contents[index], room));
    if (!content) throw new Error(`This link holds too much. ${FILE_LIMIT}`);
    room -= content.size;
    files.push(new File([content], name));
  }
  return { code: await text.text(), files };
}

/** @param {string} packed @param {number} limit */
const unpacked = (packed, limit) =>
  unpack(packed, limit).catch((error) => {
    throw new Error(DAMAGED, { cause: error });
  });
