// The modules that one Python can import, from the site's archives. The build runs this under Node
// too, so it fetches nothing and imports no package.
//
// A .bin is unpacked whole. A .zip is spare: each of its files is unpacked when it is imported.

import { PACKAGES, packageOf } from "./needs.js";

/** @typedef {import("pyodide").PyodideAPI} Python */
/** @typedef {ArrayBuffer | Promise<ArrayBuffer>} Bytes */
/** @typedef {Record<string, Uint8Array>} Files */
/**
 * @typedef {object} Options
 * @property {boolean} [hasPackages] whether the site has the scientific packages
 * @property {(archive: string) => ArrayBuffer | undefined} [fetchSpare] for a Python that may
 *   block to fetch a .zip, at the moment when one of its modules is imported
 */

const FOLDER = "/lib/python3.14/site-packages";
export const ENVIRONMENT = {
  PYTHONPATH: FOLDER,
  PYTHONTZPATH: `${FOLDER}/pytz/zoneinfo`,
  MPLBACKEND: "agg", // Pyodide's own draws on a page
  MPLCONFIGDIR: "/tmp/matplotlib", // and not among a cell's files
};

export class Library {
  #unzip;
  #options;
  /** The file system holds these same bytes. @type {Map<string, Uint8Array>} by path */
  #unpacked = new Map();
  /** @type {Map<string, ArrayBuffer | undefined>} */ #spares = new Map();
  /** @type {(python: Python) => void} */ #started = () => {};
  /** @type {Promise<Python>} */ #python = new Promise((resolve) => (this.#started = resolve));

  /** @param {typeof import("fflate").unzipSync} unzip @param {Options} [options] */
  constructor(unzip, options = {}) {
    this.#unzip = unzip;
    this.#options = options;
  }

  /** Add an archive to a Python that is running, or soon will. @param {string} name @param {Bytes} bytes */
  async add(name, bytes) {
    if (name.endsWith(".zip")) return void this.#spares.set(name, await bytes);
    const [files, python] = await Promise.all([this.inflate(bytes), this.#python]);
    this.write(python.FS, files);
    python.pyimport("sys").path_importer_cache.clear(); // `invalidate_caches` imports a dozen modules
  }

  /** @param {Bytes} pack */
  async inflate(pack) {
    const zip = new Response(await pack).body?.pipeThrough(new DecompressionStream("deflate"));
    return this.#unzip(new Uint8Array(await new Response(zip).arrayBuffer()));
  }

  /** @param {any} fs Emscripten's @param {Files} files */
  write(fs, files) {
    const folders = new Set();
    for (const [name, content] of Object.entries(files)) {
      const path = `${FOLDER}/${name}`;
      // The first copy stays. NumPy's modules lack docstrings, and another numpy.ma would miss them.
      if (this.#unpacked.has(path)) continue;
      const folder = path.slice(0, path.lastIndexOf("/"));
      if (!folders.has(folder)) fs.mkdirTree(folder);
      folders.add(folder);
      fs.writeFile(path, content, { canOwn: true });
      this.#unpacked.set(path, content);
    }
  }

  /** Once Python has booted. @param {Python} python */
  serve(python) {
    /** @param {string} archive @param {string} path */
    const unpackSpare = (archive, path) => {
      const bytes = this.#spares.get(archive) ?? this.#options.fetchSpare?.(archive);
      if (!bytes) return false;
      this.#spares.set(archive, bytes);
      this.write(python.FS, this.#unzip(new Uint8Array(bytes), { filter: (f) => f.name === path }));
      return true;
    };
    python.pyimport("boundarylab.runtime.imports").install_finders(
      FOLDER,
      (/** @type {string} */ path) => this.#unpacked.get(path),
      unpackSpare,
      (/** @type {string} */ module) => this.#whyAbsent(module),
    );
    this.#started(python);
  }

  /** @param {string} module */
  #whyAbsent(module) {
    const key = packageOf(module);
    if (!key) return "";
    const title = PACKAGES[key].title || module;
    return this.#options.hasPackages
      ? `${title} is fetched only for code that imports it. Add the line: import ${module}`
      : `This site was built without ${title}, so code here cannot import it.`;
  }
}
