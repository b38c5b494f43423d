// Steps through slides, by keys, a clicker or two buttons.

import { button, make } from "../dom.js";
import { Projector } from "./projector.js";

/** @import {BoundaryLab} from "../element/element.js" */
/**
 * @typedef {object} Slide a figure, or else some parts of the page
 * @property {BoundaryLab} [figure]
 * @property {Element[]} [parts]
 * @property {() => boolean} [isCurrent] for a figure with several slides: whether it shows this one
 * @property {() => void} [enter]
 * @property {() => void} [scrollTo] brings it into view on the page, once the show has ended
 */

/** A clicker sends either kind. @type {Record<string, number>} */
const TURNS = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };
const TYPING = "textarea, input:is([type=text], [type=number]), .cm-content";
const USES_ARROWS = `${TYPING}, input, select, [data-plot]`;
const USES_SPACE = `${TYPING}, input:not([type=range]), select, [data-plot], button, summary`;

export class Deck {
  #slides;
  #current = 0;
  #isOn = false;
  /** A slider or a button that a mouse left in focus gets no keys. */
  #hasPointed = false;
  #count = make("span", { role: "status" });
  #back = button("‹", () => this.#turn(-1), { "aria-label": "Back" });
  #next = button("›", () => this.#turn(1), { "aria-label": "Next" });
  #turner = make("span", { class: "turner", slot: "turner" }, this.#back, this.#count, this.#next);
  #projector = new Projector(() => this.#onEnd());

  /**
   * @param {Slide[]} slides
   * @param {import("../navigation/page.js").Page} page
   * @param {AbortSignal} signal ends its hold on the keyboard
   */
  constructor(slides, page, signal = page.signal) {
    this.#slides = slides;
    page.addEventListener("leave", () => this.#putAway(), { signal });
    addEventListener("keydown", (event) => this.#onKey(event), { capture: true, signal });
    addEventListener("pointerdown", () => (this.#hasPointed = true), { capture: true, signal });
    addEventListener("present", ({ target }) => this.#onToggle(target), { signal });
  }

  /** Start at the first slide or, after a reload, at the one that was on show. */
  resume() {
    this.show(Math.min(history.state?.slide ?? 0, this.#slides.length - 1));
  }

  /** @param {number} index */
  show(index) {
    const slide = this.#slides[index];
    if (!slide) return;
    const { figure, parts } = slide;
    [this.#current, this.#isOn] = [index, true];
    this.#count.textContent = `${index + 1} of ${this.#slides.length}`;
    this.#back.ariaDisabled = String(index === 0);
    this.#next.ariaDisabled = String(index === this.#slides.length - 1);
    stopFigures(figure);
    if (parts) this.#projector.show(parts, this.#turner);
    if (figure) {
      this.#projector.hide();
      if (this.#turner.parentNode !== figure) figure.append(this.#turner);
      figure.closest("details")?.toggleAttribute("open", true);
      slide.enter?.();
      figure.toggleAttribute("present", true);
    }
    this.#remember(index);
    this.#wakeAfter(figure);
  }

  /** For a link that leads elsewhere in the page. */
  stop() {
    if (!this.#isOn) return;
    this.#putAway();
    document.querySelector(":target")?.scrollIntoView();
  }

  #putAway() {
    this.#isOn = false;
    stopFigures();
    this.#projector.hide();
  }

  /** So that the next figure is live when its turn comes. @param {BoundaryLab} [figure] */
  async #wakeAfter(figure) {
    const later = this.#slides.slice(this.#current);
    const coming = later.find((slide) => slide.figure && slide.figure !== figure)?.figure;
    await customElements.whenDefined("boundary-lab");
    // A failed figure says why itself.
    for (const each of [figure, coming]) await each?.get().catch(() => {});
  }

  /** @param {number | undefined} slide */
  #remember(slide) {
    const fields = new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
    if (slide === undefined) fields.delete("present");
    else fields.set("present", "true");
    history.replaceState({ slide }, "", `#${fields}`);
  }

  /** @param {number} by */
  #turn(by) {
    this.show(this.#current + by);
  }

  /** @param {EventTarget | null} figure whose Present or Exit the reader pressed */
  #onToggle(figure) {
    const own = this.#slides.filter((slide) => slide.figure === figure);
    const slide = own.find(({ isCurrent }) => isCurrent?.()) ?? own[0];
    if (slide?.figure?.hasAttribute("present")) this.show(this.#slides.indexOf(slide));
    else if (slide) this.#onEnd();
  }

  #onEnd() {
    const { figure, parts = [], scrollTo } = this.#slides[this.#current];
    this.#isOn = false;
    this.#remember(undefined);
    if (scrollTo) scrollTo();
    else (figure ?? parts[1] ?? parts[0]).scrollIntoView({ block: "center" });
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { key, ctrlKey, altKey, metaKey, shiftKey } = event;
    if (key === "Tab" || key === "Escape") this.#hasPointed = false;
    if (!this.#isOn || ctrlKey || altKey || metaKey) return;
    const others = {
      " ": shiftKey ? -1 : 1,
      Home: -this.#current,
      End: this.#slides.length - 1 - this.#current,
    };
    const by = TURNS[key] ?? others[/** @type {keyof others} */ (key)];
    const focused = /** @type {Element} */ (event.composedPath()[0]);
    const usesKey = this.#hasPointed ? TYPING : key === " " ? USES_SPACE : USES_ARROWS;
    if (by === undefined || (!key.startsWith("Page") && focused.matches(usesKey))) return;
    event.preventDefault();
    event.stopPropagation();
    this.#turn(by);
  }
}

/** @param {Element} [except] */
function stopFigures(except) {
  for (const figure of document.querySelectorAll("boundary-lab[present]")) {
    if (figure !== except) figure.removeAttribute("present");
  }
}
