// <boundary-lab>: a still picture at once, and the live figure when it comes into view.

import { SITE } from "../assets.js";
import { Display } from "../figure/display.js";
import { perform } from "../figure/effects.js";
import { packedFields } from "../packing.js";
import {
  asksToPresent,
  colorSchemeOf,
  entryOf,
  fetchFromSite,
  fragmentOf,
  optionOf,
  settingsOf,
  stillnessOf,
  widgetOf,
} from "./attributes.js";
import { python } from "./python-link.js";
import { Mistake, runSession } from "./session.js";
import { figureRoot } from "./shadow.js";

const WAKING_DISTANCE = "500px";

export class BoundaryLab extends HTMLElement {
  static observedAttributes = ["widget", "settings", "hide", "theme", "present"];

  #display = this.#makeDisplay();
  /** @type {AbortController | null} */ #presence = null;
  /** @type {AbortController | null} */ #session = null;
  /** @type {Set<{early: boolean, resolve: () => void, reject: (error: Error) => void}>} */
  #waiters = new Set();
  /** What to start again with: after a failure, the last settings that were drawn in full. */
  #resume = {};
  /** What Reset goes back to, where that is not the `settings` attribute. */
  #start = {};
  #failure = "";
  #isSecondStart = false;
  /** What Python last drew in this session. @type {object | null} */
  #drawn = null;

  get status() {
    return this.getAttribute("status") ?? "poster";
  }

  /**
   * Change settings. Resolves when the result is drawn.
   * @param {Record<string, unknown>} settings
   * @param {{start?: boolean, restore?: boolean, early?: boolean}} [options] with `restore`, Undo goes
   *   back no further than this, and with `start`, nor does Reset. `early` is as for `get`
   */
  async set(settings, { start = false, restore = false, early = false } = {}) {
    if (settings?.constructor?.name !== "Object") throw new TypeError("set takes an object.");
    const copy = JSON.stringify(settings, (name, value) => {
      // JSON would turn these into null, or leave them out, without a word.
      if (value === undefined || (typeof value === "number" && !Number.isFinite(value))) {
        throw new TypeError(`${name} cannot be ${value}.`);
      }
      return value;
    });
    this.#wakeOrThrow();
    if (start && !this.#drawn) this.#display.root.classList.add("stale");
    const { rejected } = await this.#display.queue.push({
      kind: start ? "start" : restore ? "restore" : "set",
      settings: JSON.parse(copy),
    });
    // If the figure failed or was put by first, the work is there when it next starts.
    if (rejected && restore && !this.#session) Object.assign(this.#resume, JSON.parse(copy));
    if (rejected) throw new Error(rejected);
    if (start) this.#start = JSON.parse(copy);
    await this.#settled(early);
  }

