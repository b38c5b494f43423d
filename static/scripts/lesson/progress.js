// What there is to do on a lesson's page, and how much of it this reader has done.

import { saveWorkFromHere } from "../coursework/saving.js";
import { DOABLE, itemsIn } from "../coursework/outline.js";
import { RECORD_KINDS, verdictOf } from "../coursework/verdicts.js";
import { say } from "../notice.js";
import { pageAt, updateStored } from "../storage/identity.js";
import { LiveRecord } from "../storage/live.js";
import { store } from "../storage/site.js";

/** @import {Item} from "../coursework/outline.js" */

export class Progress {
  isDeleted = false;
  /** @type {Map<Element | undefined, {item: Item, record: LiveRecord}>} */ #tracked = new Map();
  /** @type {LiveRecord[]} */ #records = [];
  #warned = "";
  #path = pageAt(location.pathname);
  #body;

  /** @param {import("../navigation/page.js").Page} page */
  constructor({ body, signal }) {
    this.#body = body;
    const items = itemsIn(document, location);
    for (const item of items) {
      this.#tracked.set(item.element, {
        item,
        record: this.track({ ...item, kind: RECORD_KINDS[item.kind] }),
      });
    }
    store.addEventListener("deleted", () => (this.isDeleted = true), { signal });
    /** Resolves once all that is tracked has been read. */
    this.ready = updateStored(store, items)
      .catch(() => {}) // The first answer says what is wrong.
      .then(() => Promise.all(this.#records.map((record) => record.follow(signal))));
    this.#changed();
  }

  /** @param {Omit<import("../storage/records.js").Address, "page">} address on this page */
  track(address) {
    const record = new LiveRecord(store, { ...address, page: this.#path });
    for (const type of ["change", "save"]) record.addEventListener(type, () => this.#changed());
    this.#records.push(record);
    return record;
  }

  /** @param {Element} element a question, a task or a cell */
  of(element) {
    return /** @type {{item: Item, record: LiveRecord}} */ (this.#tracked.get(element));
  }

  #changed() {
    const tally = () => ({ done: 0, all: 0 });
    const [whole, sections] = [tally(), new Map()];
    let section = tally();
    for (const element of this.#body.querySelectorAll(`main > h2, ${DOABLE}`)) {
      if (element.localName === "h2") sections.set(`#${element.id}`, (section = tally()));
      const { item, record } = this.#tracked.get(element) ?? {};
      if (!item || item.kind === "cell") continue;
      const { done } = verdictOf(item, record?.value);
      element.classList.toggle("met", done);
      element.querySelector(".kicker > .verdict")?.replaceChildren(done ? "✓ Done" : "");
      for (const count of [whole, section]) {
        count.all += 1;
        count.done += Number(done);
      }
    }
    show(this.#body, whole, sections);
    const failure = this.#records.find(({ failure }) => failure)?.failure ?? "";
    if (failure !== this.#warned)
      say((this.#warned = failure), { "Save my work": saveWorkFromHere });
  }
}

/** @typedef {{done: number, all: number}} Tally */

/** @param {Element} body @param {Tally} whole @param {Map<string, Tally>} sections by their anchors */
function show(body, { done, all }, sections) {
  for (const meter of body.querySelectorAll(".progress")) {
    meter.toggleAttribute("hidden", !all);
    Object.assign(meter.querySelector("progress") ?? {}, { value: done, max: all || 1 });
    meter.querySelector("progress + span")?.replaceChildren(`${done} of ${all} done`);
  }
  for (const entry of body.querySelectorAll(".contents li")) {
    const own = sections.get(entry.querySelector("a")?.getAttribute("href") ?? "");
    const tally = own?.done === own?.all ? "✓" : `${own?.done} of ${own?.all}`;
    entry.querySelector("small")?.replaceChildren(own?.all ? tally : "");
  }
}
