// Shows some parts of a lesson as a slide, where they are: styles/lecture.css hides the rest of the
// page and magnifies them. So a question or a cell is the page's own, and works as it does there.

import { button, make } from "../dom.js";
import { canTakeScreen, giveScreenBack, takeScreen, watchScreen } from "../figure/presenter.js";

/** At 1280 × 720 this gives text of 30 pixels. */
const SMALL_SCREEN = { width: 720, height: 405 };
/** A full slide is made smaller, in these steps, and only then scrolls. */
const SHRINKINGS = [1, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7];

export class Projector {
  /** @type {AbortController | null} */ #showing = null;
  /** @type {Element[]} */ #marked = [];
  #page = document.documentElement;
  #main = /** @type {HTMLElement} */ (document.querySelector("main"));
  #sizes = new ResizeObserver(() => requestAnimationFrame(() => this.#fit()));
  #whole = button("Full screen", takeScreen);
  #lectern;
  #end;

  /** @param {() => void} onEnd called when the reader ends the show */
  constructor(onEnd) {
    this.#end = () => (giveScreenBack(), this.hide(), onEnd());
    this.#lectern = make("div", { class: "lectern" }, this.#whole, button("Exit", this.#end));
  }

  /** @param {Element[]} parts blocks of the page, or items of them @param {Element} turner */
  show(parts, turner) {
    if (!this.#showing) this.#begin(turner);
    this.#unmark();
    for (const part of parts) {
      const block = /** @type {Element} */ (part.closest("main > *"));
      block.setAttribute("data-presented", "in-part");
      part.setAttribute("data-presented", "");
      this.#marked.push(block, part);
      this.#sizes.observe(block); // an answer unfolds, a picture loads or a cell prints
    }
    const isTitle = parts.every((part) => part.matches("h1, h2, h3, h4, .lede"));
    this.#page.dataset.lecture = isTitle ? "title" : "";
    if (!this.#lectern.contains(document.activeElement)) this.#main.focus({ preventScroll: true });
    this.#fit();
    this.#main.scrollTop = 0;
  }

  hide() {
    this.#showing?.abort();
    this.#showing = null;
    this.#unmark();
    this.#lectern.remove();
    this.#main.removeAttribute("tabindex");
    delete this.#page.dataset.lecture;
  }

  /** @param {Element} turner */
  #begin(turner) {
    const { signal } = (this.#showing = new AbortController());
    this.#lectern.prepend(turner);
    document.body.append(this.#lectern);
    this.#main.tabIndex = -1;
    watchScreen(() => this.#fit(), this.#end, signal);
    /** @param {Event} event */
    const use = ({ target }) =>
      target instanceof Element && target.closest(".asked")?.classList.add("in-use");
    for (const type of ["click", "focusin"]) this.#main.addEventListener(type, use, { signal });
  }

  #unmark() {
    this.#sizes.disconnect();
    for (const part of this.#marked.splice(0)) part.removeAttribute("data-presented");
  }

  #fit() {
    if (!this.#showing) return;
    const main = this.#main;
    const most = Math.min(innerWidth / SMALL_SCREEN.width, innerHeight / SMALL_SCREEN.height);
    const magnify = (/** @type {HTMLElement} */ part, /** @type {number} */ by) =>
      part.style.setProperty("--magnification", String(Math.max(1, by)));
    const { scrollTop } = main;
    magnify(this.#lectern, most * 0.75); // as a figure's
    main.classList.remove("cramped");
    // Code wraps instead of overflowing, so it starts with more room.
    const start = main.querySelector("boundary-cell[data-presented]") ? 3 : 0;
    const fits = SHRINKINGS.slice(start).some((by) => {
      magnify(main, most * by);
      const boxes = [main, ...main.querySelectorAll(".display, pre, table")];
      const isTooWide = boxes.some((box) => box.scrollWidth > box.clientWidth + 2);
      return !isTooWide && main.scrollHeight <= main.clientHeight + 1;
    });
    main.classList.toggle("cramped", !fits);
    main.scrollTop = scrollTop;
    this.#whole.hidden = !canTakeScreen();
  }
}
