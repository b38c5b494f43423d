// A lesson's page: its figures follow their steps, and what the reader does is remembered.

import { DOABLE } from "../coursework/outline.js";
import { download } from "../dom.js";
import { onEachPage } from "../navigation/page.js";
import { go } from "../navigation/swap.js";
import { say } from "../notice.js";
import { offerLecture } from "../slides/lecture.js";
import { pageAt } from "../storage/identity.js";
import { moves, store } from "../storage/site.js";
import { showFeedback } from "./feedback.js";
import { Progress } from "./progress.js";
import { Question } from "./questions.js";
import { Steps } from "./steps.js";

onEachPage("lesson", (page) => {
  /** @param {string} selector */
  const all = (selector) =>
    /** @type {HTMLElement[]} */ ([...page.body.querySelectorAll(selector)]);

  page.followFragment(goOnIfMoved);
  const progress = new Progress(page);
  for (const block of all(".asked")) new Question(block, progress);
  for (const element of all(DOABLE)) showFeedback(element, progress);
  // Its figures hold the reader's work too, and only a fresh page is sure to have none.
  page.listen(store, "deleted", () => location.reload());
  all(".notebook button")[0]?.addEventListener("click", () =>
    saveNotebook(all("boundary-cell")[0]),
  );
  const staged = new Map(all(".staged").map((block) => [block, new Steps(block, progress, page)]));
  offerLecture(page, staged);
});

function goOnIfMoved() {
  const { pathname, search, hash } = location;
  const home = moves.homeOf(pageAt(pathname), hash.slice(1));
  if (home) go(`${origin}${home}.html${search}${hash}`, "replace");
}

/** @param {any} cell any of the page's */
async function saveNotebook(cell) {
  await customElements.whenDefined("boundary-cell");
  await cell
    .notebook()
    .then(download, (/** @type {Error} */ { message }) =>
      say(`The notebook was not saved. ${message}`),
    );
}
