// One life of a figure in the worker, from opening to closing or failure.

import { loadBokeh, showDocument } from "./bokeh.js";
import { python } from "./python-link.js";

/** @import {Frame} from "../frame/frame.js" */
/** @typedef {{widget: string, settings: object, hide: string, fragment: string, resume: object}} Request */

let lastFigure = 0;

/** A mistake in the element's attributes, which no retry would cure. */
export class Mistake extends Error {}

/**
 * Resolves when the figure is live.
 * @param {Frame} frame
 * @param {Request} request
 * @param {AbortSignal} signal closes the figure
 * @param {(error: unknown) => void} onFailure for a failure after it went live
 */
export async function runSession(frame, request, signal, onFailure) {
  const figure = ++lastFigure;
  const opening = python.call({ method: "open", figure, json: JSON.stringify(request) });
  signal.addEventListener("abort", () => python.call({ method: "close", figure }).catch(() => {}));
  // BokehJS loads while Python starts. Any sooner, it would hold up Python's own download.
  const bokeh = Promise.race([python.downloaded, opening]).then(loadBokeh);
  const [{ document: packet, rejected, notice }] = await Promise.all([opening, bokeh]);
  signal.throwIfAborted();
  if (rejected) throw new Mistake(rejected);

  const holder = frame.root.appendChild(document.createElement("div"));
  holder.className = "unseen";
  /** @param {number} batch @param {unknown[]} inputs */
  const send = (batch, inputs) =>
    python
      .call({ method: "respond", figure, batch, json: JSON.stringify(inputs) })
      .then(async ({ patch, state }) => {
        const shown = await showing;
        if (signal.aborted) return;
        shown.apply(patch);
        await frame.receive(JSON.parse(state));
      })
      .catch((error) => signal.aborted || onFailure(error));
  /** @type {ReturnType<typeof showDocument>} */
  let showing;
  await new Promise((resolve, reject) => {
    showing = showDocument(packet, holder, (component) => {
      if (!signal.aborted) resolve(frame.attach(component, send, signal));
    });
    showing.catch(reject);
    signal.addEventListener("abort", () => {
      showing.then(
        (shown) => shown.remove(),
        () => {},
      );
      holder.remove();
    });
  });
  if (notice) frame.notify({ text: notice, problem: true });
}
