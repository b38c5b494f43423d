// A lesson's page as slides: its text, questions and cells, and each step of its figures.

import { make } from "../dom.js";
import { takeScreen } from "../figure/presenter.js";
import { Deck } from "./deck.js";
import { paginate } from "./pagination.js";

/** @import {BoundaryLab} from "../element/element.js" */
/** @import {Slide} from "./deck.js" */

/**
 * @param {import("../navigation/page.js").Page} page
 * @param {Map<Element | null, {slides: Slide[]}>} staged each figure that has steps, by its block
 */
export function offerLecture(page, staged) {
  for (const figure of document.querySelectorAll(".numbered > boundary-lab")) {
    const caption = figure.parentElement?.querySelector("figcaption")?.cloneNode(true);
    if (caption) figure.prepend(make("p", { slot: "caption" }, ...caption.childNodes));
  }
  const blocks = [...document.querySelectorAll("main > :is(h1, h1 ~ *):not(.progress)")];
  const deck = new Deck(
    paginate(blocks).flatMap((each) => (Array.isArray(each) ? [{ parts: each }] : slidesOf(each))),
    page,
  );
  document
    .getElementById("present-lesson")
    ?.addEventListener("click", () => (deck.show(0), takeScreen()));
  const isAskedFor = () => new URLSearchParams(location.hash.slice(1)).get("present") === "true";
  page.followFragment(() => (isAskedFor() ? deck.resume() : deck.stop()));

  /** @param {Element} block a figure, or what holds it @returns {Slide[]} */
  function slidesOf(block) {
    const figures = block.matches("boundary-lab")
      ? [block]
      : block.querySelectorAll("boundary-lab");
    return (
      staged.get(block.closest(".staged"))?.slides ??
      [...figures].map((figure) => ({ figure: /** @type {BoundaryLab} */ (figure) }))
    );
  }
}
