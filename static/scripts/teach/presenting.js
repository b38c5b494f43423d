// The teacher's slides: adding to them, putting them in order, and taking them away.

import { SITE } from "../assets.js";
import { copied } from "../cell/sharing.js";
import { saveDocument } from "../documents.js";
import { button, counted, make } from "../dom.js";
import { takeFiles } from "../dropping.js";
import { ifLong } from "../figure/long-links.js";
import { partsOf } from "../navigation/page.js";
import { go } from "../navigation/swap.js";
import { say } from "../notice.js";
import {
  fragmentFor,
  keep,
  kept,
  MOST_SLIDES,
  SEQUENCE,
  slidesIn,
  versioned,
} from "../slides/sequence.js";
import { whyNotKept } from "../storage/failures.js";

/** @import {SavedSlide} from "../slides/sequence.js" */
/** @import {Arranger} from "./arranger.js" */
/** @typedef {SavedSlide & {id?: number}} Slide its id tells it from the others, in any tab */

const byId = partsOf("teach");
const DRAFT = "draft";
/** @type {Slide[]} */ let slides = [];
let hasStorage = true;
/** @type {Arranger} */ let arranger;
/** A slide may be waiting for Python, and the sequence must not leave without it. */
let adding = Promise.resolve();

/** @param {...(Node | string)} message */
const report = (...message) => byId("slides-report").replaceChildren(...message);
/** @param {SavedSlide} slide */
const named = (slide) => ({ ...slide, id: Math.random() });
const finished = () => adding.then(() => slides.map((slide) => ({ ...slide, id: undefined })));

/** @param {import("../navigation/page.js").Page} page @param {Arranger} stage */
export function editSlides(page, stage) {
  arranger = stage;
  byId("add-slide").addEventListener("submit", (/** @type {Event} */ event) => {
    event.preventDefault();
    adding = Promise.all([adding, addSlide(byId("caption").value)]).then(() => {});
  });
  // The typesetter is large, and comes only for someone who writes a caption.
  byId("sequence").addEventListener("input", async (/** @type {Event} */ { target }) => {
    if (!(target instanceof HTMLInputElement && target.type === "text")) return;
    const { captionOf } = await import("../slides/captions.js");
    const preview = byId("caption-preview");
    preview.replaceChildren(...captionOf({ caption: target.value, markdown: true }));
    target.closest("form, div")?.append(preview);
  });
  byId("present-slides").addEventListener("click", async () => {
    const fragment = await fragmentFor(await finished());
    if (page.isShown) go(`${SITE}present.html#${fragment ?? `kept=${DRAFT}`}`);
  });
  byId("copy-slides").addEventListener("click", copyLink);
  byId("save-slides").addEventListener("click", async () => {
    try {
      saveDocument(SEQUENCE, { slides: await finished() }, "slides.json");
      report(`Saved as slides.json. ${carried()}`);
    } catch (error) {
      report(/** @type {Error} */ (error).message);
    }
  });
  takeFiles(byId("sequence"), async ([found]) => {
    if (!found) return report("That has no files.");
    const { file, path } = found;
    try {
      const opened = (await slidesIn(file)).map(named);
      await changeWithUndo(`${path} has taken the place of your slides.`, () => opened);
    } catch (error) {
      report(`${path} was not opened. ${/** @type {Error} */ (error).message}`);
    }
  });
  const catchUp = () => change((all) => all);
  page.keepUpWith(window, "focus", catchUp);
  draw();
  catchUp();
}

/** @param {string} caption */
async function addSlide(caption) {
  if (slides.length >= MOST_SLIDES) return say(`A sequence can have ${MOST_SLIDES} slides.`);
  const slide = await onStage();
  if (!slide) return;
  if (byId("caption").value === caption) byId("caption").value = "";
  await change((all) => [...all, named({ ...slide, caption: caption.trim(), markdown: true })]);
}

async function onStage() {
  if (arranger.isCell) {
    return void (byId("waiting").textContent = "A slide is a figure, so choose one above.");
  }
  const wait = (/** @type {boolean} */ isWaiting) => {
    byId("waiting").textContent = isWaiting ? "Waiting for the figure…" : "";
    arranger.gallery.disabled = isWaiting; // another figure would end this one
  };
  wait(arranger.element.getAttribute("status") !== "live");
  try {
    const { widget, settings, hide, theme, carries } = await arranger.shared();
    return { widget, settings: { version: SETTINGS_VERSION, ...settings }, hide, theme, carries };
  } catch (error) {
    return say(`No slide was made. ${/** @type {Error} */ (error).message}`);
  } finally {
    wait(false);
  }
}

