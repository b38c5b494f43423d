/** Saves what is in the editor, and tells the reader what there is to know about their work. */
import { button, download, make } from "../dom.js";
import { whyTemporary } from "../storage/failures.js";
import { digest } from "../storage/identity.js";
import { LiveRecord } from "../storage/live.js";
import { keyOf, newRecord } from "../storage/records.js";
import { store } from "../storage/site.js";
import { foldsOfEarlier } from "./help.js";

const LINKED = "This code came from a link. It runs only if you press Run.";
const LINK_EDITED = "This is the link's code with edits that were made in this browser.";
const OUTDATED = "This cell's starting code has changed since you wrote what is below.";
const SET_ASIDE = "Yours is kept under “Your earlier code”.";
const MOST_WANTED_KEPT = 5;

export class Autosave {
  /** Above the editor, about the code that it shows. */
  notice = make("p", { class: "notice", role: "alert", hidden: "" });
  /** Below it, so that the text does not move while it is typed. */
  warning = make("p", { class: "warning", role: "status", hidden: "" });
  earlier = make("div");
  #editor;
  #life;
  #say;
  /** @type {LiveRecord | undefined} */
  record;
  /** The saved code that the editor was last given, or gave. */
  #shown = "";
  #cell = { page: "", id: "" };
  #starter = "";
  #linked = false;
  #problem = "";
  /** @type {string[]} */
  #listed = [];

  /**
   * @param {import("./editor.js").Editor} editor
   * @param {AbortSignal} life its page's
   * @param {(...message: (Node | string)[]) => void} say
   */
  constructor(editor, life, say) {
    this.#editor = editor;
    this.#life = life;
    this.#say = say;
  }

