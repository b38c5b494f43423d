// The stage on which a teacher arranges a figure or a cell, for a snippet or a slide.

import { make } from "../dom.js";
import { COLOR_SCHEMES } from "../element/themes.js";
import { partsOf } from "../navigation/page.js";
import { say, unsay } from "../notice.js";
import { differences } from "../settings.js";
import { saveFile } from "../figure/saving.js";
import { whyNotKept } from "../storage/failures.js";
import { ROOT, store } from "../storage/site.js";
import { arrangementOf, lastChoices, remember, untouched } from "./arrangements.js";

/** @import {Arrangement} from "./arrangements.js" */
/** @import {WorkRecord} from "../storage/records.js" */

const CLEARED = "Your changes are cleared.";
const byId = partsOf("teach");
/** @type {Record<string, string>} */
const SECTIONS = {
  controls: "All controls",
  legend: "Legend",
  readouts: "Readouts",
  formula: "Formula",
  message: "Message",
  details: "Tables",
};
const [CELL, CELL_ID] = ["cell", "snippet"];
const CELL_KINDS = ["code", "file", "output"];
const CELL_STARTER = `from boundarylab import SVC, make_dataset, plot

data = make_dataset("moons", 100)
model = SVC(kernel="rbf", C=10).fit(data.X, data.y)
plot(model, data.X, data.y)`;

/** Sends "change" when what is on the stage does. */
export class Arranger extends EventTarget {
  /** @type {HTMLFieldSetElement} */ gallery = byId("gallery").firstElementChild;
  /** @type {any} a <boundary-lab> or a <boundary-cell> */ element =
    byId("stage").firstElementChild;
  arrangement = arrangementOf(this.choice.value);
  /** @type {HTMLSelectElement} */ #theme = byId("theme");
  /** @type {HTMLElement} */ #ticks = byId("hideable");
  /** The figure's first picture is of its defaults, which must not replace the arrangement. */
  /** @type {Promise<void> | null} */ #restoring = null;
  /** A warning about storage is not repeated at every change. */
  #warned = false;

