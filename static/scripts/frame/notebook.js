// A frame in a notebook or under `panel serve`, where Panel carries the messages.

/* global STYLES -- app/widgets/parts/standalone.py puts the styles before this script */

import { Frame } from "./frame.js";

/** @param {{model: any, view: any, el: HTMLElement}} component */
export function render({ model, view, el }) {
  el.innerHTML = `<style>${STYLES}</style><div class="root"><div class="body"></div></div>`;
  const frame = new Frame(/** @type {HTMLElement} */ (el.lastElementChild), null);
  /** @param {number} batch @param {unknown} inputs */
  const send = (batch, inputs) => model.send_msg({ batch, inputs });
  model.on("state", () => {
    const state = JSON.parse(model.state);
    if (!state.failure) return frame.receive(state);
    frame.queue.disconnect(`Python failed: ${state.failure}`);
    frame.queue.connect(send);
  });
  const removal = new AbortController();
  model.on("remove", () => removal.abort());
  frame.hide(model.hide);
  frame.attach({ model, view }, send, removal.signal);
}
