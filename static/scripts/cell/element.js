/** <boundary-cell>: an editor, its buttons and its output. docs/cell.md is its manual. */
import cellCss from "../../styles/cell.css";
import controlsCss from "../../styles/controls.css";
import plotCss from "../../styles/plot.css";
import tokensCss from "../../styles/tokens.css";
import { keepKeysFromPage } from "../figure/shortcuts.js";
import { button, download, make } from "../dom.js";
import { currentPage } from "../navigation/page.js";
import { updateStored } from "../storage/identity.js";
import { store } from "../storage/site.js";
import { Editor } from "./editor.js";
import { Files, suppliedFiles } from "./files.js";
import { helpFor } from "./help.js";
import { Autosave } from "./autosave.js";
import { fieldsOf, linkIn } from "./link.js";
import { Output } from "./output.js";
import { placeOfLink, placesOf } from "./place.js";
import { Runs } from "./runs.js";
import * as session from "./session.js";
import { copied, share } from "./sharing.js";
import { readSource } from "./source.js";

const ASLEEP = "Python sleeps until the first Run.";
const KEYS = "Shift+Enter runs. Tab indents. Esc leaves the editor.";

const styles = new CSSStyleSheet();
styles.replaceSync(tokensCss + controlsCss + plotCss + cellCss);

/** @type {Promise<unknown>} Until then, an element may not have all of its text. */
const parsed = new Promise((resolve) => {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", resolve);
  else resolve(null);
});

