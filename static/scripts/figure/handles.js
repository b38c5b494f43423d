// The places on a plot that can be picked up.

/** @import {PackedHandles} from "./types.js" */
/** @typedef {{handle: string, item: number, label: string, u: number, v: number}} Handle */

/** @param {PackedHandles[]} groups @returns {Handle[]} */
export function unpack(groups) {
  return groups.flatMap(({ name, label, places }) => {
    const xy = new Float32Array(Uint8Array.from(atob(places), (c) => c.charCodeAt(0)).buffer);
    const count = xy.length / 2;
    return Array.from({ length: count }, (_, item) => ({
      handle: name,
      item,
      label: count > 1 ? `${label} ${item + 1} of ${count}` : label,
      u: xy[2 * item],
      v: xy[2 * item + 1],
    }));
  });
}

/** @param {EventTarget | null} target @returns {HTMLElement | null} */
export function plotOf(target) {
  return target instanceof Element ? target.closest("[data-plot]") : null;
}

/** @param {number} fraction */
export function withinPlot(fraction) {
  return Math.min(0.99, Math.max(0.01, fraction));
}

/**
 * Where a point of the screen is within a figure, in the figure's own pixels.
 * @param {HTMLElement} root @param {number} x @param {number} y
 */
export function within(root, x, y) {
  const { left, top } = root.getBoundingClientRect();
  const by = Number(root.style.getPropertyValue("--magnification")) || 1;
  return [(x - left) / by, (y - top) / by];
}

/**
 * Put one of the figure's overlays at a place on a plot.
 * @param {HTMLElement} root @param {HTMLElement} overlay @param {HTMLElement} plot
 * @param {{u: number, v: number}} place
 */
export function layOver(root, overlay, plot, { u, v }) {
  const { left, bottom, width, height } = plot.getBoundingClientRect();
  const [x, y] = within(root, left + u * width, bottom - v * height);
  Object.assign(overlay.style, { left: `${x}px`, top: `${y}px` });
}
