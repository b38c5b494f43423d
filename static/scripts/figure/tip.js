// The few words beside a mouse that rests on a plot.

import { within } from "./handles.js";

/** @import {InputQueue} from "./queue.js" */
/** @import {Input} from "./types.js" */

export class Tip {
  #element = Object.assign(document.createElement("div"), { className: "tip", hidden: true });
  #wanted = false;
  #root;
  #queue;

  /** @param {HTMLElement} root @param {InputQueue} queue */
  constructor(root, queue) {
    this.#root = root;
    this.#queue = queue;
    root.append(this.#element);
  }

  /** @param {Input | null} input null to hide @param {{clientX: number, clientY: number}} at */
  async ask(input, at) {
    this.#wanted = !!input;
    const { tip } = input ? await this.#queue.push(input, "hover") : { tip: "" };
    if (tip === undefined) return;
    this.#element.textContent = tip;
    this.#element.hidden = !tip || !this.#wanted;
    const [x, y] = within(this.#root, at.clientX, at.clientY);
    const room = this.#root.offsetWidth - this.#element.offsetWidth;
    this.#element.style.left = `${Math.min(x + 14, room)}px`;
    this.#element.style.top = `${y + 16}px`;
  }
}