  /** @param {import("../navigation/page.js").Page} page */
  constructor(page) {
    super();
    // The figure may have been left before it stood as arranged.
    page.addEventListener("return", () => this.#restoring && this.#showWidget());
    byId("stage").addEventListener("change", (/** @type {CustomEvent} */ { detail }) => {
      if (!detail) return; // it is from a control that the figure has yet to hear of
      this.#offerControls();
      if (!this.#restoring) this.#follow(detail.settings);
    });
    this.gallery.addEventListener("change", () => this.#showWidget());
    // The keyboard goes through the pictures one by one, and so stays among them.
    for (const choice of this.gallery.querySelectorAll("label")) {
      choice.onclick = ({ detail }) => void (detail && byId("arranging").scrollIntoView());
    }
    for (const field of [this.#theme, this.#ticks]) {
      field.addEventListener("change", () => {
        const ticked = [...this.#ticks.querySelectorAll("input")].filter((box) => box.checked);
        this.arrangement.hidden = ticked.map((box) => box.value);
        this.#arrange();
      });
    }
    byId("start-again").addEventListener("click", () =>
      this.#exchange(this.choice.value, untouched()),
    );
    const last = lastChoices();
    if (last && this.#choose(last.widget)) {
      this.#theme.value = last.theme;
      this.#showWidget();
    } else this.#offerControls();
  }

  /** The gallery's radio button that is on. */
  get choice() {
    return /** @type {HTMLInputElement} */ (this.gallery.querySelector(":checked"));
  }

  /** @param {string} widget */
  titleOf(widget) {
    return this.#buttonOf(widget)?.parentElement?.lastChild?.textContent ?? widget;
  }

  get isCell() {
    return this.choice.value === CELL;
  }

  /** What the stage's element gives to `share`, once it stands as arranged, and how it is shown. */
  async shared() {
    const { element, choice } = this;
    const looks = { hide: this.arrangement.hidden.join(" "), theme: this.#theme.value };
    const names = { widget: choice.value, title: this.titleOf(choice.value) };
    await Promise.all([customElements.whenDefined(element.localName), this.#restoring]);
    return { ...names, ...looks, ...(await element.share()) };
  }

  /** @param {import("../slides/sequence.js").SavedSlide} slide */
  open({ widget, settings, hide, theme }) {
    if (!this.#choose(widget)) return say(`There is no figure called “${widget}”.`);
    const hidden = hide.match(/[\p{L}\p{N}_]+/gu) ?? [];
    const offered = Object.fromEntries(hidden.map((name) => [name, SECTIONS[name] ?? ""]));
    this.#theme.value = theme;
    this.#showWidget({ settings, hidden, offered, touched: Object.keys(settings) });
  }

  /** @param {string} widget */
  #buttonOf(widget) {
    return [...this.gallery.querySelectorAll("input")].find(({ value }) => value === widget);
  }

  /** Whether there is such a figure. @param {string} widget */
  #choose(widget) {
    const button = this.#buttonOf(widget);
    if (button) button.checked = true;
    return !!button;
  }

  /**
   * Put other work in the place of a figure's or the cell's. Undo does so too, and so loses nothing.
   * @param {string} widget @param {Arrangement} arrangement @param {WorkRecord[]} records the cell's
   */
  async #exchange(widget, arrangement, records = []) {
    const before = arrangementOf(widget);
    /** @type {WorkRecord[]} */ let taken = [];
    const keys = CELL_KINDS.map((kind) => [kind, `${ROOT}teach`, `cell-${CELL_ID}`]);
    if (widget === CELL) {
      await store.write(keys, (found) => ((taken = found), records)).catch(() => {}); // It was never stored.
    }
    this.#choose(widget);
    this.#showWidget(arrangement);
    const isWork = taken.length || before.touched.length || before.hidden.length;
    if (isWork) say(CLEARED, { Undo: () => this.#exchange(widget, before, taken) });
    else unsay(CLEARED);
  }

  /** Put a new figure on the stage, by default as it was last arranged. */
  #showWidget(arrangement = arrangementOf(this.choice.value)) {
    const widget = this.choice.value;
    const fresh = this.isCell
      ? Object.assign(document.createElement("boundary-cell"), { id: CELL_ID })
      : document.createElement("boundary-lab");
    if (this.isCell) fresh.textContent = CELL_STARTER;
    else fresh.setAttribute("widget", widget);
    this.element.replaceWith(fresh);
    [this.element, this.arrangement] = [fresh, arrangement];
    this.#ticks.replaceChildren();
    for (const entry of Object.entries(arrangement.offered)) this.#addTick(...entry);
    byId("hiding").hidden = this.isCell;
    byId("summary").textContent = this.choice.dataset.summary;
    this.#restoring = arrangement.touched.length ? this.#restore() : null;
    this.#arrange();
  }

  async #restore() {
    const { element, arrangement } = this;
    try {
      await customElements.whenDefined("boundary-lab");
      await element.set(arrangement.settings, { restore: true });
      const { settings } = await element.get(); // with whatever the teacher did meanwhile
      if (element === this.element) this.#follow(settings);
    } catch (error) {
      if (!element.isConnected) return;
      say(`Your arrangement could not be opened. ${/** @type {Error} */ (error).message}`);
    }
    if (element === this.element) this.#restoring = null;
  }

  /** @param {Record<string, any>} settings */
  #follow(settings) {
    if (!this.isCell) {
      const { arrangement } = this;
      const changed = this.changedAmong(settings);
      arrangement.settings = settings;
      // A setting that was put back is still given: left out, it would follow the others again.
      arrangement.touched = changed.length
        ? [...new Set([...arrangement.touched, ...changed])]
        : [];
    }
    this.#changed();
  }

  /** The names of those that are not at their defaults. @param {Record<string, unknown>} settings */
  changedAmong(settings) {
    return differences(JSON.parse(this.choice.dataset.defaults ?? "{}"), settings);
  }

  #arrange() {
    const { hidden } = this.arrangement;
    if (this.isCell) this.element.style.colorScheme = COLOR_SCHEMES[this.#theme.value];
    else {
      this.element.setAttribute("hide", hidden.join(" "));
      this.element.setAttribute("theme", this.#theme.value);
    }
    byId("hidden-count").textContent = hidden.length ? ` (${hidden.length} hidden)` : "";
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
    const { arrangement, choice } = this;
    try {
      remember(choice.value, this.#theme.value, arrangement);
      this.#warned = false;
    } catch (error) {
      if (this.#warned || !(arrangement.touched.length || arrangement.hidden.length)) return;
      this.#warned = true;
      say(`${whyNotKept(error)} Save the element as a file to keep your arrangement.`, {
        "Save file": () => {
          const page = `<!doctype html><meta charset="utf-8">\n${byId("snippet-element").value}\n`;
          saveFile(`${choice.value}.html`, page, "text/html");
        },
      });
    }
  }

  /** Offer each control that has been on show, since some appear only with certain settings. */
  #offerControls() {
    const { offered } = this.arrangement;
    const parts = this.element.shadowRoot?.querySelectorAll("[data-control]:not(:empty)") ?? [];
    for (const part of parts) {
      const name = part.dataset.control;
      if (name in offered) continue;
      offered[name] = SECTIONS[name] ?? (part.querySelector("label, legend") ?? part).textContent;
      this.#addTick(name, offered[name]);
    }
  }

  /** @param {string} name @param {string} title */
  #addTick(name, title) {
    const box = make("input", { type: "checkbox", value: name });
    box.checked = this.arrangement.hidden.includes(name);
    // Two controls may share a label, and several buttons one name.
    this.#ticks.append(
      make("label", {}, box, make("span", {}, title, " ", make("code", {}, name))),
    );
  }
}
