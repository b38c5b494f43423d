/** Printed text as a terminal shows it: \r and \b go back, and escape codes colour and erase. */
import { make } from "../dom.js";

/** @typedef {{character: string, look: string}} Glyph `look` is a list of classes in cell.css. */

/* eslint-disable no-control-regex -- these are the characters that it is about */
const TOKEN = /\x1b\[([\d;:?]*)([@-~])|[^]/gu;
const UNFINISHED_CODE = /\x1b(\[[\d;:?]{0,40})?$/;
const UNSEEN = /[\0-\x08\x0b-\x1f]/;
/* eslint-enable no-control-regex */

const COLORS = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
/** @type {Record<number, Record<string, string>>} What each graphic rendition code sets. */
const RENDITIONS = {
  1: { weight: "bold" },
  2: { weight: "faint" },
  3: { slant: "italic" },
  4: { line: "underline" },
  22: { weight: "" },
  23: { slant: "" },
  24: { line: "" },
  39: { color: "" },
};
for (const [index, color] of COLORS.entries()) {
  RENDITIONS[30 + index] = RENDITIONS[90 + index] = { color };
}
/** 256 colours and RGB, which are left out, since they may not be legible in both themes. */
const EXACT_COLOR = /(?<=^|;)[34]8;(5;\d+|2;\d+;\d+;\d+)/g;

export class Terminal {
  element = make("pre", { class: "printed" });
  /** @type {Glyph[][]} */
  #lines = [[]];
  #row = 0;
  #column = 0;
  /** @type {Record<string, string>} */
  #style = {};
  #unfinished = "";
  /** The first line that has changed since the last paint. */
  #changedFrom = 0;

  /**
   * @param {string} stream "stdout" or "stderr"
   * @param {string} text
   */
  write(stream, text) {
    const whole = this.#unfinished + text;
    this.#unfinished = UNFINISHED_CODE.exec(whole)?.[0] ?? "";
    const finished = whole.slice(0, whole.length - this.#unfinished.length);
    for (const [character, numbers, command] of finished.matchAll(TOKEN)) {
      if (command) this.#obey(command, numbers);
      else if (character === "\n") this.#moveTo(this.#row + 1, 0);
      else if (character === "\r") this.#column = 0;
      else if (character === "\b") this.#column = Math.max(this.#column - 1, 0);
      else if (!UNSEEN.test(character)) {
        const look = [stream, ...Object.values(this.#style)].join(" ");
        this.#lines[this.#row][this.#column++] = { character, look };
      }
      this.#changedFrom = Math.min(this.#changedFrom, this.#row);
    }
  }

  /** Put what has changed on the page, and follow it unless the reader has scrolled up. */
  paint() {
    const block = this.element;
    const following = block.scrollHeight - block.scrollTop - block.clientHeight < 30;
    for (const stale of [...block.children].slice(this.#changedFrom)) stale.remove();
    for (let row = this.#changedFrom; row < this.#lines.length; row++) {
      const end = row < this.#lines.length - 1 ? "\n" : "";
      block.append(make("span", {}, ...spans(this.#lines[row]), end));
    }
    this.#changedFrom = this.#lines.length - 1;
    if (block.scrollHeight > block.clientHeight || block.scrollWidth > block.clientWidth) {
      block.tabIndex = 0;
    }
    if (following) block.scrollTop = block.scrollHeight;
  }

  /**
   * @param {string} command The letter that ends an escape code.
   * @param {string} numbers
   */
  #obey(command, numbers) {
    const count = parseInt(numbers) || 0;
    const above = Math.max(this.#row - (count || 1), 0);
    if (command === "m") {
      for (const code of numbers.replace(EXACT_COLOR, "39").split(";").map(Number)) {
        this.#style = code === 0 ? {} : { ...this.#style, ...RENDITIONS[code] };
      }
    } else if (command === "A") this.#moveTo(above, this.#column);
    else if (command === "F") this.#moveTo(above, 0);
    else if (command === "K") this.#lines[this.#row].splice(count === 0 ? this.#column : 0);
    else if (command === "J" && count === 2) {
      this.#lines = [];
      this.#moveTo(0, 0);
    }
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  #moveTo(row, column) {
    [this.#row, this.#column] = [row, column];
    this.#lines[row] ??= [];
  }
}

/** One span for each stretch that looks the same. @param {Glyph[]} line It may have gaps. */
function spans(line) {
  /** @type {{look: string, text: string}[]} */
  const stretches = [];
  for (const { character, look } of Array.from(line, (at) => at ?? { character: " ", look: "" })) {
    const last = stretches.at(-1);
    if (last?.look === look) last.text += character;
    else stretches.push({ look, text: character });
  }
  return stretches.map(({ look, text }) => make("span", { class: look }, text));
}
