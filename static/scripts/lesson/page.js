// A lesson's page: its figures follow their steps, and what the reader does is remembered.

import "../coursework/cards.js";
import { DOABLE } from "../coursework/outline.js";
import { download, make } from "../dom.js";
import { say } from "../notice.js";
import { Deck } from "../slides/deck.js";
import { store } from "../storage/site.js";
import { showFeedback } from "./feedback.js";
import { Progress } from "./progress.js";
import { Question } from "./questions.js";
import { Steps } from "./steps.js";

/** @import {BoundaryLab} from "../element/element.js" */

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

const progress = new Progress();
for (const block of all(".asked")) new Question(block, progress);
for (const element of all(DOABLE)) showFeedback(element, progress);
// Its figures hold the reader's work too, and only a fresh page is sure to have none.
store.addEventListener("deleted", () => location.reload());

document.querySelector(".notebook button")?.addEventListener("click", async () => {
  await customElements.whenDefined("boundary-cell");
  const cell = /** @type {import("../cell/element.js").BoundaryCell} */ (all("boundary-cell")[0]);
  cell.notebook().then(download, ({ message }) => say(`The notebook was not saved. ${message}`));
});

const slides = all("boundary-lab").flatMap((element) => {
  const [figure, block] = [/** @type {BoundaryLab} */ (element), element.closest(".staged")];
  if (block instanceof HTMLElement) return new Steps(block, progress).slides;
  const caption = figure.closest("figure")?.querySelector("figcaption")?.cloneNode(true);
  if (caption) figure.append(make("p", { slot: "caption" }, ...caption.childNodes));
  return [{ figure }];
});
const deck = new Deck(slides);
if (new URLSearchParams(location.hash.slice(1)).get("present") === "true") deck.resume();