export class BoundaryCell extends HTMLElement {
  #page = currentPage;
  #root = this.attachShadow({ mode: "open" });
  #editor = new Editor(this.#root, {
    run: () => this.#runs.start(),
    leave: () => this.#runButton.focus(),
    change: (typed) => this.#changed(typed),
  });
  #output = new Output();
  #runButton = button("Run", () => this.#runs.start(), { class: "primary run" });
  #stopButton = button("Stop", () => this.#runs.stop());
  #state = make("span", { class: "state", role: "status" });
  #autosave = new Autosave(this.#editor, this.#page.signal, (...message) => this.#say(...message));
  #files = new Files(
    (...message) => (this.#say(...message), this.#announce()),
    () => this.#autosave.note(),
    () => this.#runs.changed(),
  );
  #help = make("div");
  /** @type {import("./source.js").Source} */
  #source = { starter: "", check: "", hints: [], solution: "" };
  /** @type {Runs} */
  #runs = new Runs({
    element: this,
    editor: this.#editor,
    output: this.#output,
    files: this.#files,
    autosave: this.#autosave,
    source: () => this.#ready().then(() => this.#source),
    setStatus: (status, ...message) => this.#setStatus(status, ...message),
    announce: () => this.#announce(),
  });
  /** @type {Promise<void> | null} */
  #opened = null;

  connectedCallback() {
    this.#opened ??= parsed.then(() => this.#build());
    addEventListener("hashchange", this.#follow);
    store.addEventListener("change", this.#onStored);
    store.addEventListener("deleted", this.#onDeleted);
    this.#autosave.record?.follow(this.#page.signal);
    if (this.hasAttribute("status")) this.#files.follow(); // It may have missed a change.
    this.#runs.connect(true);
  }

  disconnectedCallback() {
    removeEventListener("hashchange", this.#follow);
    store.removeEventListener("change", this.#onStored);
    store.removeEventListener("deleted", this.#onDeleted);
    this.#autosave.record?.unfollow();
    this.#runs.stop();
    this.#runs.connect(false);
  }

  /** The same shape as a widget's: the code, and the text of its last output. */
  async get() {
    await this.#ready();
    return this.#snapshot();
  }

  /**
   * Put code in the editor. It is not run, and not saved over the learner's edits.
   * @param {{code?: string}} settings
   */
  async set(settings) {
    const unknown = Object.keys(settings).find((name) => name !== "code");
    if (unknown) throw new Error(`A cell has no setting "${unknown}". It has: code.`);
    if (!("code" in settings)) return;
    if (typeof settings.code !== "string") throw new Error("code must be text.");
    await this.#ready();
    this.#editor.replace(settings.code, { undoable: true });
  }

  /** The code and the files that it can read, with those of the cells that it follows. */
  async share() {
    await this.#ready();
    const { code, files } = await this.#runs.standalone();
    return { code, files: await files };
  }

  /** A file of every cell on the page: an .ipynb, or a .zip if other files go with it. */
  async notebook() {
    await this.#ready();
    return this.#runs.notebook();
  }

  #ready() {
    if (!this.#opened) throw new Error("Add the cell to the page first.");
    return this.#opened;
  }

  async #build() {
    this.#page.signal.addEventListener(
      "abort",
      () => (this.#output.clear(), this.#editor.destroy()),
    );
    keepKeysFromPage(this.#root);
    this.#files.takeDrops(this);
    await this.#open();
    const tools = make(
      "span",
      { class: "tools" },
      button("Attach", () => this.#files.pick(), { title: "Give the code a file to read" }),
      button("Reset", () => this.#reset(), {
        title: "Back to the starting code and a clean Python",
      }),
      button("Copy", () => this.#copy(), { title: "Copy the code" }),
      button("Share", () => this.#share(), { title: "Copy a link that holds this code" }),
    );
    this.#root.adoptedStyleSheets = [...this.#root.adoptedStyleSheets, styles];
    this.#root.append(
      make(
        "div",
        { class: "root", role: "group", "aria-label": "Code cell" },
        this.#runs.heading,
        this.#autosave.notice,
        make("div", { class: "code" }, this.#editor.element, make("p", { id: "keys" }, KEYS)),
        make("div", { class: "bar" }, this.#runButton, this.#stopButton, this.#state, tools),
        this.#files.element,
        this.#autosave.warning,
        this.#runs.caveat,
        this.#output.element,
        make("div", { class: "help" }, this.#autosave.earlier, this.#help),
      ),
    );
    this.#setStatus("asleep", ASLEEP);
  }

  /** Take the code from the link or else the element, and then any edits that were made to it. */
  async #open() {
    let [link, problem] = /** @type {[import("./link.js").Link | null, string]} */ ([null, ""]);
    try {
      if (this.hasAttribute("address")) link = await linkIn(location.hash);
    } catch (error) {
      problem = /** @type {Error} */ (error).message;
    }
    this.#source = link
      ? { starter: link.code, check: "", hints: [], solution: "" }
      : readSource(this);
    const root = /** @type {ParentNode} */ (this.getRootNode());
    const cells = [...new Set([...root.querySelectorAll(this.localName), this])];
    const places = link ? [placeOfLink(this, link)] : placesOf(cells, this.#page.address);
    const own = places[link ? 0 : cells.indexOf(this)];
    await updateStored(store, places).catch(() => {}); // The first edit says what is wrong.
    await this.#autosave.open(own, { starter: this.#source.starter, linked: !!link, problem });
    this.#files.open(own, link?.files ?? suppliedFiles(this));
    this.#help.replaceChildren(
      ...helpFor(
        this.#source,
        (code) => this.#autosave.swap(code, "The solution is in the editor."),
        () => this.#autosave.noteSolutionShown(),
      ),
    );
  }

  #follow = (/** @type {HashChangeEvent} */ { oldURL, newURL }) => {
    const [before, now] = [oldURL, newURL].map((at) => JSON.stringify(fieldsOf(new URL(at).hash)));
    if (!this.hasAttribute("address") || before === now) return;
    this.#opened = this.#ready().then(() => {
      this.#wipe();
      return this.#open();
    });
  };

  #onStored = (/** @type {any} */ { detail }) => this.#files.follow(detail);

  #onDeleted = async () => {
    this.#wipe();
    await this.#ready();
    this.#autosave.show(true);
    this.#say("");
    this.#files.reread({ withUnsaved: false });
  };

  /** @param {boolean} typed */
  #changed(typed) {
    this.#runs.changed();
    if (typed) {
      this.#autosave.save();
      const resting = this.getAttribute("status") === "asleep" ? ASLEEP : "";
      if (!this.#runs.isBusy && this.#state.textContent !== resting) this.#say(resting);
    }
    if (this.hasAttribute("status")) this.#announce();
  }

  #announce() {
    this.dispatchEvent(new CustomEvent("change", { bubbles: true, detail: this.#snapshot() }));
  }

  #snapshot() {
    return { settings: { code: this.#editor.code }, results: { output: this.#output.text } };
  }

  /** Leave nothing of earlier runs, on the page or in Python. */
  #wipe() {
    this.#output.clear(); // first, so that a run which is stopped has none to save
    this.#runs.stop();
    session.clean();
    this.#output.clear();
    this.#runs.forget();
    this.#editor.markFailing(0);
  }

  #reset() {
    this.#wipe();
    this.#autosave.saveOutput("", []);
    this.#autosave.swap(this.#source.starter, "Back at the start.");
  }

  async #copy() {
    if (await copied(this.#editor.code)) return this.#say("Code copied.");
    this.#editor.selectAll();
    this.#say("The code is selected. Copy it from there.");
  }

  async #share() {
    const save = () => this.notebook().then(download, ({ message }) => this.#say(message));
    const said = await share(this.#runs.standalone());
    this.#say(...said, " ", button("Save the page as a notebook", save));
  }

  /**
   * @param {"asleep" | "running" | "idle"} status
   * @param {...(Node | string)} message
   */
  #setStatus(status, ...message) {
    const running = status === "running";
    // Unlike `disabled`, this lets a button keep the keyboard's focus.
    this.#runButton.ariaDisabled = String(running);
    this.#stopButton.ariaDisabled = String(!running);
    this.#say(...message);
    if (this.getAttribute("status") !== status) this.setAttribute("status", status);
  }

  /** @param {...(Node | string)} message */
  #say(...message) {
    this.#state.replaceChildren(...message);
  }
}