  /**
   * Put the reader's answer in the editor, or else the starter.
   * @param {import("../storage/identity.js").Thing} cell
   * @param {{starter: string, linked: boolean, problem: string}} opening
   */
  async open(cell, { starter, linked, problem }) {
    this.record?.unfollow();
    const record = new LiveRecord(store, { ...cell, kind: "code" });
    await record.follow(this.#life);
    this.#cell = { page: cell.page, id: cell.id };
    [this.record, this.#starter, this.#linked, this.#problem] = [record, starter, linked, problem];
    record.addEventListener("change", () => {
      if (record !== this.record) return;
      // Code that the page has put in the editor stays there.
      this.show(this.#editor.code === this.#shown && this.#shown !== this.value.code);
      this.#warn();
    });
    this.show(true);
  }

  /** What is saved. Code that was never edited is today's starter. */
  get value() {
    const saved = { ...this.record?.value };
    saved.starter ??= this.#starter;
    const isEdited = "code" in saved && saved.code !== saved.starter;
    return isEdited ? saved : { ...saved, code: this.#starter, starter: this.#starter };
  }

  get id() {
    return this.#cell.id;
  }

  get #isOutdated() {
    return this.value.starter !== this.#starter;
  }

  /** @param {{aside?: string, forget?: string, current?: boolean}} how `current` if the reader has seen the new starter */
  save({ aside, forget, current } = {}) {
    const code = (this.#shown = this.#editor.code);
    const starter = current || code === this.#starter ? this.#starter : this.value.starter;
    const version = (/** @type {string=} */ code) => code && { code, starter: this.#starter };
    this.record?.save(
      { ...this.value, code, starter },
      { aside: version(aside), forget: version(forget) },
    );
    this.#warn();
    this.#drawEarlier();
    if (code === this.#starter || current) this.#drawNotice();
  }

  /** A file or an output finds its cell through the code's record. @param {object} facts to add to that */
  note(facts = {}) {
    return this.record?.save({ ...this.value, ...facts });
  }

  /** @param {string} code @param {boolean} passed @param {string} report of the check */
  noteCheck(code, passed, report) {
    const wanted = /^Wanted: (.{1,100})/m.exec(report)?.slice(1) ?? [];
    const seen = [...new Set([...(this.value.wanted ?? []), ...wanted])].slice(-MOST_WANTED_KEPT);
    if (passed) this.note({ passed: code });
    else if (!("passed" in this.value)) this.note({ failed: true, wanted: seen });
  }

  noteSolutionShown() {
    if (!("passed" in this.value)) this.note({ solutionShown: true });
  }

  /**
   * In place of the last run's. It is named after its code, so that a merge cannot part the two.
   * @param {string} code
   * @param {object[]} parts
   * @param {object} [after] In a session, a digest of the work in each cell down to this one, by id.
   */
  saveOutput(code, parts, after) {
    const address = { ...this.#cell, kind: "output", name: digest(code) };
    if (parts.length) this.note();
    const records = parts.length ? [newRecord(address, { parts, ...(after && { after }) })] : [];
    store.write([keyOf(address).slice(0, 3)], () => records).catch(() => {}); // Another run gives it again.
  }

  /** @param {boolean} withCode */
  show(withCode) {
    if (withCode) {
      this.#editor.replace((this.#shown = this.value.code), { undoable: false });
      this.#drawNotice();
    }
    this.#drawEarlier();
  }

  /**
   * Replace the learner's code, and offer the way back.
   * @param {string} code
   * @param {string} message
   */
  swap(code, message) {
    const before = this.#editor.code;
    if (code === before) this.#say(message);
    else {
      this.#editor.replace(code, { undoable: true });
      const undo = button("Undo", () => this.#editor.undo());
      this.#say(message, " ", undo);
    }
    this.save(this.#isOutdated && code === this.#starter ? { aside: before } : {});
  }

  /**
   * Replace the learner's code, and keep it among the earlier answers.
   * @param {string} code
   * @param {string} message
   */
  #exchange(code, message) {
    const aside = this.#editor.code;
    this.#editor.replace(code, { undoable: true });
    this.save({ aside });
    this.#say(this.#listed.includes(aside) ? `${message} ${SET_ASIDE}` : message);
    this.#editor.focus();
  }

  #drawNotice() {
    /** @type {(label: string, done: string) => Node} */
    const restart = (label, done) => button(label, () => this.#exchange(this.#starter, done));
    /** @type {(Node | string)[]} */
    let parts = [];
    if (this.#problem) parts = [this.#problem];
    else if (this.#linked && this.#editor.code === this.#starter) parts = [LINKED];
    else if (this.#linked) {
      parts = [LINK_EDITED, restart("Show the link's code", "This is the link's code.")];
    } else if (this.#isOutdated) {
      const dismiss = button("Keep mine", () => {
        this.save({ current: true });
        this.#editor.focus();
      });
      parts = [OUTDATED, restart("Get the new starter", "This is the new starter."), dismiss];
    }
    this.notice.replaceChildren(...parts.map((part) => make("span", {}, part)));
    this.notice.hidden = !parts.length;
    this.notice.classList.toggle("problem", Boolean(this.#problem));
  }

  #drawEarlier() {
    const answers = this.record?.earlier.map(({ code }) => code) ?? [];
    if (JSON.stringify(answers) === JSON.stringify(this.#listed)) return;
    this.#listed = answers;
    const use = (/** @type {string} */ code) => this.#exchange(code, "It is in the editor.");
    const forget = (/** @type {string} */ code) => {
      this.save({ forget: code });
      const undo = button("Undo", () => (this.save({ aside: code }), this.#say("")));
      this.#say("It is deleted. ", undo);
      undo.focus();
    };
    this.earlier.replaceChildren(...foldsOfEarlier(answers, { use, forget }));
  }

  #warn() {
    const failure = this.record?.failure;
    const trouble = failure || (this.#editor.code === this.#starter ? "" : whyTemporary());
    this.warning.classList.toggle("urgent", !!failure);
    this.warning.hidden = !trouble;
    if (!trouble || this.warning.firstChild?.textContent === trouble) return;
    const offer = () => download(new File([this.#editor.code], "cell.py"));
    this.warning.replaceChildren(make("span", {}, trouble), button("Save as a file", offer));
  }
}
