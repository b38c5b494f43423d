/** The files that a cell's code can open: its page's or its link's, and the reader's own. */
import { button, download, make, sizeInWords } from "../dom.js";
import { fromBase64, toBase64 } from "../packing.js";
import { keyOf, newRecord } from "../storage/records.js";
import { store } from "../storage/site.js";
import { FILE_LIMIT, isFileName, withinLimit } from "./limits.js";

/** @typedef {{name: string, address: URL}} Supplied A file that the page names. */

/** Cells that name the same file share one copy. @type {Map<string, Promise<File>>} */
const fetched = new Map();

export class Files {
  element = make("ul", { class: "files", "aria-label": "Files" });
  #picker = make("input", { type: "file", multiple: "", hidden: "" });
  #say;
  #onAttach;
  #onChange;
  #drawn = "";
  #address = { kind: "file", page: "", id: "" };
  /** @type {Map<string, File>} Those of the reader's own that storage would not take. */
  #unsaved = new Map();
  /** @type {Map<string, File | Supplied>} By name. An address is fetched when it is first needed. */
  #given = new Map();
  /** @type {Map<string, File>} One of these hides a given file of the same name. */
  #attached = new Map();
  /** @type {Promise<unknown>} Changes take turns, and a run waits for them. */
  #settled = Promise.resolve();

