/** How much a cell takes in files, and gives back. app/cell/link.py has the same numbers. */

export const MAX_FILES = 20;
export const MAX_FILE_BYTES = 30_000_000;
export const FILE_LIMIT = `A cell takes ${MAX_FILES} files, and ${MAX_FILE_BYTES / 1e6} MB in all.`;
/** What is kept of a run's output, in characters: of text, and of text and plots together. */
export const [MAX_KEPT_TEXT, MAX_KEPT_OUTPUT] = [10_000, 2_000_000];

/** @param {{size: number}[]} files */
export const withinLimit = (files) =>
  files.length <= MAX_FILES && files.reduce((sum, { size }) => sum + size, 0) <= MAX_FILE_BYTES;

/** A name, or a path that stays within the cell's folder. @param {string} name */
export const isFileName = (name) => name.split("/").every((part) => !/^\.{0,2}$|\0/.test(part));
