/** A page of cells as a Jupyter notebook: its prose, and the code that is in its editors now. */
import { fetchAsset } from "../assets.js";
import { zipSync } from "../zip.js";
import { markdownOf } from "./markdown.js";

/**
 * @typedef {object} Part A cell of the page.
 * @property {Element} element
 * @property {string} session
 * @property {string} code
 * @property {File[]} files
 * @property {boolean} mayFail
 */

/** app/site/wheel.py makes it. */
const LIBRARY = "package-boundarylab-";
const ASSIGNMENT = /^(?:(?:def|class) (\w+)| *for (.+?) in | *([\w ,]+?) [-+*/]?= )/gm;

/** @param {Part[]} parts in the page's order @returns {Promise<File>} An .ipynb, or a .zip of it and its files. */
export async function notebookOf(parts) {
  const name = decodeURIComponent(location.pathname).match(/([^/]+?)(\.\w+|\/)?$/)?.[1] ?? "cells";
  /** @type {Record<string, Uint8Array>} */
  const files = {};
  for (const file of parts.flatMap((part) => part.files)) {
    const [bytes, base] = [new Uint8Array(await file.arrayBuffer()), file.name.replace(/.*\//, "")];
    files[file.name] = bytes;
    const byNameAlone = (/** @type {Part} */ { code }) =>
      [`"${base}"`, `'${base}'`].some((quoted) => code.includes(quoted));
    if (parts.some(byNameAlone)) files[base] ??= bytes;
  }
  const cells = cellsOf(parts);
  if (parts.some(({ code }) => /^\s*(from|import) boundarylab\b/m.test(code))) {
    const asset = /** @type {string} */ (
      Object.keys(ASSETS).find((each) => each.startsWith(LIBRARY))
    );
    const wheel = asset.replace(/^package-(.*)\.bin$/, "$1.whl");
    files[wheel] = new Uint8Array(await fetchAsset(asset));
    const first = cells.findIndex((cell) => cell.cell_type === "code");
    cells.splice(first, 0, codeCell(installing(wheel)));
  }
  const notebook = {
    nbformat: 4,
    nbformat_minor: 5,
    metadata: { kernelspec: { name: "python3", display_name: "Python 3", language: "python" } },
    cells: cells.map((cell, index) => ({ id: `cell-${index + 1}`, ...cell })),
  };
  const text = `${JSON.stringify(notebook, null, 1)}\n`;
  if (!Object.keys(files).length) return new File([text], `${name}.ipynb`);
  files[`${name}.ipynb`] = new TextEncoder().encode(text);
  return new File([/** @type {BlobPart} */ (zipSync(files))], `${name}.zip`);
}

/** @param {Part[]} parts */
function cellsOf(parts) {
  /** @type {{cell_type: string, metadata: object, source: string}[]} */
  const cells = [];
  /** @type {Node[]} */
  const prose = [];
  const endProse = () => {
    const source = markdownOf(prose.splice(0));
    if (source) cells.push({ cell_type: "markdown", metadata: {}, source });
  };
  /** @param {Node} node */
  const visit = (node) => {
    const place = parts.findIndex(({ element }) => node.contains(element));
    if (place < 0) prose.push(node);
    else if (parts[place].element !== node) node.childNodes.forEach(visit);
    else {
      endProse();
      const { code, mayFail } = parts[place];
      cells.push(...toRunAgain(parts, place), codeCell(code, mayFail));
    }
  };
  const holders = [...document.querySelectorAll("main, article, [role=main]")];
  const holder = holders.findLast((each) => parts.every(({ element }) => each.contains(element)));
  const macros = document.querySelector("template[data-macros]")?.getAttribute("data-macros");
  if (macros) cells.push({ cell_type: "markdown", metadata: {}, source: `$${macros}$` });
  const root = parts[0].element.getRootNode();
  visit(holder ?? (root === document ? document.body : root));
  endProse();
  return cells;
}

/**
 * A notebook has one set of variables. If a cell from outside a session has reused one of its
 * names, the session's cells must run again before its next one.
 * @param {Part[]} parts @param {number} place
 */
function toRunAgain(parts, place) {
  const [{ session }, before] = [parts[place], parts.slice(0, place)];
  const own = before.filter((part) => session && part.session === session);
  const between = before.slice(before.findLastIndex((part) => own.includes(part)) + 1);
  const taken = new Set(between.flatMap(namesSetIn));
  if (!own.flatMap(namesSetIn).some((name) => taken.has(name))) return [];
  const note = "# Once more, since a cell in between has changed its variables.";
  return own.map(({ code, mayFail }) => codeCell(`${note}\n${code}`, mayFail));
}

/** @param {Part} part @returns {string[]} */
function namesSetIn({ code }) {
  const found = [...code.matchAll(ASSIGNMENT)];
  return found.flatMap((each) => each.slice(1).join(" ").match(/\w+/g) ?? []);
}

/** @param {string} source */
const codeCell = (source, mayFail = false) => ({
  cell_type: "code",
  metadata: mayFail ? { tags: ["raises-exception"] } : {},
  execution_count: null,
  outputs: [],
  source,
});

/** @param {string} wheel */
const installing = (wheel) => `# Boundary Lab's library came with this notebook.
try:
    import boundarylab
except ImportError:
    %pip install --quiet ${wheel}`;