  /** @param {(...message: (Node | string)[]) => void} say @param {() => unknown} onAttach @param {() => unknown} onChange */
  constructor(say, onAttach, onChange) {
    this.#onChange = onChange;
    this.#say = say;
    this.#onAttach = onAttach;
    this.#picker.addEventListener("change", () => {
      this.attach([...(this.#picker.files ?? [])]);
      this.#picker.value = ""; // so that the same file can be picked again
    });
  }

  /** @param {{page: string, id: string}} cell @param {(File | Supplied)[]} given */
  open({ page, id }, given) {
    this.#change(async () => {
      this.#address = { kind: "file", page, id };
      this.#given = byName(given);
    });
    this.reread({ withUnsaved: false });
  }

  /** @param {string[]} [keys] of the records that have changed, if they are known */
  follow(keys) {
    const start = JSON.stringify(keyOf(this.#address).slice(0, 3)).slice(0, -1);
    if (keys?.some((key) => key.startsWith(start)) ?? true) this.reread({ withUnsaved: true });
  }

  /** @param {{withUnsaved: boolean}} how */
  reread({ withUnsaved }) {
    this.#change(async () => {
      if (!withUnsaved) this.#unsaved.clear();
      const stored = await store.read([keyOf(this.#address).slice(0, 3)]).catch(() => []);
      const files = stored.map(
        ({ name = "", value, time }) =>
          new File([fromBase64(value.base64)], name, { lastModified: time }),
      );
      this.#attached = byName([...files, ...this.#unsaved.values()]);
    });
  }

  /** The reader's own, each with the time when it was attached. */
  get attached() {
    return [...this.#attached].map(([name, file]) => ({ name, time: file.lastModified }));
  }

  /** It changes whenever the files do. */
  get stamp() {
    const own = this.attached.map(({ name, time }) => `${name} ${time}`);
    return [...this.#given.keys(), ...own.sort()];
  }

  pick() {
    this.#picker.click();
  }

  /** @param {HTMLElement} target */
  takeDrops(target) {
    target.addEventListener("dragover", (event) => {
      if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
    });
    target.addEventListener("drop", (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.attach([...event.dataTransfer.files]);
    });
  }

  /** @param {File[]} files */
  attach(files) {
    for (const file of files) this.#change(() => this.#attach(file));
  }

  /** Rejects, with a message for the reader, if one cannot be had. */
  async all() {
    await this.#settled;
    const files = await Promise.all([...this.#listed().keys()].map((name) => this.#get(name)));
    if (!withinLimit(files)) throw new Error(FILE_LIMIT);
    // The reader's heart.csv hides the page's data/heart.csv too.
    return files.map((file) => {
      const own = this.#attached.get(baseName(file.name));
      return own && own !== file ? new File([own], file.name) : file;
    });
  }

  #listed() {
    return new Map([...this.#given, ...this.#attached]);
  }

  /** @param {string} name */
  async #get(name) {
    const source = /** @type {File | Supplied} */ (this.#listed().get(name));
    if (source instanceof File) return source;
    const key = `${source.address} ${name}`;
    const file = fetched.get(key) ?? fetchFile(source);
    fetched.set(key, file);
    file.catch(() => fetched.delete(key));
    return file;
  }

  /** @param {() => Promise<unknown>} change */
  #change(change) {
    this.#settled = this.#settled.then(change).then(() => (this.#draw(), this.#onChange()));
  }

  /** @param {File} picked */
  async #attach(picked) {
    const name = picked.name.normalize(); // macOS spells é otherwise than a keyboard does
    const files = [...this.#listed().set(name, picked).values()];
    if (!withinLimit(files.map((file) => (file instanceof File ? file : { size: 0 })))) {
      return this.#say(`${name} (${sizeInWords(picked.size)}) was not attached. ${FILE_LIMIT}`);
    }
    // A copy, because a picked file can no longer be read once it has changed on the disk.
    const bytes = await picked.arrayBuffer().catch(() => null);
    if (!bytes) return this.#say(`${name} could not be read. Is it a folder?`);
    const file = new File([bytes], name);
    this.#attached.set(name, file);
    const address = { ...this.#address, name };
    const record = newRecord(address, { base64: toBase64(bytes) }, file.lastModified);
    this.#onAttach();
    let caveat = "It stays in this browser.";
    this.#unsaved.delete(name);
    await store
      .write([keyOf(record)], () => [record])
      .catch(() => {
        this.#unsaved.set(name, file);
        caveat = "It cannot be saved here, so attach it again after a reload.";
      });
    const call = make("code", {}, `read_table(${JSON.stringify(name)})`);
    this.#say(call, " or ", make("code", {}, "open"), ` now finds it. ${caveat}`);
  }

  /** @param {string} name */
  #remove(name) {
    this.#change(async () => {
      const file = this.#attached.get(name);
      if (!file) return; // Its button was pressed twice.
      this.#attached.delete(name);
      this.#unsaved.delete(name);
      const key = keyOf({ ...this.#address, name });
      await store.write([key], () => []).catch(() => {}); // It was never stored.
      const undo = button("Undo", () => this.attach([file]));
      this.#say(`${name} is removed. `, undo);
      undo.focus();
    });
  }

  #draw() {
    const names = JSON.stringify([[...this.#given.keys()], [...this.#attached.keys()].sort()]);
    if (names === this.#drawn) return; // so that a button keeps the focus
    this.#drawn = names;
    const items = [...this.#listed().keys()].map((name) => {
      const save = () =>
        this.#get(name).then(
          (file) => download(new File([file], baseName(name))),
          (error) => this.#say(error.message),
        );
      const item = make("li", {}, button(name, save, { title: "Save a copy" }));
      if (this.#attached.has(name))
        item.append(button("×", () => this.#remove(name), { "aria-label": `Remove ${name}` }));
      return item;
    });
    this.element.replaceChildren(...items, make("li", { hidden: "" }, this.#picker));
    this.element.hidden = !items.length;
  }
}

/** The last of each name. @type {<Each extends {name: string}>(files: Each[]) => Map<string, Each>} */
export const byName = (files) => new Map(files.map((file) => [file.name, file]));

/**
 * The addresses in an element's `files` attribute, which commas separate. One that leads down
 * from the page keeps its folders.
 * @param {Element} cell
 * @returns {Supplied[]}
 */
export function suppliedFiles(cell) {
  const paths = (cell.getAttribute("files") ?? "").split(",").map((path) => path.trim());
  return paths.filter(Boolean).map((path) => {
    const address = new URL(path, document.baseURI);
    const typed = decoded(path.replace(/^\.\/|[?#].*/g, ""));
    const leadsDown = isFileName(typed) && !path.includes(":");
    return { address, name: leadsDown ? typed : baseName(decoded(address.pathname)) };
  });
}

/** @param {string} path */
const decoded = (path) => decodeURIComponent(path.replace(/%(?![\da-f]{2})/gi, "%25")).normalize();

/** @param {string} path */
export const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {Supplied} file */
async function fetchFile({ name, address }) {
  /** @type {(cause: string) => never} */
  const fail = (cause) => {
    throw new Error(`The file ${name} could not be loaded. ${cause}`);
  };
  const unreachable = () => fail("There is no connection, or its host does not allow it (CORS).");
  const response = await fetch(address).catch(unreachable);
  if (!response.ok) fail(`The server answered ${response.status}.`);
  if (!withinLimit([{ size: Number(response.headers.get("content-length")) }])) {
    void response.body?.cancel();
    fail(FILE_LIMIT);
  }
  return new File([await response.blob().catch(unreachable)], name);
}
