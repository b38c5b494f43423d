// A sequence of slides as a link, as a file, and in this browser. docs/formats.md has the format.

import { isListOf, isRecord, isText, readDocument, written } from "../documents.js";
import { MAX_LINK_LENGTH, pack, unpack } from "../packing.js";
import { keyOf, newRecord } from "../storage/records.js";
import { ROOT, store } from "../storage/site.js";

/**
 * @typedef {object} SavedSlide
 * @property {string} widget
 * @property {Record<string, unknown>} settings all of them, so that a new default changes nothing
 * @property {string} hide
 * @property {string} theme
 * @property {string} caption
 * @property {boolean} [markdown] without it, the caption is plain text
 * @property {string} [carries] a sentence on the teacher's own data in it
 */

export const MOST_SLIDES = 200;
const addressOf = (/** @type {string} */ id) => ({ kind: "slides", page: `${ROOT}teach`, id });

/** @type {import("../documents.js").Format} */
export const SEQUENCE = {
  format: "boundarylab-slides",
  version: 1,
  called: "a sequence of slides from the page Teach",
  mostBytes: 100e6,
  isWhole: ({ slides }) =>
    isListOf(
      slides,
      (slide) =>
        isRecord(slide?.settings) &&
        [slide.widget, slide.hide, slide.theme, slide.caption, slide.carries ?? ""].every(isText),
    ),
};

/** Settings that name no version are of version 2. @param {SavedSlide} slide */
export const versioned = (slide) => ({ ...slide, settings: { version: 2, ...slide.settings } });

/** @param {Blob} file @returns {Promise<SavedSlide[]>} */
export async function slidesIn(file) {
  const { slides } = await readDocument(file, SEQUENCE);
  if (!slides.length) throw new Error("It has no slides.");
  if (slides.length > MOST_SLIDES) throw new Error(`It has more than ${MOST_SLIDES} slides.`);
  return slides;
}

/** What follows `present.html#`, or null if they are too much for a link. @param {SavedSlide[]} slides */
export async function fragmentFor(slides) {
  const fragment = `slides=${await pack(written(SEQUENCE, { slides }))}`;
  return fragment.length <= MAX_LINK_LENGTH ? fragment : null;
}

/** @param {string} packed */
export async function slidesInLink(packed) {
  const file = await unpack(packed, SEQUENCE.mostBytes).catch(() => {
    throw new Error("It is damaged. Was all of it copied?");
  });
  if (!file) throw new Error("It holds too much.");
  return slidesIn(file);
}

/**
 * The teacher's "draft", or the file that was last "opened" for a show.
 * @param {string} name @returns {Promise<SavedSlide[]>}
 */
export const kept = async (name) =>
  (await store.read([keyOf(addressOf(name))]))[0]?.value.slides ?? [];

/**
 * In one transaction, so that two tabs lose nothing of each other's.
 * @param {string} name @param {(slides: SavedSlide[]) => SavedSlide[]} change
 */
export const keep = (name, change) =>
  store.write([keyOf(addressOf(name))], ([old]) => {
    const slides = change(old?.value.slides ?? []);
    if (slides === old?.value.slides) return [old];
    return slides.length ? [newRecord(addressOf(name), { slides })] : [];
  });
