/** The files that a cell's code can open: its page's or its link's, and the reader's own. */
import { forgetFile, keepFile, keptFiles } from "../storage/attachments.js";
import { button, download, make, sizeInWords } from "../dom.js";
import { FILE_LIMIT, withinLimit } from "./limits.js";

export class Files {
  element = make("ul", { class: "files", "aria-label": "Files" });
  #picker = make("input", { type: "file", multiple: "" });
  #say;
  #key = "";
  /** @type {Map<string, File | URL>} By name. An address is fetched when it is first needed. */
  #given = new Map();
  /** @type {Map<string, File>} One of these hides a given file of the same name. */
  #attached = new Map();
  /** @type {Promise<unknown>} Changes take turns, and a run waits for them. */
  #settled = Promise.resolve();

  /** @param {(...message: (Node | string)[]) => void} say */
  constructor(say) {
    this.#say = say;
    this.#picker.hidden = true;
    this.#picker.addEventListener("change", () => {
      this.attach([...(this.#picker.files ?? [])]);
      this.#picker.value = ""; // so that the same file can be picked again
    });
  }

  /**
   * @param {string} key Where the reader's own are kept.
   * @param {(File | URL)[]} given
   */
  open(key, given) {
    this.#change(async () => {
      this.#key = key;
      this.#given = new Map(given.map((file) => [nameOf(file), file]));
      this.#attached.clear();
      this.#draw();
      const kept = await keptFiles(key).catch(() => []);
      for (const file of kept) this.#attached.set(file.name, file);
    });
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
    const files = await Promise.all([...this.#byName().keys()].map((name) => this.#get(name)));
    if (!withinLimit(files)) throw new Error(FILE_LIMIT);
    return files;
  }

  #byName() {
    return new Map([...this.#given, ...this.#attached]);
  }

  /** @param {string} name */
  async #get(name) {
    const source = /** @type {File | URL} */ (this.#byName().get(name));
    if (source instanceof File) return source;
    const file = await fetchFile(source);
    if (this.#given.get(name) === source) this.#given.set(name, file);
    return file;
  }

  /** @param {() => Promise<unknown>} change */
  #change(change) {
    this.#settled = this.#settled.then(change).then(() => this.#draw());
  }

  /** @param {File} picked */
  async #attach(picked) {
    const name = picked.name.normalize(); // macOS spells é otherwise than a keyboard does
    const files = [...this.#byName().set(name, picked).values()];
    if (!withinLimit(files.map((file) => (file instanceof File ? file : { size: 0 })))) {
      return this.#say(`${name} (${sizeInWords(picked.size)}) was not attached. ${FILE_LIMIT}`);
    }
    // A copy, because a picked file can no longer be read once it has changed on the disk.
    const bytes = await picked.arrayBuffer().catch(() => null);
    if (!bytes) return this.#say(`${name} could not be read. Is it a folder?`);
    const file = new File([bytes], name);
    this.#attached.set(name, file);
    const caveat = await keepFile(this.#key, file).then(
      () => "It stays in this browser.",
      () => "It cannot be saved here, so attach it again after a reload.",
    );
    const call = make("code", {}, `read_table(${JSON.stringify(name)})`);
    this.#say(call, " or ", make("code", {}, "open"), ` now finds it. ${caveat}`);
  }

  /** @param {File} file */
  #remove(file) {
    this.#change(async () => {
      this.#attached.delete(file.name);
      await forgetFile(this.#key, file.name).catch(() => {}); // It was never stored.
      const undo = button("Undo", () => this.attach([file]));
      this.#say(`${file.name} is removed. `, undo);
      undo.focus();
    });
  }

  #draw() {
    const items = [...this.#byName().keys()].map((name) => {
      const save = () => this.#get(name).then(download, (error) => this.#say(error.message));
      const item = make("li", {}, button(name, save, { title: "Save a copy" }));
      const own = this.#attached.get(name);
      if (own)
        item.append(button("×", () => this.#remove(own), { "aria-label": `Remove ${name}` }));
      return item;
    });
    this.element.replaceChildren(...items, make("li", { hidden: "" }, this.#picker));
    this.element.hidden = !items.length;
  }
}

/**
 * The addresses in an element's `files` attribute, which commas separate.
 * @param {Element} cell
 */
export function suppliedFiles(cell) {
  const paths = (cell.getAttribute("files") ?? "").split(",").map((path) => path.trim());
  return paths.filter(Boolean).map((path) => new URL(path, document.baseURI));
}

/** @param {File | URL} file */
function nameOf(file) {
  if (file instanceof File) return file.name;
  const last = file.pathname.slice(file.pathname.lastIndexOf("/") + 1);
  return decodeURIComponent(last.replace(/%(?![\da-f]{2})/gi, "%25")).normalize();
}

/** @param {URL} address */
async function fetchFile(address) {
  /** @type {(cause: string) => never} */
  const fail = (cause) => {
    throw new Error(`The file ${nameOf(address)} could not be loaded. ${cause}`);
  };
  const unreachable = () => fail("There is no connection, or its host does not allow it (CORS).");
  const response = await fetch(address).catch(unreachable);
  if (!response.ok) fail(`The server answered ${response.status}.`);
  if (!withinLimit([{ size: Number(response.headers.get("content-length")) }])) {
    void response.body?.cancel();
    fail(FILE_LIMIT);
  }
  return new File([await response.blob().catch(unreachable)], nameOf(address));
}
