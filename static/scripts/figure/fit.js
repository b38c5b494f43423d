// Shares a presented figure's screen between its plots and the rest, by trying layouts.
// styles/present.css turns these numbers into the layout.

/** What goes behind the button More, in turn, until the plots have their third of the screen. */
const FOLDS = ["", "details", "details formula", "details controls", "details controls formula"];
const LEAST_SHARE = 1 / 3;
/** The part of the width that plots may take with the rest beside them, or of the height if below. */
const SHARES = {
  beside: [0.72, 0.66, 0.6, 0.56, 0.52],
  below: [0.88, 0.8, 0.74, 0.68, 0.62, 0.56, 0.5],
};
const HALVINGS = 8;

/** @typedef {{rest: string, folded: string, share: number, row: number}} Layout */

/**
 * @param {HTMLElement} root
 * @param {{keep?: boolean}} [options] with `keep`, the layout stays unless it no longer fits
 * @returns {boolean} whether all of the figure is in view
 */
export function fit(root, { keep = false } = {}) {
  const [figure, plots] = [".figure", ".plots"].map((part) => root.querySelector(part));
  if (!(figure instanceof HTMLElement && plots instanceof HTMLElement)) return true;
  const shapes = visible(plots, ".plot").map((plot) => plot.style.cssText.slice(0, 14));
  const subject = `${shapes} ${root.offsetWidth}`;
  const unfolded = root.classList.contains("unfolded");
  const stillFits = root.dataset.fitted === subject && (unfolded || !overflows(figure));
  if (!(keep && stillFits && !overflows(plots))) {
    root.dataset.fitted = subject;
    apply(root, (!unfolded && bestLayout(root, figure, plots)) || scrolling(root, plots));
  }
  return !unfolded && !root.dataset.folded;
}

/** @param {HTMLElement} root @param {HTMLElement} figure @param {HTMLElement} plots */
function bestLayout(root, figure, plots) {
  /** @type {(Layout & {area: number}) | null} */ let best = null;
  for (const folded of FOLDS) {
    for (const [rest, shares] of Object.entries(SHARES)) {
      const share = shares.find((share) => {
        apply(root, { rest, folded, share, row: 0 });
        return !overflows(figure);
      });
      if (!share) continue;
      const found = { rest, folded, share, ...tallestRow(root, plots) };
      // Folding must gain something: a long, low plot is no larger for it.
      if (found.area > (best?.area ?? 0) * (best?.folded === folded ? 1 : 1.15)) best = found;
    }
    if (best && best.area >= LEAST_SHARE * root.offsetWidth * root.offsetHeight) break;
  }
  return best;
}

/** With nothing folded. @param {HTMLElement} root @param {HTMLElement} plots */
function scrolling(root, plots) {
  const [rest, share] = root.offsetWidth > root.offsetHeight ? ["beside", 0.62] : ["below", 0.45];
  const layout = { rest: `${rest} scrolling`, folded: "", share, row: 0 };
  apply(root, layout);
  return { ...layout, ...tallestRow(root, plots) };
}

/** The plots have one height, and wrap as words do. @param {HTMLElement} root @param {HTMLElement} plots */
function tallestRow(root, plots) {
  let [row, tooTall] = [0, plots.offsetHeight];
  for (let round = 0; round < HALVINGS; round++) {
    const middle = (row + tooTall) / 2;
    root.style.setProperty("--row", `${middle}px`);
    if (overflows(plots)) tooTall = middle;
    else row = middle;
  }
  root.style.setProperty("--row", `${row}px`);
  const areas = visible(plots, ".area").map((area) => area.offsetWidth * area.offsetHeight);
  return { row, area: areas.reduce((sum, area) => sum + area, 0) };
}

/** @param {HTMLElement} root @param {Layout} layout */
function apply(root, { rest, folded, share, row }) {
  Object.assign(root.dataset, { rest, folded });
  root.style.setProperty("--share", String(share));
  root.style.setProperty("--row", `${row}px`);
}

/** @param {HTMLElement} box */
function overflows(box) {
  return box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1;
}

/** @param {HTMLElement} plots @param {string} selector */
function visible(plots, selector) {
  return /** @type {HTMLElement[]} */ ([...plots.querySelectorAll(selector)]).filter(
    (part) => part.offsetParent,
  );
}
