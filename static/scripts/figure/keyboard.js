// Gives the keyboard what a pointer has: choosing a handle, moving it, tapping and erasing.

import { layOver, plotOf, withinPlot } from "./handles.js";
import { keepKeysFromPage } from "./shortcuts.js";

/** @import {Handle} from "./handles.js" */
/** @import {Input, Phase} from "./types.js" */
/** @typedef {Pick<Handle, "label" | "u" | "v"> & Partial<Handle>} Stop */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
/** @type {Record<string, number>} */
const CHOOSERS = { n: 1, PageDown: 1, p: -1, PageUp: -1 };
/** @type {Record<string, Phase>} */
const PRESSES = { Enter: "tap", " ": "tap", Delete: "erase", Backspace: "erase" };

export class Keyboard {
  /** @type {HTMLElement | null} */ #plot = null;
  /** The last stop of the round, which is on empty space. @type {Stop} */
  #free = { label: "Empty space", u: 0.5, v: 0.5 };
  /** @type {Stop} */ #stop = this.#free;
  #ring = Object.assign(document.createElement("div"), { className: "ring", hidden: true });
  #help = Object.assign(document.createElement("div"), { className: "help", hidden: true });
  #root;
  #handlesOf;
  #send;

  /**
   * @param {HTMLElement} root
   * @param {(plot: number) => Handle[]} handlesOf
   * @param {(input: Input) => void} send
   */
  constructor(root, handlesOf, send) {
    this.#root = root;
    this.#handlesOf = handlesOf;
    this.#send = send;
    this.#help.role = "status";
    root.append(this.#ring, this.#help);
    keepKeysFromPage(root);
    root.addEventListener("focusin", ({ target }) => {
      const plot = plotOf(target);
      if (plot?.matches(":focus-visible")) this.#enter(plot);
    });
    for (const type of ["focusout", "pointerdown"]) {
      root.addEventListener(type, () => {
        this.#plot = null;
        this.#ring.hidden = this.#help.hidden = true;
      });
    }
    root.addEventListener("keydown", (event) => {
      const plot = plotOf(event.target);
      if (!plot || event.ctrlKey || event.metaKey || event.altKey) return;
      const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
      if (!(key in ARROWS || key in CHOOSERS || key in PRESSES)) return;
      event.preventDefault();
      if (this.#plot !== plot) this.#enter(plot);
      if (key in ARROWS) this.#move(ARROWS[key], event.shiftKey ? 0.05 : 0.01);
      else if (key in CHOOSERS) this.#choose(CHOOSERS[key]);
      else this.#relay(PRESSES[key], this.#stop);
      this.#show();
    });
  }

  /** Follow the chosen handle to where Python put it. */
  follow() {
    if (!this.#plot) return;
    const stops = this.#stops();
    this.#stop = stops[this.#position(stops)] ?? stops[0];
    this.#show();
  }

  /** @param {HTMLElement} plot */
  #enter(plot) {
    this.#plot = plot;
    this.#stop = this.#stops()[0];
    this.#show();
  }

  /** @returns {Stop[]} */
  #stops() {
    return [...this.#handlesOf(Number(this.#plot?.dataset.plot)), this.#free];
  }

  get #turning() {
    return !this.#stop.handle && this.#plot?.dataset.background === "turn";
  }

  #advice() {
    const keys = [this.#turning ? "Arrows turn the view" : "Arrows move"];
    if (this.#stops().length > 1) keys.push("N and P choose");
    if (!this.#turning) keys.push("Enter taps");
    if (this.#stop.handle === "point") keys.push("Delete erases");
    return `${this.#turning ? "" : `${this.#stop.label}. `}${keys.join(" · ")}`;
  }

  /** @param {Stop[]} stops */
  #position(stops) {
    const { handle, item } = this.#stop;
    return stops.findIndex((stop) => stop.handle === handle && stop.item === item);
  }

  /** @param {number} step */
  #choose(step) {
    const stops = this.#stops();
    this.#stop = stops[(this.#position(stops) + step + stops.length) % stops.length];
  }

  /** @param {[number, number]} direction @param {number} distance */
  #move([right, up], distance) {
    const from = this.#stop;
    const turning = this.#turning;
    const step = turning ? distance * 3 : distance;
    const to = { ...from, u: withinPlot(from.u + right * step), v: withinPlot(from.v + up * step) };
    if (from.handle || turning) {
      this.#relay("grab", from);
      this.#relay("drag", to);
      this.#relay("drop", to);
    }
    if (turning) return;
    this.#stop = to;
    if (!to.handle) this.#free = to;
  }

  /** @param {Phase} phase @param {Stop} at */
  #relay(phase, { u, v, handle, item }) {
    const plot = Number(this.#plot?.dataset.plot);
    this.#send({ kind: "pointer", phase, plot, u, v, handle, item });
  }

  #show() {
    if (!this.#plot) return;
    layOver(this.#root, this.#ring, this.#plot, this.#stop);
    layOver(this.#root, this.#help, this.#plot, { u: 0, v: 0 });
    this.#help.style.width = `${this.#plot.offsetWidth}px`;
    const text = this.#advice();
    if (this.#help.textContent !== text) this.#help.textContent = text;
    this.#ring.hidden = this.#turning;
    this.#help.hidden = false;
  }
}
