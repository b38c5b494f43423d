// What there is to do on a lesson's page, and how much of it this reader has done.

import { placeOf } from "../cell/identity.js";
import { itemIdOf, pageAt } from "../storage/code.js";
import { say } from "../notice.js";
import { whyNotKept } from "../storage/failures.js";
import { isDone, markKey, OUTLINES, storedAt } from "../storage/marks.js";
import { wordsOf } from "./words.js";

/** @import {Item, Mark, Result} from "../storage/marks.js" */

const DOABLE = '.asked, .task:not([data-goal="[]"]), boundary-cell';
const LONGEST_LABEL = 300;

/** Sends "change" when a mark does, in this tab or another. */
export class Progress extends EventTarget {
  /** @type {Map<Element, Item>} */ #items = new Map();
  /** @type {Map<string, Mark>} those that storage would not take */ #unkept = new Map();

  constructor() {
    super();
    for (const element of document.querySelectorAll(DOABLE)) {
      const item = itemOf(element);
      while ([...this.#items.values()].some(({ id }) => id === item.id)) item.id += "+";
      this.#items.set(element, item);
    }
    this.#keepOutline();
    addEventListener("storage", () => this.#changed());
    addEventListener("pageshow", () => this.#changed());
  }

  /** @param {Element} element @returns {Mark | undefined} */
  markOf(element) {
    const id = this.#items.get(element)?.id ?? "";
    return this.#unkept.get(id) ?? storedAt(markKey(id)) ?? undefined;
  }

  /** @param {Element} element @param {Result} result */
  note(element, result) {
    const [item, before] = [this.#items.get(element), this.markOf(element)];
    if (!item) return;
    const mark = { kind: item.kind, label: item.label, ...result, time: Date.now() };
    if (JSON.stringify({ ...before, time: mark.time }) === JSON.stringify(mark)) return;
    try {
      localStorage.setItem(markKey(item.id), JSON.stringify(mark));
      this.#unkept.delete(item.id);
    } catch (error) {
      if (!this.#unkept.size) say(whyNotKept(error));
      this.#unkept.set(item.id, mark);
    }
    this.#keepOutline();
    this.#changed();
  }

  /** So that a file of work can say what is still to do, and in which order. */
  #keepOutline() {
    const outline = {
      title: wordsOf(document.querySelector("h1")),
      items: [...this.#items.values()],
    };
    try {
      localStorage.setItem(OUTLINES + pageAt(location.pathname), JSON.stringify(outline));
    } catch {
      // The first answer says that there is no storage.
    }
  }

  #changed() {
    const tally = () => ({ done: 0, all: 0 });
    const [whole, sections] = [tally(), new Map()];
    let section = tally();
    for (const element of document.querySelectorAll(`main > h2, ${DOABLE}`)) {
      if (element.localName === "h2") sections.set(`#${element.id}`, (section = tally()));
      if ((this.#items.get(element)?.kind ?? "cell") === "cell") continue;
      const done = isDone(this.markOf(element));
      element.classList.toggle("met", done);
      element.querySelector(".kicker > .verdict")?.replaceChildren(done ? "✓ Done" : "");
      for (const count of [whole, section]) {
        count.all += 1;
        count.done += Number(done);
      }
    }
    show(whole, sections);
    this.dispatchEvent(new Event("change"));
  }
}

/** @typedef {{done: number, all: number}} Tally */

/** @param {Tally} whole @param {Map<string, Tally>} sections by their anchors */
function show({ done, all }, sections) {
  for (const meter of document.querySelectorAll(".progress")) {
    meter.toggleAttribute("hidden", !all);
    Object.assign(meter.querySelector("progress") ?? {}, { value: done, max: all || 1 });
    meter.querySelector("progress + span")?.replaceChildren(`${done} of ${all} done`);
  }
  for (const entry of document.querySelectorAll(".contents li")) {
    const own = sections.get(entry.querySelector("a")?.getAttribute("href") ?? "");
    const tally = own?.done === own?.all ? "✓" : `${own?.done} of ${own?.all}`;
    entry.querySelector("small")?.replaceChildren(own?.all ? tally : "");
  }
}

/** @param {Element} element @returns {Item} */
function itemOf(element) {
  /** @param {string} words */
  const short = (words) =>
    words.length > LONGEST_LABEL ? `${words.slice(0, LONGEST_LABEL)}…` : words;
  if (element.matches(".asked")) {
    const kind = element.getAttribute("data-kind") ?? "";
    return { id: element.id, kind, label: short(wordsOf(element.querySelector("legend"))) };
  }
  if (element.matches(".task")) {
    // By its goal, so that its words may change.
    const figure = element.closest(".staged")?.querySelector("boundary-lab")?.id;
    const goal = JSON.parse(element.getAttribute("data-goal") ?? "").flat();
    return { id: `task-${figure} ${goal.join(" ")}`, kind: "task", label: short(wordsOf(element)) };
  }
  const kind = element.querySelector("template[data-check]") ? "exercise" : "cell";
  let leadIn = element.previousElementSibling;
  while (leadIn && !leadIn.matches("p, h2, h3, ul, ol")) leadIn = leadIn.previousElementSibling;
  const label = [element.id, wordsOf(leadIn)].filter(Boolean).join(": ") || "Code";
  return { id: itemIdOf(placeOf(element, null)), kind, label: short(label) };
}
