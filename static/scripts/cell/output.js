/** Shows what a run sends. Everything but a plot is set as text. */
import { button, download, make, sizeInWords, withCode } from "../dom.js";
import { rebuild } from "./picture.js";
import { Terminal } from "./terminal.js";

const VERDICTS = new Map([
  ["passed", "✓ Correct"],
  ["failed", "✗ Not yet"],
]);

export class Output {
  element = make("div", { class: "output", role: "log", "aria-label": "Output" });
  /** @type {Terminal | null} What printing goes into. */
  #terminal = null;
  #paintIsDue = false;

  /** What is shown, with a plot as its description. */
  get text() {
    this.flush();
    return [...this.element.querySelectorAll(":scope > :not(.offer)")]
      .map(
        (block) => block.querySelector("[role=img]")?.getAttribute("aria-label") ?? textOf(block),
      )
      .map((text) => (text.endsWith("\n") ? text : `${text}\n`))
      .join("");
  }

  clear() {
    this.#terminal = null;
    this.element.replaceChildren();
  }

  /** @param {import("./sandbox.js").OutputPart} piece */
  show({ kind, text, bytes }) {
    if (kind === "stdout" || kind === "stderr") return this.#print(kind, text);
    if (kind === "file" && bytes) {
      const file = new File([bytes], text.slice(text.lastIndexOf("/") + 1));
      return this.offer(`Save ${text} (${sizeInWords(file.size)})`, () => download(file));
    }
    const block = make("div", { class: kind === "plot" ? "picture" : kind });
    const verdict = VERDICTS.get(kind);
    if (verdict) block.append(make("b", {}, verdict), " ");
    // Sentences read as prose; values and tracebacks line up as code.
    if (kind === "plot") block.append(rebuild(text));
    else if (kind === "note" || kind === "advice" || (verdict && !text.includes("\n"))) {
      block.append(...text.split("\n").map((line) => make("p", {}, ...withCode(line))));
    } else block.append(make("pre", {}, text));
    this.#add(block);
  }

  /**
   * @param {string} label
   * @param {() => void} act
   */
  offer(label, act) {
    this.#add(make("div", { class: "offer" }, button(label, act)));
  }

  /** Put printing that waits for the next paint on the page. */
  flush() {
    if (this.#paintIsDue) this.#terminal?.paint();
    this.#paintIsDue = false;
  }

  /** @param {HTMLElement} block */
  #add(block) {
    this.flush();
    this.#terminal = null;
    this.element.append(block);
  }

  /**
   * @param {string} stream
   * @param {string} text
   */
  #print(stream, text) {
    if (!this.#terminal) {
      this.#terminal = new Terminal();
      this.element.append(this.#terminal.element);
    }
    this.#terminal.write(stream, text);
    if (!this.#paintIsDue) requestAnimationFrame(() => this.flush());
    this.#paintIsDue = true;
  }
}

/** @param {Element} block */
function textOf(block) {
  const parts = block.matches(".note, .advice") ? [...block.children] : [block];
  return parts.map((part) => part.textContent).join("\n");
}
