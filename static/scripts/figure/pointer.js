// Relays a mouse or a finger on the plots.

import { layOver, plotOf, withinPlot } from "./handles.js";
import { device, followPresses } from "./presses.js";

/** @import {Handle} from "./handles.js" */
/** @import {Target} from "./presses.js" */
/** @import {Input, Phase} from "./types.js" */
/** @typedef {{clientX: number, clientY: number}} Place */

const REACH_PX = { mouse: 12, touch: 22 };
const CHOSEN_MS = 3000; // for so long after a tap, a finger can drag that handle at once

/**
 * @param {HTMLElement} root
 * @param {(plot: number) => Handle[]} handlesOf
 * @param {(input: Input, gesture?: string) => void} send
 * @param {(input: Input | null, at: Place) => void} hover
 * @param {() => boolean} lags whether the picture is well behind the reader's inputs
 */
export function relayPointer(root, handlesOf, send, hover, lags) {
  // A finger hides what it holds, so a ring that is larger than it says when that can move.
  // The ring also stands in for a point that a slow model keeps from following the mouse.
  const halo = Object.assign(document.createElement("div"), { className: "halo", hidden: true });
  root.append(halo);
  /** @type {{plot: HTMLElement, held: Handle} | null} */ let chosen = null;
  let chosenTimer = 0;

  /** @param {HTMLElement} plot @param {Handle[]} among @param {PointerEvent} at */
  function nearest(plot, among, at) {
    const { width, height } = plot.getBoundingClientRect();
    const { u, v } = fractions(plot, at);
    let [found, reach] = [/** @type {Handle | undefined} */ (undefined), REACH_PX[device(at)]];
    for (const handle of among) {
      const distance = Math.hypot((handle.u - u) * width, (handle.v - v) * height);
      if (distance <= reach) [found, reach] = [handle, distance];
    }
    return found;
  }

  /** @param {HTMLElement} plot @param {{u: number, v: number}} place */
  function showHalo(plot, { u, v }) {
    layOver(root, halo, plot, { u, v });
    halo.hidden = false;
  }

  function letGo() {
    clearTimeout(chosenTimer);
    [chosen, halo.hidden] = [null, true];
  }

  /** @param {PointerEvent} start @returns {Target | null} */
  function targetOf(start) {
    const plot = plotOf(start.target);
    const again = plot && chosen?.plot === plot ? nearest(plot, [chosen.held], start) : undefined;
    letGo();
    if (!plot) return null;
    hover(null, start);
    const [index, background] = [Number(plot.dataset.plot), plot.dataset.background];
    const held =
      background === "paint" ? undefined : (again ?? nearest(plot, handlesOf(index), start));
    const [from, byFinger] = [fractions(plot, start), device(start) === "touch"];
    let dragging = false;

    /** @param {Phase} phase @param {Place} at */
    const relay = (phase, at) => {
      let { u, v } = fractions(plot, at);
      // A handle keeps its distance from the finger instead of jumping under it.
      if (held) [u, v] = [u + held.u - from.u, v + held.v - from.v];
      if (phase !== "tap" && (held || background !== "turn")) {
        [u, v] = [withinPlot(u), withinPlot(v)];
      }
      const draft = phase === "grab" || phase === "drag";
      const which = { plot: index, handle: held?.handle, item: held?.item };
      send({ kind: "pointer", phase, u, v, draft, ...which }, phase === "drag" ? phase : undefined);
      if (draft && (byFinger || (held && (!halo.hidden || lags())))) showHalo(plot, { u, v });
    };

    const tap = () => {
      relay("tap", start);
      if (!held || !byFinger) return;
      chosen = { plot, held };
      chosenTimer = window.setTimeout(letGo, CHOSEN_MS);
      showHalo(plot, held);
    };
    if (!held && background === "scroll") return { tap };
    return {
      tap,
      lifted: !!again,
      lift: () => showHalo(plot, held ?? from),
      drag(at) {
        if (!dragging) relay("grab", start);
        dragging = true;
        relay("drag", at);
      },
      drop: (at) => relay("drop", at),
      end: () => chosen || letGo(),
    };
  }

  followPresses(root, targetOf);

  root.addEventListener("pointermove", (event) => {
    const plot = plotOf(event.target);
    if (!plot || event.buttons || !event.isTrusted || device(event) !== "mouse") return;
    const index = Number(plot.dataset.plot);
    root.classList.toggle("over-handle", !!nearest(plot, handlesOf(index), event));
    if ("hovers" in plot.dataset) {
      hover({ kind: "hover", plot: index, ...fractions(plot, event) }, event);
    }
  });
  root.addEventListener("pointerout", (event) => hover(null, event));
}

/** @param {HTMLElement} plot @param {Place} at */
function fractions(plot, at) {
  const { left, bottom, width, height } = plot.getBoundingClientRect();
  return { u: (at.clientX - left) / width, v: (bottom - at.clientY) / height };
}
