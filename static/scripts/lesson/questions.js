// A question that takes an answer, as templates/question.html writes it.

import { choiceOf, isRight, numberIn, othersThan } from "../coursework/verdicts.js";
import { NOT_KNOWN } from "../storage/records.js";

export class Question {
  #block;
  #item;
  #record;
  #fields;
  #verdict;

  /** @param {HTMLElement} block @param {import("./progress.js").Progress} progress */
  constructor(block, progress) {
    const { item, record } = progress.of(block);
    this.#block = block;
    this.#item = item;
    this.#record = record;
    const form = /** @type {HTMLFormElement} */ (block.querySelector("form"));
    this.#fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name=answer]")]);
    this.#verdict = /** @type {HTMLElement} */ (form.querySelector(".verdict"));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#give(event.submitter?.getAttribute("value") === "unsure");
    });
    form.addEventListener("input", () => {
      this.#say("");
      // A sentence is kept as it is typed, since it takes a while to write.
      if (item.kind === "sentence") this.#save(this.#typed);
    });
    record.addEventListener("change", () => (this.#fill(), this.#judge()));
  }

  /** @returns {import("../coursework/verdicts.js").Reply} */
  get #typed() {
    const place = this.#fields.findIndex(({ checked }) => checked);
    const { choices = [] } = this.#item;
    if (!choices.length) return { text: this.#fields[0].value.trim() };
    if (place < 0) return { text: "" };
    return {
      text: choices[place].text,
      choice: { id: choices[place].id, place, others: othersThan(choices, place) },
    };
  }

  /** @param {import("../coursework/verdicts.js").Reply} reply a draft, unless it `isGiven` */
  #save(reply, { isGiven = false } = {}) {
    const { kind, label } = this.#item;
    const latest = { ...reply, right: isRight(this.#item, reply), time: Date.now() };
    const first = this.#record.value?.first ?? (isGiven && latest);
    return this.#record.save({ kind, label, latest, ...(first && { first }) });
  }

  /** @param {boolean} isUnsure */
  async #give(isUnsure) {
    const { kind } = this.#item;
    // What has been written is worth more to a teacher than "I don't know".
    const reply =
      isUnsure && (kind !== "sentence" || !this.#typed.text) ? { text: NOT_KNOWN } : this.#typed;
    try {
      if (!reply.text)
        throw new Error(`${kind === "choice" ? "Choose" : "Write"} an answer first.`);
      if (kind === "number" && !isUnsure) numberIn(reply.text);
    } catch (error) {
      return this.#say(/** @type {Error} */ (error).message, "wrong");
    }
    this.#say("");
    const saving = this.#save(reply, { isGiven: true });
    this.#fill(); // now, as the reader may type on meanwhile
    await saving;
    this.#block.querySelector(".fold")?.toggleAttribute("open", true);
    this.#judge();
  }

  #fill() {
    const { latest = { text: "" } } = this.#record.value ?? {};
    const [text, picked] = [
      latest.text === NOT_KNOWN ? "" : latest.text,
      choiceOf(this.#item, latest),
    ];
    this.#fields.forEach((field, place) => {
      if (this.#item.choices) field.checked = this.#item.choices[place] === picked;
      else if (field.value.trim() !== text) field.value = text;
    });
  }

  #judge() {
    const { latest = { text: "" }, first } = this.#record.value ?? {};
    this.#block.classList.toggle("answered", !!first);
    const right = isRight(this.#item, latest);
    if (!first) this.#say("");
    else if (right !== null)
      this.#say(right ? "✓ Correct" : "✗ Not quite", right ? "right" : "wrong");
    else this.#say(this.#record.failure ? "Not saved." : "Saved.");
  }

  /** @param {string} text */
  #say(text, tone = "") {
    this.#verdict.className = `verdict ${tone}`;
    this.#verdict.textContent = text;
  }
}
