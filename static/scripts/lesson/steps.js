// Which step of a staged figure is being read: by scrolling on a wide screen, or by Next and Back.

import { noteInHistory } from "../navigation/page.js";
import { dataOf, Director } from "./director.js";

/** @import {BoundaryLab} from "../element/element.js" */
/** @import {Slide} from "../slides/deck.js" */
/** @import {Progress} from "./progress.js" */

const SIDE_BY_SIDE = matchMedia("(min-width: 1000px) and (min-height: 560px)");
const BELOW_THE_STEPPER = 72; // pixels from the window's top, where Next brings a step
const READING_LINE = 0.55; // of the window's height. A step takes over as its top passes it
const FIGURE_TOP = 12; // where steps.css holds the figure

const boxOf = (/** @type {Element} */ element) => element.getBoundingClientRect();

export class Steps {
  #current = 0;
  #scrolledTo = 0;
  #block;
  #figure;
  #steps;
  #stepper;
  #director;

  /**
   * @param {HTMLElement} block as templates/figure.html writes it
   * @param {Progress} progress
   * @param {import("../navigation/page.js").Page} page
   */
  constructor(block, progress, page) {
    const part = (/** @type {string} */ selector) =>
      /** @type {HTMLElement} */ (block.querySelector(selector));
    const [figure, story] = [/** @type {BoundaryLab} */ (part("boundary-lab")), part(".story")];
    this.#block = block;
    this.#figure = figure;
    this.#stepper = part(".stepper");
    this.#steps = /** @type {HTMLElement[]} */ ([...block.querySelectorAll(".step")]);
    this.#director = new Director(figure, dataOf(block, "start"), this.#steps[0], progress);

    // The words go beside the figure, between its plots and its controls, or above it in a show.
    const arrange = () => {
      story.slot = this.#isPresented ? "caption" : "story";
      const holder = SIDE_BY_SIDE.matches && !this.#isPresented ? block : figure;
      if (story.parentNode !== holder) holder.append(story);
    };
    arrange();
    new MutationObserver(arrange).observe(figure, { attributeFilter: ["present"] });
    SIDE_BY_SIDE.addEventListener("change", arrange, { signal: page.signal });
    story.addEventListener("click", (event) => this.#onClick(event));
    story.addEventListener("focusin", ({ target }) => this.#follow(target));
    story.addEventListener("toggle", () => this.#director.unhide(), { capture: true });
    this.#director.addEventListener("rest", () => this.#catchUp());
    page.listen(window, "scroll", () => this.#onScroll(), { passive: true });
    this.#onScroll();
    // On a wide screen the browser restores the step, with the scroll.
    const turnedTo = history.state?.[this.#stateKey];
    if (!SIDE_BY_SIDE.matches && this.#steps[turnedTo]) this.#select(turnedTo);
  }

  /** @returns {Slide[]} */
  get slides() {
    const slides = this.#steps.map((_, index) => ({
      figure: this.#figure,
      isCurrent: () => index === this.#current,
      enter: () => this.#select(index),
      scrollTo: () => requestAnimationFrame(() => this.#scrollToStep()),
    }));
    return slides.filter((_, index) => !this.#steps[index].hasAttribute("data-skip"));
  }

  get #isPresented() {
    return this.#figure.hasAttribute("present");
  }

  /** @returns {string} */
  get #stateKey() {
    return `step.v1:${this.#figure.id}`;
  }

  #onScroll() {
    if (document.querySelector("boundary-lab[present], [data-lecture]")) return;
    const { top, bottom } = boxOf(this.#block);
    if (!SIDE_BY_SIDE.matches || bottom < 0 || top > innerHeight) return;
    const passed = this.#steps.filter((step) => boxOf(step).top < READING_LINE * innerHeight);
    const index = Math.max(0, passed.length - 1);
    // Otherwise the least scroll would undo a step that was chosen by a click.
    if (index !== this.#scrolledTo) this.#select((this.#scrolledTo = index));
  }

  /** A reader who does the task in view has reached it, even without scrolling to it. */
  #catchUp() {
    const next = this.#steps[this.#current + 1];
    const { height, bottom } = boxOf(next?.firstElementChild ?? this.#block);
    const isInView = next && height && bottom < innerHeight; // On a phone it has no height.
    const isByHand = this.#figure.matches(":hover, :focus-within");
    if (isInView && isByHand && this.#director.handOver(next)) this.#select(this.#current + 1);
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    this.#follow(target);
    const pressed = target.closest("[data-set], [data-answer], .stepper button");
    if (!(pressed instanceof HTMLElement)) return;
    event.preventDefault();
    if (pressed.dataset.set) this.#director.set(dataOf(pressed, "set"));
    else if (pressed.dataset.answer) this.#director.showAnswer(dataOf(pressed, "answer"));
    else this.#turn(Number(pressed.getAttribute("value")));
  }

  /** @param {EventTarget | null} target that the reader clicked or tabbed to */
  #follow(target) {
    const index = this.#steps.findIndex((step) => target instanceof Node && step.contains(target));
    if (index >= 0) this.#select(index);
  }

  /** Past the last step, Next goes on to the text below. @param {number} by 1 or −1 */
  #turn(by) {
    const step = this.#steps[this.#current + by];
    if (!step) return by > 0 && this.#leave();
    this.#select(this.#current + by);
    noteInHistory({ [this.#stateKey]: this.#current });
    const words = /** @type {HTMLElement} */ (step.firstElementChild).innerText;
    this.#say("[role=status]", words);
    this.#scrollToStep();
  }

  #scrollToStep() {
    const step = this.#steps[this.#current];
    if (!SIDE_BY_SIDE.matches) return this.#block.scrollIntoView();
    // No further than leaves the whole figure in view.
    const [block, figure] = [this.#block, this.#block.children[0]].map(boxOf);
    const room = block.bottom - figure.height - FIGURE_TOP;
    scrollBy(0, Math.min(boxOf(step).top - BELOW_THE_STEPPER, room));
    this.#scrolledTo = this.#current;
  }

  #leave() {
    const below = this.#block.nextElementSibling;
    if (!(below instanceof HTMLElement)) return;
    if (below.tabIndex < 0) below.tabIndex = -1;
    below.focus({ preventScroll: true });
    scrollBy(0, boxOf(below).top - BELOW_THE_STEPPER);
  }

  /** @param {number} index */
  #select(index) {
    if (index === this.#current) return;
    this.#steps[this.#current].removeAttribute("aria-current");
    this.#steps[index].setAttribute("aria-current", "step");
    this.#current = index;
    this.#stepper.firstElementChild?.setAttribute("aria-disabled", String(index === 0));
    this.#say(".count", `${index + 1} of ${this.#steps.length}`);
    this.#say(".primary", index === this.#steps.length - 1 ? "Read on" : "Next");
    this.#director.show(this.#steps[index]);
  }

  /** @param {string} selector of a part of the stepper @param {string} text */
  #say(selector, text) {
    this.#stepper.querySelector(selector)?.replaceChildren(text);
  }
}
