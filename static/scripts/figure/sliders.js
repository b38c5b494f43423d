// Moves the sliders on a touch screen. Left to the browser, one jumps to any finger that lands on
// it, though that finger may be about to scroll. So there figure.css turns their own pointing off.

import { followPresses } from "./presses.js";

const THUMB_PX = 16;

/** @param {HTMLElement} root */
export function slideByHand(root) {
  followPresses(root, (start) => {
    const slider = sliderUnder(start);
    if (!slider || start.clientY < slider.getBoundingClientRect().top) return null;

    /** @param {PointerEvent} at */
    const drag = ({ clientX }) => {
      slider.focus({ preventScroll: true }); // playground.css shows the plot of the control in use
      const { left, width } = slider.getBoundingClientRect();
      const [low, high, before] = [Number(slider.min), Number(slider.max), slider.value];
      const fraction = (clientX - left - THUMB_PX / 2) / (width - THUMB_PX);
      slider.valueAsNumber = low + fraction * (high - low);
      if (slider.value !== before) slider.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const drop = () => slider.dispatchEvent(new Event("change", { bubbles: true }));
    return { drag, drop, tap: () => (drag(start), drop()) };
  });
  // This follows a tap, and would take the focus away again.
  root.addEventListener("mousedown", (event) => sliderUnder(event) && event.preventDefault());
}

/** @param {Event} event */
function sliderUnder({ target }) {
  const isControl = target instanceof Element && target.matches(".slider");
  return isControl ? target.querySelector("input") : null;
}
