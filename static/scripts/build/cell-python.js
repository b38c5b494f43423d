// The Python that a cell has, under Node. `cell_python` in app/toolchain/python/under_node.py gives the
// part of a job that this reads.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { folderOf, writeFiles } from "../worker/folders.js";
import { ENVIRONMENT, Library } from "../worker/library.js";
import { archiveOf, needs } from "../worker/needs.js";
import { withQuickLinker } from "./linker.js";

const MAX_MEMORY = 512 * 2 ** 20; // as in cell/worker.js
/** They take seconds, which no one piece of code should be charged with. */
const IMPORTED_AHEAD = ["pandas", "sklearn"];

/** @param {{modules: string, archives: Record<string, string>}} job */
export async function startCellPython({ modules, archives }) {
  const require = createRequire(join(modules, "index.js"));
  /** @type {typeof import("fflate")} */ const { unzipSync } = require("fflate");
  /** @type {typeof import("pyodide")} */ const { loadPyodide } = require("pyodide");
  const patched = join(dirname(archives["empty.zip"]), "pyodide.asm.mjs");
  const published = readFileSync(join(modules, "pyodide", "pyodide.asm.mjs"), "utf8");
  writeFileSync(patched, withQuickLinker(published));
  const read = (/** @type {string} */ name) => new Uint8Array(readFileSync(archives[name])).buffer;

  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
    if (this.buffer.byteLength + pages * 2 ** 16 > MAX_MEMORY) throw new RangeError("It is full.");
    return grow.call(this, pages);
  };

  const library = new Library(unzipSync, { hasPackages: archiveOf("support") in archives });
  const python = await loadPyodide({
    stdLibURL: archives["empty.zip"],
    createPyodideModule: (await import(pathToFileURL(patched).href)).default,
    env: ENVIRONMENT,
    jsglobals: {},
    stdout() {},
    stderr() {},
    async fsInit(fs) {
      for (const name of ["base.bin", "boundarylab.bin", "app-cell.bin"]) {
        library.write(fs, await library.inflate(read(name)));
      }
    },
  });
  library.serve(python);
  await library.add("rest.zip", read("rest.zip"));
  const given = new Set(["rest.zip"]);

  /**
   * Give Python what a browser would fetch for this code. Call it before the code runs.
   * @param {string[]} codes
   * @param {Record<string, string>} files their paths, by the names that the code opens
   */
  async function supply(codes, files = {}) {
    const needed = await needsOnDisk(codes, files);
    const missing = new Set(needed.filter((name) => name in archives && !given.has(name)));
    for (const name of missing) await library.add(name, read(name));
    for (const name of missing) given.add(name);
    for (const name of IMPORTED_AHEAD) if (missing.has(archiveOf(name))) python.pyimport(name);
  }

  /** @param {string | number} key @param {Record<string, string>} files as for `supply` */
  function folderWith(key, files) {
    const all = Object.entries(files).map(([name, path]) => ({ name, bytes: readFileSync(path) }));
    writeFiles(python.FS, folderOf(key), all);
    return folderOf(key);
  }
  return { python, supply, folderWith };
}

/** @param {string[]} codes @param {Record<string, string>} files as for `supply` */
export function needsOnDisk(codes, files) {
  const given = Object.entries(files).map(([name, path]) => {
    return { name, text: async () => readFileSync(path, "utf8") };
  });
  return needs(codes, given);
}
