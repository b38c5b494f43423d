/** The folder of one workspace, as the worker sees it. */
import { copy, folderOf, writeFiles } from "../worker/folders.js";
import { FILE_LIMIT, withinLimit } from "./limits.js";

let made = 0;

export class Folder {
  path = folderOf(++made);
  #fs;
  /** @type {Map<string, string>} Each file's time and size when the run began. */
  #before = new Map();
  /** @type {Map<string, string>} The same, of those that it was given. */
  #given = new Map();

  /** @param {any} fs Emscripten's. */
  constructor(fs) {
    this.#fs = fs;
    fs.mkdirTree(this.path);
  }

  /**
   * @param {{name: string, bytes: ArrayBuffer}[]} files
   * @param {Folder} [earlier] What code wrote there is here too.
   */
  beginRun(files, earlier) {
    writeFiles(this.#fs, this.path, files);
    this.#given = this.#stamps();
    for (const { path } of earlier ? earlier.#changedSince(earlier.#given) : []) {
      copy(this.#fs, `${earlier?.path}/${path}`, `${this.path}/${path}`);
    }
    this.#before = this.#stamps();
  }

  /**
   * Send the files that the run wrote.
   * @param {(piece: {kind: string, text: string, bytes?: Uint8Array}) => void} send
   */
  endRun(send) {
    const written = this.#changedSince(this.#before);
    if (!withinLimit(written)) {
      return send({ kind: "note", text: `The code wrote more than can be saved. ${FILE_LIMIT}` });
    }
    for (const { path } of written) {
      send({ kind: "file", text: path, bytes: this.#fs.readFile(`${this.path}/${path}`) });
    }
  }

  remove(folder = this.path) {
    for (const name of this.#namesIn(folder)) {
      const path = `${folder}/${name}`;
      if (this.#fs.isDir(this.#fs.lstat(path).mode)) this.remove(path);
      else this.#fs.unlink(path);
    }
    this.#fs.rmdir(folder);
  }

  #stamps() {
    return new Map(this.#list().map(({ path, stamp }) => [path, stamp]));
  }

  /** @param {Map<string, string>} stamps */
  #changedSince(stamps) {
    return this.#list().filter(({ path, stamp }) => stamp !== stamps.get(path));
  }

  /** @param {string} folder @returns {string[]} */
  #namesIn(folder) {
    return this.#fs.readdir(folder).filter((/** @type {string} */ name) => !/^\.\.?$/.test(name));
  }

  /** @returns {{path: string, size: number, stamp: string}[]} */
  #list(folder = "") {
    return this.#namesIn(`${this.path}/${folder}`)
      .filter((name) => name !== "__pycache__")
      .flatMap((name) => {
        const path = folder + name;
        const { mode, size, mtime } = this.#fs.lstat(`${this.path}/${path}`);
        if (this.#fs.isDir(mode)) return this.#list(`${path}/`);
        return this.#fs.isFile(mode) ? [{ path, size, stamp: `${Number(mtime)} ${size}` }] : [];
      });
  }
}
