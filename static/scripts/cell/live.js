/**
 * A figure that `explore` or `interact` left in a cell's output. The usual display shows it.
 *
 * Its player is in the sandbox, where code can forge any answer. So the display gets only what is
 * picked out of one here, and markup that picture.js has rebuilt.
 */
import { make } from "../dom.js";
import { figureRoot } from "../element/shadow.js";
import { Display } from "../figure/display.js";
import { parse } from "../figure/morph.js";
import { rebuildFigure } from "./picture.js";
import * as session from "./session.js";

/**
 * @typedef {object} Cell What a figure asks of its cell.
 * @property {(isSlow: boolean) => void} slow
 * @property {(fault: {file: string, line: number} | null) => void} mark
 * @property {() => void} restart
 */

/** After so long without an answer, the reader is offered Stop. */
const SLOW_MS = 500;

export class LiveFigure {
  element = make("div", { class: "live", "aria-live": "off" });
  #display = new Display(figureRoot(this.element.appendChild(make("div"))), null, rebuildFigure);
  #closed = new AbortController();
  /** @type {session.Play | null} The input that is taking long. */
  #slow = null;
  #python;
  #key;
  #cell;

  /**
   * @param {import("./sandbox.js").Sandbox} python
   * @param {number} key by which it knows the figure
   * @param {string} first the figure's first state
   * @param {Cell} cell
   */
  constructor(python, key, first, cell) {
    this.#python = python;
    this.#key = key;
    this.#cell = cell;
    const state = this.#trusted(first, []);
    const drawn = parse(state.markup).querySelectorAll(".plot, .legend, .wide");
    /** As it began, for the reader's file. */
    this.picture = [...drawn]
      .flatMap((part) => (part.querySelector("[data-unused]") ? [] : part.outerHTML))
      .join("");
    this.#display.answerInSvg(JSON.stringify(state), (message) => this.#play(message));
    const { signal } = this.#closed;
    python.life.addEventListener("abort", () => this.#freeze(), { signal });
  }

  get description() {
    return this.#display.body.querySelector("#description")?.textContent ?? "";
  }

  stop() {
    this.#display.presenter.show(false);
    if (this.#slow) session.stop(this.#slow);
  }

  close() {
    this.#closed.abort();
    this.#display.queue.hold();
    this.stop();
    this.#python.drop(this.#key);
  }

  /** @param {string} message @returns {Promise<string | undefined>} */
  #play(message) {
    return new Promise((resolve) => {
      /** @type {string | undefined} */ let answer;
      /** @type {session.Play} */
      const play = {
        play: async () => {
          if (this.#closed.signal.aborted || this.#python.life.aborted) return;
          const text = await this.#python.play(this.#key, message);
          const { batch, inputs } = JSON.parse(message);
          answer = JSON.stringify({ ...this.#trusted(text, inputs), batch });
        },
        progress() {},
        show: ({ kind, text }) => {
          if (kind === "error") this.#freeze(text);
        },
        finish: () => {
          clearTimeout(timer);
          if (this.#slow) this.#cell.slow(false);
          this.#slow = null;
          resolve(answer);
        },
      };
      const timer = setTimeout(() => {
        this.#slow = play;
        this.#cell.slow(true);
        const button = { label: "Interrupt", press: () => session.stop() };
        this.#display.activity.show({ text: "Working…", button });
      }, SLOW_MS);
      session.start(play);
    });
  }

  /** @param {string} json @param {unknown[]} inputs that it answers */
  #trusted(json, inputs) {
    const { markup, handles, next, outcomes, fault } = JSON.parse(json);
    this.#cell.mark(fault ? { file: String(fault.file), line: Number(fault.line) } : null);
    return {
      markup: String(markup ?? ""),
      handles,
      settings: {},
      stale: false,
      outcomes: inputs.map((_, at) => ({ rejected: String(outcomes?.[at]?.rejected ?? "") })),
      next: next === "refine" ? next : null,
    };
  }

  /** @param {string} [cause] */
  #freeze(cause = "This figure's Python was stopped.") {
    const display = this.#display;
    display.queue.hold();
    display.body.inert = true;
    display.root.classList.add("stale");
    const button = { label: "Start again", press: () => this.#cell.restart() };
    display.activity.show({ text: cause, button });
  }
}
