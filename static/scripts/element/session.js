// One life of a figure in the worker, from opening to closing or failure.

import { loadBokeh, showDocument } from "./bokeh.js";
import { python } from "./python-link.js";

/** @import {Display} from "../figure/display.js" */
/** @import {Fence, Method} from "../worker/figures.js" */
/** @import {Packet} from "./bokeh.js" */
/** @typedef {{widget: string, fence?: Fence, settings: object, hide: string, fragment: string, resume: object}} Request */

let lastFigure = 0;

/** A mistake in the element's attributes, which no retry would cure. */
export class Mistake extends Error {}

/**
 * Resolves when the figure is live. Until Panel and BokehJS have loaded, it answers in SVG.
 * @param {Display} display
 * @param {Request} request
 * @param {AbortSignal} signal closes the figure
 * @param {(error: unknown) => void} onFailure for a failure to answer an input
 */
export async function runSession(display, { fence, ...request }, signal, onFailure) {
  const figure = ++lastFigure;
  /** @param {Method} method @param {string} [json] @param {Fence} [fence] */
  const call = async (method, json, fence) => {
    const result = await python.call({ method, figure, json, fence });
    signal.throwIfAborted();
    return result;
  };
  /** @param {Method} method */
  const inputsTo = (method) => (/** @type {string} */ json) =>
    call(method, json).catch((error) => void (signal.aborted || onFailure(error)));

  const opening = call("open", JSON.stringify(request), fence);
  signal.addEventListener("abort", () => python.close(figure));
  // BokehJS loads while Python starts. Any sooner, it would hold up Python's own download.
  const bokeh = Promise.race([python.downloaded, opening]).then(loadBokeh);
  bokeh.catch(() => {}); // it is awaited below, unless something else fails first
  const { state, linked, rejected, notice } = await opening;
  if (rejected) throw new Mistake(rejected);
  if (notice) display.notify({ text: notice, problem: true });
  if (state) {
    const panel = call("start"); // first, so that Python works on while the page draws
    display.answerInSvg(state, inputsTo("play"));
    await Promise.all([panel, bokeh]);
    signal.throwIfAborted();
    // The worker answers in order, so the document is of the figure after every input sent so far.
    display.queue.hold();
  }
  const [packet] = await Promise.all([linked ?? call("link"), bokeh]);
  signal.throwIfAborted();
  await show(display, packet, inputsTo("exchange"), signal);
}

/**
 * @param {Display} display
 * @param {Packet} packet
 * @param {(patch: string) => Promise<Packet | undefined>} exchange
 * @param {AbortSignal} signal
 */
function show(display, packet, exchange, signal) {
  const holder = display.root.appendChild(document.createElement("div"));
  holder.className = "unseen";
  return new Promise((resolve, reject) => {
    const showing = showDocument(packet, holder, exchange, (component) => {
      if (!signal.aborted) resolve(display.attach(component, signal));
    });
    showing.catch(reject);
    signal.addEventListener("abort", () => {
      showing.then(
        (remove) => remove(),
        () => {},
      );
      holder.remove();
    });
  });
}
