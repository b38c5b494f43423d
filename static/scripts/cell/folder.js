/** The folder of one workspace, as the worker sees it. */
import { FILE_LIMIT, withinLimit } from "./limits.js";

const HOME = "/home/pyodide";
/** A given file is dated this long ago, so that even an instant write shows as a change. */
const BACKDATING_MS = 2000;
let made = 0;

export class Folder {
  path = `${HOME}/${++made}`;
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
   * A file in a subfolder can also be opened by its name alone.
   * @param {{name: string, bytes: ArrayBuffer}[]} files
   * @param {Folder} [earlier] What code wrote there is here too.
   */
  beginRun(files, earlier) {
    for (const { name, bytes } of files) this.#write(name, new Uint8Array(bytes));
    for (const { name } of files) this.#copy(`${this.path}/${name}`, name.replace(/.*\//, ""));
    this.#given = this.#stamps();
    for (const { path } of earlier ? earlier.#changedSince(earlier.#given) : []) {
      this.#copy(`${earlier?.path}/${path}`, path);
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

  /** @param {string} name @param {Uint8Array} bytes */
  #write(name, bytes) {
    const [path, then] = [`${this.path}/${name}`, Date.now() - BACKDATING_MS];
    this.#fs.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    this.#fs.writeFile(path, bytes, { canOwn: true });
    this.#fs.utime(path, then, then);
  }

  /** Unless the name is taken. @param {string} from @param {string} name */
  #copy(from, name) {
    if (this.#fs.analyzePath(`${this.path}/${name}`).exists) return;
    this.#write(name, this.#fs.readFile(from));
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