  /**
   * The settings and results, once the figure is live and has caught up with every input.
   * @param {{early?: boolean}} [options] with `early`, an answer in SVG will do
   */
  async get(options) {
    this.#wakeOrThrow();
    await this.#settled(!!options?.early);
    return structuredClone(this.#snapshot());
  }

  /** The settings to hand to someone else, and a sentence on whose data they carry. */
  async share() {
    await this.get();
    const { shared, rejected } = await this.#display.queue.push({ kind: "share" });
    if (!shared) throw new Error(rejected);
    return shared;
  }

  connectedCallback() {
    this.#presence = new AbortController();
    const { signal } = this.#presence;
    this.setAttribute("status", "poster");
    this.#prepare();
    const nearView = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && this.#wake(),
      { rootMargin: WAKING_DISTANCE },
    );
    nearView.observe(this);
    signal.addEventListener("abort", () => nearView.disconnect());
    const hasLostItsPlots = this.#display.isLive; // when it was last taken off the page
    if (hasLostItsPlots || this.hasAttribute("address")) this.#wake();
    this.#present(asksToPresent(this) || this.hasAttribute("present"));

    const followAddress = () => {
      if (!fragmentOf(this)) return;
      this.#restart();
      this.#present(asksToPresent(this));
    };
    addEventListener("hashchange", followAddress, { signal });
    // A Python that is already running can answer before the page's own scripts are listening.
    addEventListener("DOMContentLoaded", () => this.#drawn && this.#announce(), { signal });
    // The worker may outlive this page, so it must be told to let go.
    const leave = () => this.#putBy("The page was closed.");
    addEventListener("pagehide", leave, { signal, capture: true }); // before the line is hung up
    addEventListener("pageshow", (event) => event.persisted && this.#retry(), { signal });
    python.addEventListener("lost", (/** @type {any} */ e) => this.#onLost(e.detail), { signal });
    python.addEventListener("stage", (/** @type {any} */ e) => this.#showStage(e.detail), {
      signal,
    });
    // With nothing in focus, a paste goes to the page's body.
    const paste = (/** @type {ClipboardEvent} */ event) =>
      event.target === document.body && this.hasAttribute("address") && this.#display.paste(event);
    document.addEventListener("paste", paste, { signal });
  }

  disconnectedCallback() {
    this.#presence?.abort();
    this.#presence = null;
    this.#display.presenter.show(false);
    this.#putBy("The figure was removed from the page.");
  }

  /** @param {string} name @param {string | null} before @param {string | null} now */
  attributeChangedCallback(name, before, now) {
    if (!this.#presence || before === now) return;
    if (name === "present") return this.#present(now !== null);
    if (name === "widget") this.#display.body.replaceChildren();
    if (name === "widget" || name === "settings" || this.status === "failed") this.#restart();
    else this.#prepare();
  }

  #makeDisplay() {
    const display = new Display(figureRoot(this), SITE);
    display.addEventListener("drawn", () => this.#onDrawn());
    display.presenter.addEventListener("toggle", () => {
      this.#present(display.presenter.showing);
      this.dispatchEvent(new Event("present", { bubbles: true }));
    });
    display.presenter.addEventListener("cramped", (event) => {
      event.preventDefault();
      this.#presentInNewTab().catch(() => {}); // a failed figure says why itself
    });
    return display;
  }

  /** @param {boolean} wanted */
  #present(wanted) {
    this.toggleAttribute("present", wanted);
    this.#display.presenter.show(wanted);
    if (wanted) this.#wake();
  }

  async #presentInNewTab() {
    const options = { hide: optionOf(this, "hide"), theme: optionOf(this, "theme") };
    const fields = await packedFields((await this.share()).settings, {
      ...options,
      present: "true",
    });
    const content = `embed/${widgetOf(this)}.html#${fields}`;
    this.#display.notify(await perform({ kind: "open", content, name: "" }, SITE));
  }

  /** Apply whatever needs no Python. */
  #prepare() {
    const display = this.#display;
    try {
      const given = Object.keys(settingsOf(this)).length > 0;
      display.hide(optionOf(this, "hide"));
      display.root.style.colorScheme = colorSchemeOf(this);
      if (this.#drawn) return;
      // A picture of other settings than those asked for is dimmed.
      const linked = /(^|&)(?!hide=|theme=|present=)\w+=/.test(fragmentOf(this));
      if (linked || (given && !display.body.firstChild)) display.root.classList.add("stale");
      const handles = display.body.dataset.handles;
      if (handles) display.show({ handles: JSON.parse(handles) });
      if (!display.body.firstChild) this.#fetchPoster();
    } catch (error) {
      this.#fail(error);
    }
  }

  async #fetchPoster() {
    const widget = this.getAttribute("widget");
    const entry = await entryOf(this).catch((error) => {
      if (this.#presence && widget === this.getAttribute("widget")) this.#fail(error);
    });
    if (!entry) return;
    const picture = await fetch(new URL(entry.poster, SITE))
      .then((response) => response.json())
      .catch(() => null); // the live figure needs no poster
    if (picture && !this.#display.body.firstChild && widget === this.getAttribute("widget")) {
      this.#display.show(picture);
    }
  }

  /** @param {object} [reached] the settings at which a first start was cut short */
  async #wake(reached) {
    if (this.status !== "poster" || !this.#presence) return;
    this.#isSecondStart = !!reached;
    this.#session = new AbortController();
    const { signal } = this.#session;
    this.setAttribute("status", "waking");
    this.#showStage({ text: "Waking Python…", progress: 0 });
    this.#display.presenter.magnifyAgain();
    try {
      const { code, files: paths = [] } = await entryOf(this);
      const files = await Promise.all(
        paths.map(async (path) => {
          return new File([await (await fetchFromSite(`lessons/${path}`)).blob()], path);
        }),
      );
      signal.throwIfAborted();
      const request = {
        widget: widgetOf(this),
        fence: code ? { code, files } : undefined,
        settings: { ...settingsOf(this), ...this.#start },
        hide: optionOf(this, "hide"),
        fragment: fragmentOf(this),
        resume: { ...this.#resume, ...reached, ...stillnessOf(this) },
      };
      await runSession(this.#display, request, signal, (error) => this.#fail(error));
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
    }
  }

  #wakeOrThrow() {
    if (!this.#presence) throw new Error("The figure is not in a page.");
    this.#wake();
    if (this.status === "failed") throw new Error(this.#failure);
  }

  /** @param {{text: string, progress: number}} stage */
  #showStage(stage) {
    if (this.status === "waking" && !this.#drawn) this.#display.activity.show(stage);
  }

  #onDrawn() {
    if (!this.#session) return;
    const goesLive = this.#display.isLive && this.status !== "live";
    const [before, detail] = [this.#drawn, this.#snapshot()];
    this.#drawn = detail;
    if (goesLive) this.setAttribute("status", "live");
    if (this.#display.settled) this.#resume = { ...this.#display.settings };
    for (const waiter of this.#waiters) {
      if (!this.#isSettled(waiter.early)) continue;
      this.#waiters.delete(waiter);
      waiter.resolve();
    }
    // That Bokeh has painted what was there in SVG is no change.
    if (goesLive && before && JSON.stringify(before) === JSON.stringify(detail)) return;
    this.#announce();
  }

  #announce() {
    this.dispatchEvent(new CustomEvent("change", { bubbles: true, detail: this.#drawn }));
  }

  #snapshot() {
    return { settings: { ...this.#display.settings }, results: this.#display.results };
  }

  /** @param {boolean} early */
  #isSettled(early) {
    return (early ? !!this.#drawn : this.status === "live") && this.#display.settled;
  }

  /** @param {boolean} early @returns {Promise<void>} */
  async #settled(early) {
    if (this.#isSettled(early)) return;
    if (this.status === "failed") throw new Error(this.#failure);
    return new Promise((resolve, reject) => this.#waiters.add({ early, resolve, reject }));
  }

  /**
   * In WebKit, about one Python in a hundred crashes as it starts, so a start has a second chance.
   * @param {string} reason
   */
  #onLost(reason) {
    if (!this.#session) return;
    if (this.status !== "waking" || this.#isSecondStart) return this.#fail(reason);
    this.#session.abort();
    this.#display.queue.takeBack();
    this.setAttribute("status", "poster");
    this.#wake({ ...this.#display.settings });
  }

  /** Nothing failed, so it will come back as it is, even in mid-fit. @param {string} reason */
  #putBy(reason) {
    if (this.#drawn) this.#resume = { ...this.#display.settings };
    this.#close(reason);
  }

  /** @param {string} reason for the promises that are still waiting */
  #close(reason) {
    this.#session?.abort();
    this.#session = null;
    this.#drawn = null;
    this.#display.queue.disconnect(reason);
    for (const { reject } of this.#waiters) reject(new Error(reason));
    this.#waiters.clear();
  }

  /** @param {unknown} error */
  #fail(error) {
    const lines = String(error instanceof Error ? error.message : error)
      .trim()
      .split("\n");
    const isTraceback = lines[0].startsWith("Traceback");
    if (isTraceback) console.warn(lines.join("\n"));
    this.#failure = isTraceback
      ? `This figure ran into an error. ${lines.at(-1)}`
      : lines.join(" ");
    this.#close(this.#failure);
    this.setAttribute("status", "failed");
    const button = { label: "Retry", press: () => this.#retry() };
    this.#display.activity.show({
      text: this.#failure,
      problem: true,
      button: error instanceof Mistake ? undefined : button,
    });
  }

  #retry() {
    this.setAttribute("status", "poster");
    this.#prepare();
    this.#wake();
  }

  #restart() {
    this.#close("The figure was restarted.");
    [this.#resume, this.#start] = [{}, {}];
    this.#display.settings = {};
    this.#retry();
  }
}
