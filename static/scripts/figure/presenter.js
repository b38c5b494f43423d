// A figure for a lecture hall: laid out for a small screen, and magnified to fill the real one.

import { Fitter } from "./fit.js";

/** At 1920 × 1080 this doubles everything, so that the smallest text has 24 pixels. */
const SMALL_SCREEN = { width: 960, height: 540 };

/** Whether a show took the whole screen. Giving that back, as Esc does, then ends the show. */
let tookScreen = false;

/** Sends "toggle" when the reader starts or ends it, and "cramped" if a frame has no room for it. */
export class Presenter extends EventTarget {
  #magnification = 1;
  /** @type {AbortController | null} */ #showing = null;
  /** Keeps the figure's place, so that the page behind stays as it is. */
  #gap = document.createElement("div");
  #more = button("More", "more", () => this.#showMore(this.#more.ariaExpanded !== "true"));
  #whole = button("Full screen", "whole", takeScreen);
  #root;
  #fitter;
  #magnify;

  /** @param {HTMLElement} root @param {(by: number) => void} magnify the marks that Bokeh paints */
  constructor(root, magnify) {
    super();
    this.#root = root;
    this.#fitter = new Fitter(root);
    this.#magnify = magnify;
    root.addEventListener("click", ({ target }) => target === this.#start && this.#begin());
    const bar = Object.assign(document.createElement("div"), { className: "lectern" });
    const turner = Object.assign(document.createElement("slot"), { name: "turner" });
    const exit = button("Exit", "exit", () => this.#end());
    bar.append(turner, this.#more, this.#whole, exit);
    const caption = Object.assign(document.createElement("div"), { className: "caption" });
    caption.append(Object.assign(document.createElement("slot"), { name: "caption" }));
    root.append(caption, bar);
    new ResizeObserver(() => this.refit({ keep: true })).observe(caption);
  }

  /** @returns {HTMLElement | null} */
  get #start() {
    return this.#root.querySelector(".tools > [data-control=present]");
  }

  get showing() {
    return this.#showing !== null;
  }

  /** @param {boolean} wanted */
  show(wanted) {
    if (wanted === this.showing) return;
    const root = this.#root;
    this.#gap.style.height = wanted ? `${root.offsetHeight}px` : "";
    root.after(this.#gap);
    root.classList.toggle("presented", wanted);
    this.#showing?.abort();
    this.#showing = wanted ? new AbortController() : null;
    // A popover lies over the whole page, whatever holds the figure. Older browsers have none.
    root.popover = wanted ? "manual" : null;
    if (this.#showing) this.#takeOverPage(this.#showing.signal);
    this.#showMore(false);
  }

  /** @param {{keep?: boolean}} [options] with `keep`, plots stay put for as long as all fits */
  refit(options) {
    if (!this.showing) return;
    const whole = this.#more.ariaExpanded === "true";
    this.#fitter.fit({ whole, ...options });
  }

  /** For a figure that starts anew in Python. */
  magnifyAgain() {
    if (this.#magnification !== 1) this.#magnify(this.#magnification);
  }

  /** @param {AbortSignal} signal */
  #takeOverPage(signal) {
    const [root, page] = [this.#root, document.documentElement.style];
    const { overflow } = page;
    page.overflow = "hidden";
    signal.addEventListener("abort", () => (page.overflow = overflow));
    root.showPopover?.();
    root.tabIndex = -1;
    root.focus({ preventScroll: true });
    signal.addEventListener("abort", () => root.removeAttribute("tabindex"));
    root.addEventListener("toggle", () => this.refit({ keep: true }), { signal, capture: true });
    const [resize, end] = [() => this.#resize(), () => this.#end()];
    watchScreen(resize, end, signal);
  }

  #resize() {
    const fits = Math.min(innerWidth / SMALL_SCREEN.width, innerHeight / SMALL_SCREEN.height);
    const by = this.showing ? Math.max(1, fits) : 1;
    this.#root.style.setProperty("--magnification", String(by));
    this.#whole.hidden = !canTakeScreen();
    if (by !== this.#magnification) this.#magnify((this.#magnification = by));
    this.refit();
  }

  /** @param {boolean} wanted whether to show all that there is, in a column that scrolls */
  #showMore(wanted) {
    this.#more.ariaExpanded = String(wanted);
    this.#more.textContent = wanted ? "Less" : "More";
    this.#resize();
  }

  async #begin() {
    const isCramped = window !== parent && !document.fullscreenEnabled;
    if (isCramped && !this.dispatchEvent(new Event("cramped", { cancelable: true }))) return;
    this.show(true);
    this.dispatchEvent(new Event("toggle"));
    takeScreen();
  }

  #end() {
    giveScreenBack();
    this.show(false);
    this.#start?.focus({ preventScroll: true });
    this.dispatchEvent(new Event("toggle"));
  }
}

export const canTakeScreen = () => document.fullscreenEnabled && !document.fullscreenElement;

/** An iPhone gives no page the whole screen. The show then fills the window. */
export async function takeScreen() {
  if (canTakeScreen()) await document.documentElement.requestFullscreen().catch(() => {});
  tookScreen = !!document.fullscreenElement;
}

export function giveScreenBack() {
  tookScreen = false;
  if (document.fullscreenElement) document.exitFullscreen().catch(() => {});
}

/** @param {() => void} resize @param {() => void} end the show @param {AbortSignal} signal */
export function watchScreen(resize, end, signal) {
  addEventListener("resize", resize, { signal });
  // In a cell, Esc only leaves the editor.
  const onKey = (/** @type {KeyboardEvent} */ { key, defaultPrevented }) =>
    key === "Escape" && !defaultPrevented && end();
  addEventListener("keydown", onKey, { signal });
  const onChange = () => (tookScreen && !document.fullscreenElement ? end() : resize());
  document.addEventListener("fullscreenchange", onChange, { signal });
}

/** @param {string} textContent @param {string} className @param {() => unknown} onclick */
function button(textContent, className, onclick) {
  const element = document.createElement("button");
  return Object.assign(element, { type: "button", textContent, className, onclick });
}
