// The Python that a cell has, under Node, for app/toolchain/python/under_node.py. The first line of
// standard input is the job, and each line after it is a request, which a line of JSON answers.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";
import { capMemory } from "../cell/limits.js";
import { folderOf, writeFiles } from "../worker/folders.js";
import { ENVIRONMENT, Library } from "../worker/library.js";
import { archiveOf } from "../worker/needs.js";
import { withQuickLinker } from "./linker.js";
import { needsOnDisk } from "./needs-on-disk.js";

/** They take seconds, which no one piece of code should be charged with. */
const IMPORTED_AHEAD = ["pandas", "sklearn"];

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
/** @type {{modules: string, archives: Record<string, string>, script: string}} */
const { modules, archives, script } = JSON.parse((await lines.next()).value);
const require = createRequire(join(modules, "index.js"));
/** @type {typeof import("fflate")} */ const { unzipSync } = require("fflate");
/** @type {typeof import("pyodide")} */ const { loadPyodide } = require("pyodide");
const patched = join(dirname(archives["empty.zip"]), "pyodide.asm.mjs");
const published = readFileSync(join(modules, "pyodide", "pyodide.asm.mjs"), "utf8");
writeFileSync(patched, withQuickLinker(published));
const read = (/** @type {string} */ name) => new Uint8Array(readFileSync(archives[name])).buffer;

capMemory();
const library = new Library(unzipSync, { hasPackages: archiveOf("support") in archives });
const python = await loadPyodide({
  stdLibURL: archives["empty.zip"],
  createPyodideModule: (await import(pathToFileURL(patched).href)).default,
  env: ENVIRONMENT,
  jsglobals: {},
  stdin: () => null,
  stdout() {},
  stderr() {},
  async fsInit(fs) {
    for (const name of ["base.bin", "boundarylab.bin", "app-cell.bin"]) {
      library.write(fs, await library.inflate(read(name)));
    }
  },
});
library.serve(python);
const given = new Set();

/** @param {string[]} needed the archives that a browser would fetch */
async function supply(needed) {
  const missing = new Set(needed.filter((name) => name in archives && !given.has(name)));
  for (const name of missing) await library.add(name, read(name));
  for (const name of missing) given.add(name);
  for (const name of IMPORTED_AHEAD) if (missing.has(archiveOf(name))) python.pyimport(name);
}

await supply(["rest.zip", ...(await needsOnDisk([script], {}))]);
python.runPython(script);
const answer = python.globals.get("answer");
console.error = console.warn = () => {}; // Pyodide logs its own crash at length.

for await (const line of lines) {
  /** @type {{key: string, question: string[], codes: string[], files: Record<string, string>, seconds: number}} */
  const { key, question, codes, files, seconds } = JSON.parse(line);
  await supply(await needsOnDisk(codes, files));
  const all = Object.entries(files).map(([name, path]) => ({ name, bytes: readFileSync(path) }));
  writeFiles(python.FS, folderOf(key), all);
  const work = () => answer(folderOf(key), ...question);
  try {
    const text = runInNewContext("work()", { work }, { timeout: seconds * 1000 });
    console.log(JSON.stringify(["done", text]));
  } catch (/** @type {any} */ error) {
    const isLate = error?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    console.log(JSON.stringify([isLate ? "late" : "crashed", String(error?.message)]));
  }
}
process.exit(0);
