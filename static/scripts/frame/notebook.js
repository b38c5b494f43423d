// A frame in a notebook or under `panel serve`, where Panel carries the messages.

/* global STYLES -- app/widgets/parts/standalone.py puts the styles before this script */

import { Frame } from "./frame.js";

/** @param {{model: any, view: any, el: HTMLElement}} component */
export function render({ model, view, el }) {
  el.innerHTML = `<style>${STYLES}</style><div class="root"><div class="body"></div></div>`;
  const frame = new Frame(/** @type {HTMLElement} */ (el.lastElementChild), null);
  /** @param {number} batch @param {unknown} inputs */
  const send = (batch, inputs) => model.send_msg({ batch, inputs });
  frame.addEventListener("failure", (event) => {
    frame.queue.disconnect(`Python failed: ${/** @type {CustomEvent} */ (event).detail}`);
    frame.queue.connect(send);
  });
  const removal = new AbortController();
  model.on("remove", () => removal.abort());
  frame.hide(model.hide);
  frame.attach({ model, view }, send, removal.signal);
}
