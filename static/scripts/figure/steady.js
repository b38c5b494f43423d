// Keeps the control that was last touched where it is, when text above it grows or shrinks.
//
// The controls take up the difference with a margin, which leaves the plot still and works in a
// frame too. A negative margin hides text, so once the finger is up the page scrolls instead.

export class Steadier {
  /** @type {Element | null} */ #touched = null;
  #fingerIsDown = false;
  #margin = 0;
  #width = 0;
  #root;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    root.addEventListener("pointerdown", ({ target, pointerType }) => {
      const byFinger = pointerType !== "mouse" && target instanceof Element;
      this.#touched = byFinger ? target.closest(".controls [data-control]") : null;
      this.#fingerIsDown = true;
    });
    for (const type of ["pointerup", "pointercancel"]) {
      root.addEventListener(type, () => {
        this.#fingerIsDown = false;
        this.around(() => {});
      });
    }
  }

  /** @param {() => void} change to the figure's HTML */
  around(change) {
    const touched = this.#touched;
    const before = touched?.getBoundingClientRect();
    change();
    this.#keepRoom();
    const inSight = before && before.bottom > 0 && before.top < innerHeight;
    if (!inSight || !touched?.isConnected) return this.#setMargin(0);
    const moved = () => touched.getBoundingClientRect().top - before.top;
    this.#setMargin(Math.max(this.#margin - moved(), this.#fingerIsDown ? -Infinity : 0));
    if (moved() > 0) scrollBy({ top: moved(), behavior: "instant" });
  }

  /** What someone's code prints may be of any length. It keeps the most room that it has needed. */
  #keepRoom() {
    const details = this.#root.querySelector(".code-figure .details:not(:empty)");
    if (!(details instanceof HTMLElement)) return;
    if (details.offsetWidth !== this.#width) this.#root.style.removeProperty("--printed");
    this.#width = details.offsetWidth;
    this.#root.style.setProperty("--printed", `${details.offsetHeight}px`);
  }

  /** @param {number} pixels */
  #setMargin(pixels) {
    if (pixels !== this.#margin) this.#root.style.setProperty("--slack", `${pixels}px`);
    this.#margin = pixels;
  }
}
