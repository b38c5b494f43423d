// Puts a lesson's figure in the state of a step, and keeps what the reader makes of each.

import { differences, only } from "../settings.js";
import { isMet } from "./goals.js";

/** @import {BoundaryLab} from "../element/element.js" */
/** @import {Progress} from "./progress.js" */
/** @import {State} from "./goals.js" */
/** @typedef {Record<string, unknown>} Settings */

/** @param {HTMLElement} element @param {string} name */
export const dataOf = (element, name) => JSON.parse(element.dataset[name] ?? "null");

/** Sends "rest" once it has judged a state of the figure. */
export class Director extends EventTarget {
  /** @type {State | undefined} the last that the step was at rest in */ #state;
  /** @type {Map<HTMLElement, Settings>} the reader's own changes */ #changes = new Map();
  /** @type {Set<HTMLElement>} the steps whose answer was asked for */ #helped = new Set();
  /** Whether the figure failed, or left the page, before it had taken some settings. */
  #isBehind = false;
  #figure;
  #start;
  #step;
  #progress;
  #remembered;

  /**
   * @param {BoundaryLab} figure @param {Settings} start @param {HTMLElement} step it opens on
   * @param {Progress} progress
   */
  constructor(figure, start, step, progress) {
    super();
    this.#progress = progress;
    this.#figure = figure;
    this.#start = start;
    this.#step = step;
    figure.addEventListener("change", (event) => event instanceof CustomEvent && this.#observe());
    this.#remembered = progress.track({ kind: "step", id: figure.id });
    this.#remembered.addEventListener("change", () => this.#followStored());
  }

  /** Reset then goes back to the step as it was written. @param {HTMLElement} step */
  show(step) {
    [this.#step, this.#state, this.#isBehind] = [step, undefined, false];
    this.unhide();
    const changes = this.#changesIn(step);
    this.set(this.#written(step), { start: true });
    if (Object.keys(changes).length) this.#setFromStart(changes, { restore: true });
  }

  /** Show the controls of the step, and those that its unfolded working asks for. */
  unhide() {
    const source = this.#step.querySelector("details[open][data-hide]") ?? this.#step;
    this.#figure.setAttribute("hide", source.getAttribute("data-hide") ?? "");
  }

  /** @param {Settings} settings @param {{start?: boolean, restore?: boolean}} [options] */
  async set(settings, options) {
    await customElements.whenDefined("boundary-lab");
    // A failed figure says why itself.
    await this.#figure.set(settings, options).catch(() => {
      this.#isBehind ||= !this.#figure.isConnected || this.#figure.status === "failed";
    });
  }

  /** @param {Settings} changes */
  showAnswer(changes) {
    this.#helped.add(this.#step);
    this.#setFromStart(changes);
  }

  /**
   * If the figure now meets a task that would start from the same settings, and is not yet done,
   * that task takes the reader's changes for its own.
   * @param {HTMLElement} task
   */
  handOver(task) {
    const goal = dataOf(task, "goal");
    const [now, then] = [this.#step, task].map((step) =>
      JSON.stringify({ ...this.#written(step), omit: [] }),
    );
    if (!goal.length || now !== then || task.matches(".met")) return false;
    if (!this.#state || !isMet(goal, this.#state)) return false;
    this.#changes.set(task, this.#changesIn(this.#step));
    return true;
  }

  /** What is remembered has been read, or has come from another tab or a work file. */
  #followStored() {
    const stored = JSON.stringify(this.#remembered.value?.settings ?? {});
    const step = [this.#step, ...this.#changes.keys()].find((each) => "remembers" in each.dataset);
    if (!step || JSON.stringify(this.#changes.get(step) ?? {}) === stored) return;
    this.#changes.delete(step);
    if (step === this.#step) this.show(step);
  }

  /** @param {Settings} changes to the step as it was written @param {{restore: true}} [options] */
  #setFromStart(changes, options) {
    this.set({ ...this.#written(this.#step), ...changes }, options);
  }

  /** @param {HTMLElement} step @returns {Settings} */
  #written(step) {
    return { ...this.#start, ...dataOf(step, "changes") };
  }

  /** @param {HTMLElement} step */
  #changesIn(step) {
    return (
      this.#changes.get(step) ??
      (("remembers" in step.dataset && this.#remembered.value?.settings) || {})
    );
  }

  /** A goal counts when the figure is at rest, and not as a drag passes through it. */
  async #observe() {
    await this.#progress.ready;
    const step = this.#step;
    if (this.#isBehind) return this.show(step);
    const state = await this.#figure.get({ early: true }).catch(() => null);
    if (!state || step !== this.#step || this.#progress.isDeleted) return;
    const changes = only(state.settings, differences(this.#written(step), state.settings));
    const isNew = JSON.stringify(changes) !== JSON.stringify(this.#changesIn(step));
    if (isNew && "remembers" in step.dataset) this.#remembered.save({ settings: changes });
    this.#changes.set(step, changes);

    const readouts = this.#figure.shadowRoot?.querySelector(".readouts");
    this.#state = { ...state, shown: JSON.parse(readouts?.getAttribute("data-shown") ?? "{}") };
    this.#explain(step, this.#state);
    this.#judge(step, this.#state);
    this.dispatchEvent(new Event("rest"));
  }

  /** Of a step's `@if` notes, show the first that holds, unless its goal is met. @param {HTMLElement} step @param {State} state */
  #explain(step, state) {
    const goal = dataOf(step, "goal");
    const notes = /** @type {HTMLElement[]} */ ([...step.querySelectorAll("[data-if]")]);
    const isDone = goal.length && isMet(goal, state);
    const first = !isDone && notes.find((note) => isMet(dataOf(note, "if"), state));
    for (const note of notes) note.hidden = note !== first;
  }

  /** A quiz's score is that of its last whole round. @param {HTMLElement} step @param {State} state */
  #judge(step, state) {
    const goal = dataOf(step, "goal");
    if (!goal.length) return;
    const { item, record } = this.#progress.of(step);
    const [met, before] = [isMet(goal, state), record.value ?? { met: false, score: "" }];
    step.classList.toggle("holds", met);
    const { right = 0, wrong = 0 } = state.results.score ?? {};
    const score = right + wrong ? `${right} of ${right + wrong} right` : "";
    const isNews = met
      ? !before.met || score !== before.score
      : !before.met && score && score !== before.score;
    if (isNews) record.save({ label: item.label, met, score, helped: this.#helped.has(step) });
  }
}
