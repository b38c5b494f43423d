// present.html: a sequence from a link or a file. Behind the show, the page lists its slides.

import { make } from "../dom.js";
import { takeFiles } from "../dropping.js";
import { onEachPage, partsOf } from "../navigation/page.js";
import { captionOf } from "./captions.js";
import { Deck } from "./deck.js";
import { fragmentFor, keep, kept, slidesIn, slidesInLink, versioned } from "./sequence.js";

/** @import {SavedSlide} from "./sequence.js" */
/** @import {Page} from "../navigation/page.js" */

const byId = partsOf("present");
let shown = new AbortController();

onEachPage("present", (page) => {
  takeFiles(byId("opening"), ([found]) => openFile(page, found));
  page.followFragment(() => followAddress(page));
});

/** @param {Page} page @param {SavedSlide[]} slides */
function show(page, slides) {
  if (!page.isShown) return;
  shown.abort();
  shown = new AbortController();
  const onShow = slides.map((slide) => ({ figure: figureOf(slide) }));
  const rows = onShow.map(({ figure }, index) =>
    make("li", {}, make("p", {}, ...captionOf(slides[index])), figure),
  );
  byId("slides").replaceChildren(...rows);
  byId("report").textContent = "";
  new Deck(onShow, page, shown.signal).resume();
}

/** @param {SavedSlide} slide */
function figureOf(slide) {
  const { widget, settings, hide, theme, caption } = versioned(slide);
  const figure = make("boundary-lab", { widget, settings: JSON.stringify(settings), hide, theme });
  if (caption) figure.append(make("p", { slot: "caption", class: "own" }, ...captionOf(slide)));
  return figure;
}

/** @param {Page} page */
async function followAddress(page) {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [packed, name] = [fields.get("slides"), fields.get("kept")];
  try {
    const slides = packed !== null ? await slidesInLink(packed) : name ? await kept(name) : [];
    if (name && !slides.length) throw new Error("It works only in the browser that made it.");
    show(page, slides);
  } catch (error) {
    show(page, []);
    byId("report").textContent = `This link did not open. ${/** @type {Error} */ (error).message}`;
  }
}

/** @param {Page} page @param {import("../dropping.js").Found} [found] */
async function openFile(page, found) {
  if (!found) return void (byId("report").textContent = "That has no files.");
  const { file, path } = found;
  try {
    const slides = await slidesIn(file);
    const fragment = await fragmentFor(slides);
    // Without storage, a sequence that is too long for a link lasts until the page is reloaded.
    if (!fragment) await keep("opened", () => slides).catch(() => {});
    if (page.isShown) history.pushState(null, "", `#${fragment ?? "kept=opened"}`);
    show(page, slides);
  } catch (error) {
    byId("report").textContent = `${path} was not opened. ${/** @type {Error} */ (error).message}`;
  }
}
