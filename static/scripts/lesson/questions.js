// A question that takes an answer, as templates/question.html writes it.

import { NOT_KNOWN } from "../storage/marks.js";
import { wordsOf } from "./words.js";

/** @import {Progress} from "./progress.js" */

const NUMBER = String.raw`[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`;
const TYPED_NUMBER = new RegExp(`^(${NUMBER})(?:/(${NUMBER}))?(%?)$`, "i");
const COMMA_EITHER_WAY = /^[-+]?[1-9]\d{0,2},\d{3}%?$/;

export class Question {
  #block;
  #progress;
  #kind;
  /** @type {number[]} the places of the right choices, or the range of right numbers */ #key;
  #fields;
  #verdict;
  /** The mark that the form was last filled from, as JSON. */
  #restored = "null";

  /** @param {HTMLElement} block @param {Progress} progress */
  constructor(block, progress) {
    this.#block = block;
    this.#progress = progress;
    this.#kind = block.dataset.kind;
    this.#key = JSON.parse(block.dataset.key ?? "");
    const form = /** @type {HTMLFormElement} */ (block.querySelector("form"));
    this.#fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name=answer]")]);
    this.#verdict = /** @type {HTMLElement} */ (form.querySelector(".verdict"));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#give(event.submitter?.getAttribute("value") === "unsure");
    });
    form.addEventListener("input", () => this.#onInput());
    progress.addEventListener("change", () => form.matches(":focus-within") || this.#restore());
  }

  get #typed() {
    if (this.#kind !== "choice") return this.#fields[0].value.trim();
    return wordsOf(this.#fields.find(({ checked }) => checked)?.parentElement);
  }

  /** A sentence is kept as it is typed, since it takes a while to write. */
  #onInput() {
    this.#say("");
    if (this.#kind !== "sentence") return;
    const { first } = this.#progress.markOf(this.#block) ?? {};
    this.#progress.note(this.#block, { answer: this.#typed, right: null, first });
  }

  /** @param {boolean} isUnsure */
  #give(isUnsure) {
    const before = this.#progress.markOf(this.#block);
    // What has been written is worth more to a teacher than "I don't know".
    const answer =
      isUnsure && (this.#kind !== "sentence" || !this.#typed) ? NOT_KNOWN : this.#typed;
    try {
      const right = answer === NOT_KNOWN ? null : this.#judge(answer);
      const first = before?.first ?? answer;
      const rightAtFirst = this.#key.length ? (before?.rightAtFirst ?? !!right) : undefined;
      this.#progress.note(this.#block, { answer, right, first, rightAtFirst });
    } catch (error) {
      return this.#say(/** @type {Error} */ (error).message, "wrong");
    }
    this.#block.querySelector(".fold")?.toggleAttribute("open", true);
    this.#restored = "";
    this.#restore();
  }

  /** Throws if this is no answer yet. @param {string} answer */
  #judge(answer) {
    if (!answer)
      throw new Error(`${this.#kind === "choice" ? "Choose" : "Write"} an answer first.`);
    const number = this.#kind === "number" ? numberIn(answer) : NaN;
    if (!this.#key.length) return null;
    if (this.#kind === "number") return this.#key[0] <= number && number <= this.#key[1];
    return this.#key.includes(this.#fields.findIndex(({ checked }) => checked));
  }

  #restore() {
    const mark = this.#progress.markOf(this.#block);
    const stored = JSON.stringify(mark ?? null);
    // Otherwise an answer to another question would wipe a choice that is not yet checked.
    if (stored === this.#restored) return;
    this.#restored = stored;
    const answer = !mark || mark.answer === NOT_KNOWN ? "" : mark.answer;
    for (const field of this.#fields) {
      if (this.#kind === "choice") field.checked = wordsOf(field.parentElement) === answer;
      else field.value = answer;
    }
    this.#block.classList.toggle("answered", mark?.first !== undefined);
    if (mark?.first === undefined) this.#say("");
    else if (mark.right === null) this.#say("Saved.");
    else this.#say(mark.right ? "✓ Correct" : "✗ Not quite", mark.right ? "right" : "wrong");
  }

  /** @param {string} text */
  #say(text, tone = "") {
    this.#verdict.className = `verdict ${tone}`;
    this.#verdict.textContent = text;
  }
}

/** Reads 0.2, 0,2, 1/5 and 20% alike. @param {string} typed */
function numberIn(typed) {
  const plain = typed.normalize("NFKC").replace(/\s/g, "").replace(/[−–]/g, "-").replace("⁄", "/");
  if (COMMA_EITHER_WAY.test(plain)) {
    throw new Error(
      `Is that ${plain.replace(",", "")} or ${plain.replace(",", ".")}? Write it so.`,
    );
  }
  const [, top, bottom = "1", percent] = TYPED_NUMBER.exec(plain.replaceAll(",", ".")) ?? [];
  const number = Number(top) / Number(bottom) / (percent ? 100 : 1);
  if (!Number.isFinite(number)) throw new Error("Write a number, such as 0.25, 1/4 or 25%.");
  return Number(number.toPrecision(15));
}
