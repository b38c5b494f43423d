// How high a frame must be to hold a figure on a student's screen, whatever the teacher's is.

/** figure.css has one column below 680 pixels. Each layout is highest at one of these widths. */
const WIDTHS = { narrow: [320, 400, 519, 520, 679], wide: [680, 860, 1100] };
/** A finger's controls are larger than a mouse's, and a message may grow by a line or two. */
const ROOM = { narrow: 1.15, wide: 1.06 };

/** @typedef {{narrow: number, wide: number}} Heights */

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
  /** @param {keyof Heights} layout */
  const highest = (layout) => {
    const heights = WIDTHS[layout].map((width) => {
      figure.style.width = `${width}px`;
      return figure.offsetHeight;
    });
    return Math.ceil((Math.max(...heights) * ROOM[layout]) / 20) * 20 + 20;
  };
  const heights = { narrow: highest("narrow"), wide: highest("wide") };
  classes?.toggle("framed", wasFramed);
  figure.style.width = place.height = place.overflow = "";
  return heights;
}
