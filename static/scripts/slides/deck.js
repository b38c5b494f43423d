// Steps through presented figures, by arrow keys, a clicker or two buttons.

import { button, make } from "../dom.js";

/** @import {BoundaryLab} from "../element/element.js" */
/**
 * @typedef {object} Slide
 * @property {BoundaryLab} figure
 * @property {() => boolean} [isCurrent] for a figure with several slides: whether it shows this one
 * @property {() => void} [enter]
 * @property {() => void} [scrollTo] brings it into view on the page, once the show has ended
 */

/** A clicker sends either kind. @type {Record<string, number>} */
const TURNS = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };
const TYPING = "textarea, input:is([type=text], [type=number])";

export class Deck {
  #slides;
  #current = 0;
  /** Whether the keyboard chose what is in focus. A slider that a mouse left there gets no keys. */
  #hasTabbed = false;
  #count = make("span", { role: "status" });
  #back = button("‹", () => this.#turn(-1), { "aria-label": "Back" });
  #next = button("›", () => this.#turn(1), { "aria-label": "Next" });
  #turner = make("span", { class: "turner", slot: "turner" }, this.#back, this.#count, this.#next);

  /** @param {Slide[]} slides @param {AbortSignal} [signal] ends its hold on the keyboard */
  constructor(slides, signal) {
    this.#slides = slides;
    addEventListener("keydown", (event) => this.#onKey(event), { capture: true, signal });
    addEventListener("pointerdown", () => (this.#hasTabbed = false), { capture: true, signal });
    addEventListener("present", ({ target }) => this.#onToggle(target), { signal });
  }

  /** Start at the first slide or, after a reload, at the one that was on show. */
  resume() {
    this.show(Math.min(history.state?.slide ?? 0, this.#slides.length - 1));
  }

  /** @param {number} index */
  show(index) {
    const [before, slide] = [this.#slides[this.#current], this.#slides[index]];
    if (!slide) return;
    if (before.figure !== slide.figure) {
      before.figure.toggleAttribute("present", false);
      this.#hasTabbed = false;
    }
    this.#current = index;
    this.#count.textContent = `${index + 1} of ${this.#slides.length}`;
    this.#back.ariaDisabled = String(index === 0);
    this.#next.ariaDisabled = String(index === this.#slides.length - 1);
    if (this.#turner.parentNode !== slide.figure) slide.figure.append(this.#turner);
    slide.enter?.();
    slide.figure.toggleAttribute("present", true);
    this.#remember(index);
    this.#wakeAfter(slide.figure);
  }

  /** So that the next figure is live when its turn comes. @param {BoundaryLab} figure */
  async #wakeAfter(figure) {
    const coming = this.#slides.slice(this.#current).find((slide) => slide.figure !== figure);
    await customElements.whenDefined("boundary-lab");
    await figure
      .get()
      .then(() => coming?.figure.get())
      .catch(() => {}); // a failed figure says why itself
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
    const index = this.#slides.findIndex((s) => s.figure === figure && (s.isCurrent?.() ?? true));
    const slide = this.#slides[index];
    if (!slide) return;
    if (slide.figure.hasAttribute("present")) return this.show(index);
    this.#remember(undefined);
    if (slide.scrollTo) slide.scrollTo();
    else slide.figure.scrollIntoView({ block: "center" });
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { key, ctrlKey, altKey, metaKey } = event;
    const isOn = this.#slides[this.#current]?.figure.hasAttribute("present");
    if (!isOn || ctrlKey || altKey || metaKey) return;
    if (key === "Tab") this.#hasTabbed = true;
    const focused = /** @type {Element} */ (event.composedPath()[0]);
    const usesArrows = this.#hasTabbed ? "input, select, textarea, [data-plot]" : TYPING;
    const far = { Home: -this.#current, End: this.#slides.length - 1 - this.#current }[key];
    const by = TURNS[key] ?? far;
    if (by === undefined || (!key.startsWith("Page") && focused.matches(usesArrows))) return;
    event.preventDefault();
    event.stopPropagation();
    this.#turn(by);
  }
}