/** @param {(slides: Slide[]) => Slide[]} how */
async function change(how, redraws = true) {
  const outline = () => JSON.stringify(slides.map(({ id, caption }) => [id, caption]));
  const [before, unstored] = [outline(), how(slides)];
  try {
    if (hasStorage) await keep(DRAFT, how);
    slides = hasStorage ? await kept(DRAFT) : unstored;
  } catch (error) {
    if (unstored === slides) return;
    [slides, hasStorage] = [unstored, false];
    say(`${whyNotKept(error)} Save your slides as a file.`);
  }
  if (redraws && before !== outline()) draw();
}

/** @param {string} message @param {(slides: Slide[]) => Slide[]} how */
async function changeWithUndo(message, how) {
  const before = slides;
  await change(how);
  const after = slides;
  // Whatever has been added since stays.
  const since = (/** @type {Slide[]} */ all) =>
    all.filter(({ id }) => ![...before, ...after].some((slide) => slide.id === id));
  const undo = () => (say(""), change((all) => [...before, ...since(all)]));
  if (before.length) say(message, { Undo: undo });
}

function draw() {
  const list = byId("slide-list");
  const focused = document.activeElement?.closest("#slide-list [data-key]");
  const preview = byId("caption-preview");
  preview.replaceChildren();
  byId("add-slide").append(preview);
  list.replaceChildren(...slides.map(row));
  list.querySelector(`[data-key="${focused?.getAttribute("data-key")}"]`)?.focus();
  for (const id of ["present", "copy", "save"]) byId(`${id}-slides`).disabled = !slides.length;
  report(slides.length ? `${counted(slides.length, "slide")}. ${carried()}` : "");
}

/** @param {Slide} slide @param {number} index */
function row(slide, index) {
  const { id, widget } = slide;
  /** @param {Partial<Slide>} news @returns {(all: Slide[]) => Slide[]} */
  const edited = (news) => (all) => all.map((own) => (own.id === id ? { ...own, ...news } : own));
  /** @param {number} by @returns {(all: Slide[]) => Slide[]} */
  const moved = (by) => (all) => {
    const at = all.findIndex((own) => own.id === id);
    return at < 0 ? all : all.toSpliced(at, 1).toSpliced(Math.max(0, at + by), 0, all[at]);
  };
  /** @param {string} label @param {string} title @param {() => unknown} act */
  const tool = (label, title, act) =>
    button(label, act, {
      title,
      "aria-label": `${title}: slide ${index + 1}`,
      "data-key": id + label,
    });

  const caption = make("input", { type: "text", maxlength: "400", value: slide.caption });
  caption.ariaLabel = `Caption of slide ${index + 1}`;
  caption.oninput = () => change(edited({ caption: caption.value, markdown: true }), false);
  const title = arranger.titleOf(widget);
  const tools = [
    tool(
      "Show",
      "Show it above",
      () => (arranger.open(versioned(slide)), byId("arranging").scrollIntoView()),
    ),
    tool("Replace", "Replace it with the figure above", async () => {
      const news = await onStage();
      const message = `Slide ${index + 1} is now the figure above.`;
      if (news) changeWithUndo(message, edited({ ...news, id: Math.random() }));
    }),
    tool("↑", "Move up", () => change(moved(-1))),
    tool("↓", "Move down", () => change(moved(1))),
    tool("×", "Delete", () =>
      changeWithUndo(`Slide ${index + 1} is deleted.`, (all) => all.filter((own) => own.id !== id)),
    ),
  ];
  return make("li", {}, make("div", {}, make("b", {}, title), ...tools, caption));
}

function carried() {
  const sentences = slides.flatMap(({ carries }, index) =>
    carries ? [carries.replace(/^It/, `Slide ${index + 1}`)] : [],
  );
  return sentences.join(" ") || "No file of yours is included.";
}

async function copyLink() {
  const address = finished()
    .then(fragmentFor)
    .then((fragment) => {
      if (!fragment) throw new Error("These slides hold too much data for a link. Save the file.");
      return `${SITE}present.html#${fragment}`;
    });
  const isCopied = await copied(address);
  await address.then(
    (href) => {
      const link = make("a", { href }, "link");
      report(
        ...(isCopied ? ["The ", link, " is copied. "] : ["Copy this ", link, ". "]),
        `${carried()} ${ifLong(href)}`.trim(),
      );
    },
    (error) => report(error.message),
  );
}
