// How high a frame must be to hold a figure on a student's screen, whatever the teacher's is.

/**
 * figure.css changes its layout at 520 and 680 pixels. A window of less than `below` leaves a frame
 * one of these `widths`, or one between them. A finger's controls are larger than a mouse's, and a
 * message may grow by a line, so each height gets some `room`.
 */
const SCREENS = [
  { below: Infinity, widths: [684, 860, 1100], room: 1.06 },
  { below: 760, widths: [524, 680], room: 1.1 },
  { below: 540, widths: [320, 400, 520], room: 1.12 },
];

/** @typedef {{below: number, height: number}[]} Heights for ever narrower windows */

/**
 * The figure is put back before anything is painted.
 * @param {HTMLElement} figure
 * @returns {Heights}
 */
export function frameHeights(figure) {
  const classes = figure.shadowRoot?.querySelector(".root")?.classList;
  const wasFramed = classes?.contains("framed");
  const place = /** @type {HTMLElement} */ (figure.parentElement).style;
  Object.assign(place, { height: `${figure.parentElement?.offsetHeight}px`, overflow: "clip" });
  classes?.add("framed");
  /** @param {number} width */
  const heightAt = (width) => ((figure.style.width = `${width}px`), figure.offsetHeight);
  const heights = SCREENS.map(({ below, widths, room }) => {
    return { below, height: Math.ceil((Math.max(...widths.map(heightAt)) * room) / 20) * 20 + 20 };
  });
  classes?.toggle("framed", wasFramed);
  figure.style.width = place.height = place.overflow = "";
  return heights;
}
