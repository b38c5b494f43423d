/** How much a cell takes and gives back. app/cell/link.py has the same numbers for files. */

export const MAX_FILES = 20;
export const MAX_FILE_BYTES = 30_000_000;
export const FILE_LIMIT = `A cell takes ${MAX_FILES} files, and ${MAX_FILE_BYTES / 1e6} MB in all.`;
/** What is kept of a run's output, in characters: of text, and of text and plots together. */
export const [MAX_KEPT_TEXT, MAX_KEPT_OUTPUT] = [10_000, 2_000_000];
const MAX_MEMORY = 512 * 2 ** 20;
const WASM_PAGE = 2 ** 16;

/** @param {{size: number}[]} files */
export const withinLimit = (files) =>
  files.length <= MAX_FILES && files.reduce((sum, { size }) => sum + size, 0) <= MAX_FILE_BYTES;

/** A name, or a path that stays within the cell's folder. @param {string} name */
export const isFileName = (name) => name.split("/").every((part) => !/^\.{0,2}$|\0/.test(part));

/** Make runaway allocation a MemoryError, well before it could cost a phone the whole tab. */
export function capMemory(onFull = () => {}) {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
    if (this.buffer.byteLength + pages * WASM_PAGE <= MAX_MEMORY) return grow.call(this, pages);
    onFull();
    throw new RangeError("The cell's memory is full.");
  };
}
