// A lesson's page: its figures follow their steps, and what the reader does is remembered.

import "../coursework/cards.js";
import { DOABLE } from "../coursework/outline.js";
import { download } from "../dom.js";
import { say } from "../notice.js";
import { offerLecture } from "../slides/lecture.js";
import { store } from "../storage/site.js";
import { showFeedback } from "./feedback.js";
import { Progress } from "./progress.js";
import { Question } from "./questions.js";
import { Steps } from "./steps.js";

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

offerLecture(new Map(all(".staged").map((block) => [block, new Steps(block, progress).slides])));
