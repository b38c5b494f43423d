/** Shows what a run sends. Everything but a plot is set as text. */
import { make, withCode } from "./dom.js";
import { rebuild } from "./picture.js";

const VERDICTS = new Map([
  ["passed", "✓ Correct"],
  ["failed", "✗ Not yet"],
]);

export class Output {
  element = make("div", { class: "output", role: "log", "aria-label": "Output" });
  /** @type {HTMLElement | null} The block that printing goes into. */
  #printed = null;
  /** @type {{kind: string, text: string}[]} Printing that waits for the next paint. */
  #waiting = [];

  /** What is shown, with a plot as its description. */
  get text() {
    this.flush();
    return [...this.element.children]
      .map((block) => block.querySelector("[role=img]")?.ariaLabel ?? block.textContent ?? "")
      .map((text) => (text.endsWith("\n") ? text : `${text}\n`))
      .join("");
  }

  clear() {
    this.#printed = null;
    this.#waiting = [];
    this.element.replaceChildren();
  }

  /** @param {import("./sandbox.js").Piece} piece */
  show({ kind, text }) {
    if (kind === "stdout" || kind === "stderr") return this.#print(kind, text);
    this.flush();
    this.#printed = null;
    const block = make("div", { class: kind === "plot" ? "picture" : kind });
    const verdict = VERDICTS.get(kind);
    if (verdict) block.append(make("b", {}, verdict), " ");
    // A sentence reads as prose; values and tracebacks line up as code.
    const prose = (verdict || kind === "note") && !text.includes("\n");
    if (kind === "plot") block.append(rebuild(text));
    else block.append(prose ? make("p", {}, ...withCode(text)) : make("pre", {}, text));
    this.element.append(block);
  }

  /** Put waiting text on the page, and follow it unless the reader has scrolled up. */
  flush() {
    if (!this.#waiting.length) return;
    const block = (this.#printed ??= this.element.appendChild(make("pre", { class: "printed" })));
    const following = block.scrollHeight - block.scrollTop - block.clientHeight < 30;
    for (const { kind, text } of this.#waiting.splice(0))
      block.append(make("span", { class: kind }, text));
    if (block.scrollHeight > block.clientHeight) block.tabIndex = 0;
    if (following) block.scrollTop = block.scrollHeight;
  }

  /**
   * @param {string} kind
   * @param {string} text
   */
  #print(kind, text) {
    const last = this.#waiting.at(-1);
    if (!last) requestAnimationFrame(() => this.flush());
    if (last?.kind === kind) last.text += text;
    else this.#waiting.push({ kind, text });
  }
}
