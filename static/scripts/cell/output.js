/** Shows what a run sends. Everything but a plot or a table is set as text. */
import { button, download, make, sizeInWords, withCode } from "../dom.js";
import { baseName } from "./files.js";
import { MAX_KEPT_OUTPUT, MAX_KEPT_TEXT } from "./limits.js";
import { rebuild } from "./picture.js";
import { Terminal } from "./terminal.js";

const VERDICTS = new Map([
  ["passed", "✓ Correct"],
  ["failed", "✗ Not yet"],
]);
const KEPT = ":scope > :not(.offer, .note, .advice, .passed)";

export class Output {
  element = make("div", { class: "output", role: "log", "aria-label": "Output" });
  /** @type {Terminal | null} What printing goes into. */
  #terminal = null;
  #paintIsDue = false;
  /** @type {WeakMap<Element, string>} Each plot as it came. */
  #markup = new WeakMap();
  /** @type {import("./live.js").LiveFigure[]} */
  figures = [];

  /** What the code itself gave, for the reader's file. A plot that has no room is described. */
  get parts() {
    this.flush();
    const blocks = [...this.element.querySelectorAll(KEPT)];
    const texts = blocks.filter((block) => !this.#markup.has(block));
    const share = Math.floor(MAX_KEPT_TEXT / texts.length);
    let room = MAX_KEPT_OUTPUT - 2 * MAX_KEPT_TEXT;
    return blocks.map((block) => {
      const markup = this.#markup.get(block);
      if (markup === undefined)
        return { kind: "text", text: clipped(this.#textOf(block).trimEnd(), share) };
      if (markup.length <= room) return ((room -= markup.length), { kind: "plot", text: markup });
      return {
        kind: "text",
        text: clipped(`A plot too large to keep: ${this.#textOf(block)}`, 300),
      };
    });
  }

  /** What is shown, with a plot as its description. */
  get text() {
    this.flush();
    return [...this.element.querySelectorAll(":scope > :not(.offer)")]
      .map(this.#textOf)
      .map((text) => (text.endsWith("\n") ? text : `${text}\n`))
      .join("");
  }

  /** @param {import("./live.js").LiveFigure} figure */
  showFigure(figure) {
    this.figures.push(figure);
    this.#add(figure.element);
    if (figure.picture) this.#markup.set(figure.element, figure.picture);
  }

  /** Code drew more on a plot. @param {number} place among the plots @param {string} markup */
  replot(place, markup) {
    const block = this.element.querySelectorAll(":scope > .picture")[place];
    block?.replaceChildren(rebuild(markup));
    if (block) this.#markup.set(block, markup);
  }

  clear() {
    for (const figure of this.figures.splice(0)) figure.close();
    this.#terminal = null;
    this.element.replaceChildren();
  }

  /** @param {import("./sandbox.js").OutputPart} piece */
  show({ kind, text, bytes }) {
    if (kind === "stdout" || kind === "stderr") return this.#print(kind, text);
    if (kind === "file" && bytes) {
      const file = new File([bytes], baseName(text));
      const save = button(`Save ${text} (${sizeInWords(file.size)})`, () => download(file));
      return this.offer(save);
    }
    const block = make("div", { class: kind === "plot" ? "picture" : kind });
    const verdict = VERDICTS.get(kind);
    if (verdict) block.append(make("b", {}, verdict), " ");
    // Sentences read as prose; values and tracebacks line up as code.
    if (kind === "plot") {
      block.append(rebuild(text));
      this.#markup.set(block, text);
    } else if (kind === "note" || kind === "advice" || (verdict && !text.includes("\n"))) {
      block.append(...text.split("\n").map((line) => make("p", {}, ...withCode(line))));
    } else block.append(make("pre", {}, text));
    this.#add(block);
  }

  /** @param {...HTMLButtonElement} buttons */
  offer(...buttons) {
    this.#add(make("div", { class: "offer" }, ...buttons));
  }

  /** Put printing that waits for the next paint on the page. */
  flush() {
    if (this.#paintIsDue) this.#terminal?.paint();
    this.#paintIsDue = false;
  }

  #textOf = (/** @type {Element} */ block) =>
    this.figures.find(({ element }) => element === block)?.description ?? textOf(block);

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

/** Its middle goes, since results come last. @param {string} text @param {number} most */
function clipped(text, most) {
  const half = Math.floor((most - 3) / 2);
  return text.length <= most ? text : `${text.slice(0, half)}\n…\n${text.slice(-half)}`;
}

/** @param {Element} block */
function textOf(block) {
  const image = block.querySelector("[role=img], img");
  if (image) return image.getAttribute("aria-label") ?? image.getAttribute("alt") ?? "";
  const rows = [...block.querySelectorAll("tr")];
  if (rows.length)
    return rows.map((row) => [...row.cells].map((at) => at.textContent).join("\t")).join("\n");
  const parts = block.matches(".note, .advice") ? [...block.children] : [block];
  return parts.map((part) => part.textContent).join("\n");
}
