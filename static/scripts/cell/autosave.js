/** Saves what is in the editor, and tells the reader what there is to know about their work. */
import { whyNotKept, whyTemporary } from "../storage/failures.js";
import { Answer } from "./answer.js";
import { button, download, make } from "../dom.js";
import { foldsOfEarlier } from "./help.js";

const LINKED = "This code came from a link. It runs only if you press Run.";
const LINK_EDITED = "This is the link's code with edits that were made in this browser.";
const OUTDATED = "This cell's starting code has changed since you wrote what is below.";
const SET_ASIDE = "Yours is kept under “Your earlier code”.";

export class Autosave {
  /** Above the editor, about the code that it shows. */
  notice = make("p", { class: "notice", role: "alert", hidden: "" });
  /** Below it, so that the text does not move while it is typed. */
  warning = make("p", { class: "warning", role: "status", hidden: "" });
  earlier = make("div");
  #editor;
  #say;
  /** @type {Answer | null} */
  #answer = null;
  #starter = "";
  #linked = false;
  #problem = "";
  /** @type {string[]} */
  #listed = [];

  /**
   * @param {import("./editor.js").Editor} editor
   * @param {(...message: (Node | string)[]) => void} say
   */
  constructor(editor, say) {
    this.#editor = editor;
    this.#say = say;
  }

  /**
   * Put the reader's answer in the editor, or else the starter.
   * @param {Element} cell
   * @param {{starter: string, link: import("./link.js").Link | null, problem: string}} opening
   */
  open(cell, { starter, link, problem }) {
    this.leave();
    const answer = (this.#answer = new Answer(cell, starter, link));
    [this.#starter, this.#linked, this.#problem] = [starter, link !== null, problem];
    this.#editor.replace(answer.code, { undoable: false });
    this.#drawEarlier();
    this.#drawNotice();
    return answer;
  }

  /** @param {import("./answer.js").Saving} [how] */
  save(how) {
    let trouble = this.#editor.code === this.#starter ? "" : whyTemporary();
    let failed = false;
    try {
      this.#answer?.save(this.#editor.code, how);
    } catch (error) {
      [trouble, failed] = [whyNotKept(error), true];
    }
    this.warning.classList.toggle("urgent", failed);
    this.#warn(trouble);
    this.#drawEarlier();
    if (this.#editor.code === this.#starter || how?.current) this.#drawNotice();
  }

  leave = () => this.#answer?.leave();

  /** Code that the page has put in the editor stays there. */
  get isBehind() {
    return this.#editor.code === this.#answer?.code && this.#answer.isBehind;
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
    this.save(this.#answer?.outdated && code === this.#starter ? { aside: before } : {});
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
    } else if (this.#answer?.outdated) {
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
    const answers = this.#answer?.earlier ?? [];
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

  /** @param {string} trouble */
  #warn(trouble) {
    this.warning.hidden = !trouble;
    if (!trouble || this.warning.firstChild?.textContent === trouble) return;
    const offer = () => download(new File([this.#editor.code], "cell.py"));
    this.warning.replaceChildren(make("span", {}, trouble), button("Save as a file", offer));
  }
}
