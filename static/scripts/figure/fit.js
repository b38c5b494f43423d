// Shares a presented figure's screen between its plots and the rest, by trying layouts.
// The plots get a third of it, then the rest what it needs, and then the plots what is left.
// styles/present.css turns the numbers into the layout.

const LEAST_SHARE = 0.34;
/**
 * The plots' part of the width if the rest is beside them, or of the height if it is below.
 * @type {Record<string, number[]>}
 */
const SHARES = { beside: [0.48, 0.74], below: [0.45, 0.86], "beside with-caption": [0.5, 0.66] };
/** Any other tool changes what a tap does, so its switch must be seen. */
const MOVE_TOOL = `[data-control=tool]:has([value='"move"']:checked)`;
/** A figure's first controls are those that it is about, unless they only change its data. */
const MAIN_CONTROLS = 3;
const INCIDENTAL = `.note, .file, .group, [data-control=open_code],
  :is([data-control=dataset], [data-control=resample], ${MOVE_TOOL}):not(:first-child)`;
const NARROWEST_FOR_TWO = 600; // pixels, for plots and the rest side by side

/** @typedef {{rest: string, share: number, folded: string[]}} Layout */

export class Fitter {
  /** The parts that are folded even if there is room. @type {string[]} */
  #onRequest = [];
  /** Hides what goes behind the button More. */
  #folds = document.createElement("style");
  #fitted = "";
  #root;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    root.append(this.#folds);
  }

  /**
   * @param {object} options
   * @param {boolean} options.whole fold nothing, and let the rest scroll
   * @param {boolean} [options.keep] leave the layout as it is, unless it no longer fits
   */
  fit({ whole, keep = false }) {
    const root = this.#root;
    if (!root.querySelector(".plots")) return;
    const shapes = this.#shown(".plot").map(({ style }) => style.getPropertyValue("--aspect"));
    const subject = () => `${shapes} ${this.#captionHeight} ${this.#shown(".controls > *").length}`;
    const scrolls = root.dataset.rest?.includes("scrolling");
    const fits = () => !this.#overflows(".plots") && (scrolls || !this.#overflows(".figure"));
    if (keep && subject() === this.#fitted && fits()) return;

    root.classList.add("fitting");
    this.#folds.textContent = "";
    const { all, extras } = this.#parts();
    // Whoever wrote steps, or hid some parts, has already chosen what the point needs.
    const hasSteps = this.#hasSteps;
    const isChosen = hasSteps || !!root.querySelector("style#hidden:not(:empty)");
    this.#onRequest = whole ? [] : [".tools", ...(isChosen ? [] : extras)];
    const foldable = all.filter(
      (part) => !this.#onRequest.includes(part) && this.#shown(part).length,
    );
    // A step's words may name any of its controls, so its plots give way before anything is folded.
    const unfolded = hasSteps && !whole ? this.#best([]) : undefined;
    const best = whole ? undefined : (unfolded ?? this.#best(foldable));
    const isWide = root.offsetWidth > root.offsetHeight;
    const [rest, share] = isWide ? ["beside scrolling", 0.62] : ["below scrolling", 0.45];
    this.#apply(best ?? { rest, share, folded: [] });
    this.#growPlots();
    this.#fitted = subject();
    root.classList.remove("fitting");
  }

  get #captionHeight() {
    return this.#shown(".caption")[0]?.offsetHeight ?? 0;
  }

  get #hasSteps() {
    return this.#root.matches(":host([staged]) *");
  }

  /** @param {string[]} foldable @returns {Layout | undefined} */
  #best(foldable) {
    const layouts = ["beside", "below"].flatMap((rest) => this.#layOut(rest, foldable) ?? []);
    layouts.sort((a, b) => shortfall(a) - shortfall(b) || b.area - a.area);
    // Words beside the plots leave them still from step to step. A title goes there only for room.
    if (this.#captionHeight && (this.#hasSteps || !layouts[0] || shortfall(layouts[0]) > 0)) {
      const beside = this.#layOut("beside with-caption", foldable);
      if (beside && (!layouts[0] || shortfall(beside) <= shortfall(layouts[0]))) return beside;
    }
    return layouts[0];
  }

  /** Selectors of all the parts, with the least missed first, and of those that are extras. */
  #parts() {
    const all = [...this.#root.querySelectorAll(".controls > *")];
    /** @type {[string[], string[]]} */ const [main, others] = [[], []];
    let count = 0;
    for (const control of this.#shown(".controls > *")) {
      const isMain = count < MAIN_CONTROLS && !control.matches(INCIDENTAL);
      (isMain ? main : others).unshift(`.controls > :nth-child(${all.indexOf(control) + 1})`);
      if (isMain && !control.matches("button")) count += 1;
    }
    return {
      extras: [".details", ...others, ".formula"],
      all: [".details", ...others, ".message", ".legend", ".formula", ...main, ".readouts"],
    };
  }

  /**
   * @param {string} rest @param {string[]} foldable
   * @returns {(Layout & {area: number}) | null} null if no folding makes it fit
   */
  #layOut(rest, foldable) {
    if (rest !== "below" && this.#root.offsetWidth < NARROWEST_FOR_TWO) return null;
    const [fewest, most] = SHARES[rest];
    /** @param {number} share */
    const areaAt = (share) => (this.#apply({ rest, share, folded: [] }), this.#growPlots());
    const wanted = Math.min(LEAST_SHARE, areaAt(most) * 0.98);
    const isRoomy = (/** @type {number} */ share) => areaAt(share) >= wanted;
    const least = foldable.length ? lastThat(isRoomy, most, fewest) : fewest;
    /** @param {number} share @param {string[]} folded */
    const fits = (share, folded) => (
      this.#apply({ rest, share, folded }),
      !this.#overflows() && !this.#overflows(".caption")
    );
    /** @type {string[]} */ let folded = [];
    while (!fits(least, folded) && folded.length < foldable.length) {
      folded = foldable.slice(0, folded.length + 1);
    }
    const share = lastThat((each) => fits(each, folded), least, most);
    return fits(share, folded) ? { rest, share, folded, area: this.#growPlots() } : null;
  }

  /** The plots have one height, and wrap as words do. Gives their part of the screen. */
  #growPlots() {
    const root = this.#root;
    /** @param {number} row */
    const fits = (row) => (root.style.setProperty("--row", `${row}px`), !this.#overflows(".plots"));
    fits(lastThat(fits, 0, root.offsetHeight, 8));
    const areas = this.#shown(".area").map((area) => area.offsetWidth * area.offsetHeight);
    return areas.reduce((sum, area) => sum + area, 0) / (root.offsetWidth * root.offsetHeight);
  }

  /** @param {Layout} layout */
  #apply({ rest, share, folded }) {
    const selectors = [...this.#onRequest, ...folded].map((part) => `.presented ${part}`);
    const rule = selectors.length ? `${selectors} {display: none !important}` : "";
    if (rule !== this.#folds.textContent) this.#folds.textContent = rule;
    this.#root.dataset.rest = rest;
    this.#root.style.setProperty("--share", String(share));
    this.#root.style.setProperty("--top", `${this.#captionHeight}px`);
  }

  #overflows(selector = ".figure") {
    const box = /** @type {HTMLElement} */ (this.#root.querySelector(selector));
    return box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1;
  }

  /** @param {string} selector */
  #shown(selector) {
    const parts = /** @type {NodeListOf<HTMLElement>} */ (this.#root.querySelectorAll(selector));
    return [...parts].filter((part) => part.offsetHeight);
  }
}

/** Plots that are too small count for more than any folding. @param {Layout & {area: number}} layout */
function shortfall({ area, folded }) {
  return Math.max(0, LEAST_SHARE - area) * 1000 + folded.length;
}

/**
 * Bisection, from a number at which something holds towards one at which it may not.
 * @param {(at: number) => boolean} holds @param {number} good @param {number} bad
 */
function lastThat(holds, good, bad, halvings = 5) {
  for (let round = 0; round < halvings; round++) {
    const middle = (good + bad) / 2;
    if (holds(middle)) good = middle;
    else bad = middle;
  }
  return good;
}
