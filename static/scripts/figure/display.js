// The browser's half of app/figure/page/component.py. It starts on a still picture, takes inputs at
// once, and hands them over when Python can answer: in SVG, or through a Panel component.

import { Banner } from "./banner.js";
import { Canvases } from "./canvases.js";
import { Controls } from "./controls.js";
import { perform } from "./effects.js";
import { relayFiles } from "./files.js";
import { unpack } from "./handles.js";
import { Keyboard } from "./keyboard.js";
import { morph, parse } from "./morph.js";
import { relayPointer } from "./pointer.js";
import { Presenter } from "./presenter.js";
import { InputQueue } from "./queue.js";
import { slideByHand } from "./sliders.js";
import { Steadier } from "./steady.js";
import { Tip } from "./tip.js";

/** @import {Notice} from "./banner.js" */
/** @import {Handle} from "./handles.js" */
/** @import {Input, PackedHandles, State} from "./types.js" */

const NOTICE_MS = 2500;
const PROGRESS_AFTER_MS = 150;

/** Sends "drawn" after each redraw. */
export class Display extends EventTarget {
  /** @type {Record<string, unknown>} */ settings = {};
  /** @type {Record<string, unknown>} */ results = {};
  queue = new InputQueue();
  /** @type {Canvases | null} */ #canvases = null;
  /** @type {PackedHandles[][]} */ #packed = [];
  /** @type {Handle[][]} */ #handles = [];
  #hidden;
  #steadier;
  #toNodes;
  #workingSince = 0;
  #unansweredSince = Infinity;
  #noticeTimer = 0;
  #answers = 0;
  #answersPainted = 0;

  /**
   * @param {HTMLElement} root holds a `.body` with the figure's HTML
   * @param {string | null} site the address of the site's root
   * @param {(markup: string) => DocumentFragment} [toNodes] for markup that cannot be trusted
   */
  constructor(root, site, toNodes = parse) {
    super();
    this.#toNodes = toNodes;
    this.root = root;
    this.site = site;
    this.body = /** @type {HTMLElement} */ (root.querySelector(".body"));
    const banners = Object.assign(document.createElement("div"), { className: "banners" });
    this.#hidden = root.querySelector("style#hidden") ?? document.createElement("style");
    this.#hidden.id = "hidden"; // where fit.js looks for it
    root.prepend(this.#hidden, banners);
    this.activity = new Banner(banners);
    this.notices = new Banner(banners);

    const send = this.send.bind(this);
    /** @param {number} plot */
    const handlesOf = (plot) => (this.#handles[plot] ??= unpack(this.#packed[plot] ?? []));
    const tip = new Tip(root, this.queue);
    this.controls = new Controls(root, send);
    this.#steadier = new Steadier(root);
    slideByHand(root);
    root.classList.toggle("framed", window !== parent);
    this.presenter = new Presenter(root, (by) => this.queue.push({ kind: "magnify", by }, "size"));
    this.keyboard = new Keyboard(root, handlesOf, send);
    this.paste = relayFiles(root, send, (text) => this.notify({ text, problem: true }));
    root.addEventListener("paste", this.paste);
    const lags = () => performance.now() - this.#unansweredSince > PROGRESS_AFTER_MS;
    relayPointer(root, handlesOf, send, (input, at) => tip.ask(input, at), lags);
    // The styles give `color` a tiny transition, so this hears of a new theme whatever its cause.
    root.addEventListener("transitionend", () => this.#canvases?.followTheme());
    new IntersectionObserver((entries) =>
      this.queue.setInView(entries.at(-1)?.isIntersecting ?? true),
    ).observe(root);
  }

  /** Show HTML that Python wrote. @param {Pick<State, "markup" | "handles">} picture */
  show({ markup, handles }) {
    if (markup) this.#steadier.around(() => morph(this.body, this.#toNodes(markup)));
    if (handles) {
      this.#packed = handles;
      this.#handles = [];
    }
    this.controls.sync(this.queue.pendingSettings);
    if (!this.queue.isMidGesture) this.presenter.refit({ keep: true });
    if (this.queue.settled) this.keyboard.follow();
  }

  /** @param {string} names of controls and sections, apart by spaces or commas */
  hide(names) {
    const selectors = (names.match(/[\p{L}\p{N}_]+/gu) ?? []).map(
      (name) => `[data-control="${name}"]`,
    );
    this.#hidden.textContent = selectors.length ? `${selectors} {display: none !important}` : "";
    this.root.classList.toggle("bare", /\bcontrols\b/.test(names));
    this.presenter.refit();
  }

  /**
   * Until a component is attached, Python's answers bring their plots with them, in SVG.
   * @param {string} first the state to start from
   * @param {(message: string) => Promise<string | undefined>} play gives the state after some inputs
   */
  answerInSvg(first, play) {
    this.#canvases = null;
    this.root.classList.remove("live");
    this.queue.connect(async (batch, inputs) => {
      const answer = await play(JSON.stringify({ batch, inputs }));
      if (answer) this.#receive(JSON.parse(answer));
    });
    this.#receive(JSON.parse(first));
  }

  /** Whether it is Bokeh that paints the plots. */
  get isLive() {
    return this.root.classList.contains("live");
  }

  /**
   * Go live: inputs now go to Python as Panel's messages, and answers come back as such.
   * @param {{model: any, view: any}} component as Panel renders it
   * @param {AbortSignal} signal ends the attachment
   */
  async attach({ model, view }, signal) {
    /** @type {State} */
    const first = JSON.parse(model.state);
    if (!this.body.firstChild) this.show(first);
    const canvases = new Canvases(this.root, model, view, signal);
    this.#canvases = canvases;
    /** @param {number} batch @param {Input[]} inputs */
    const send = (batch, inputs) => model.send_msg({ batch, inputs: JSON.stringify(inputs) });
    const hear = (/** @type {string} */ answer) => {
      const state = JSON.parse(answer);
      if (!state.failure) return this.#receive(state);
      this.queue.disconnect(`Python failed: ${state.failure}`);
      this.queue.connect(send);
    };
    view.on_event(hear);
    signal.addEventListener("abort", () => view.remove_on_event(hear));
    this.queue.connect(send);
    await this.#receive(first);
  }

  /** Send an input that the reader made. @param {Input} input @param {string} [gesture] */
  async send(input, gesture) {
    if (input.kind !== "pointer" || input.phase !== "drop") this.notify(null);
    this.#unansweredSince = Math.min(this.#unansweredSince, performance.now());
    const { rejected, effect } = await this.queue.push(input, gesture);
    if (rejected) this.notify({ text: rejected, problem: true });
    if (effect) this.notify(await perform(effect, this.site));
  }

  /** A problem stays until it is dismissed or the reader moves on. @param {Notice | null} [notice] */
  notify(notice = null) {
    clearTimeout(this.#noticeTimer);
    const dismiss = () => this.notices.show(null);
    const stays = notice?.problem || notice?.copyable || notice?.stays;
    this.notices.show(stays ? { ...notice, button: { label: "OK", press: dismiss } } : notice);
    if (notice && !stays) this.#noticeTimer = window.setTimeout(dismiss, NOTICE_MS);
  }

  /** Whether the picture on screen is that of the last input. */
  get settled() {
    return this.queue.settled && this.#answersPainted === this.#answers;
  }

  /** Show an answer, whose glyph data Bokeh has been given. @param {State} state */
  async #receive(state) {
    const answer = state.markup ? ++this.#answers : this.#answers;
    this.queue.receive(state);
    if (!state.stale) this.#unansweredSince = Infinity;
    Object.assign(this.settings, state.settings);
    this.results = state.results ?? this.results;
    if (state.settings) this.show(state);
    if (state.notice) this.notify({ text: state.notice, stays: true });
    this.#showProgress(state);
    this.queue.carryOn();
    if (!state.markup) return;
    const canvases = this.#canvases;
    await canvases?.painted();
    if (canvases !== this.#canvases) return;
    // While an animation plays, a newer answer is always on its way.
    this.#answersPainted = state.next === "tick" ? this.#answers : answer;
    this.root.classList.toggle("live", canvases !== null);
    this.root.classList.toggle("stale", state.stale && this.#isSlow());
    this.dispatchEvent(new CustomEvent("drawn", { detail: state.next }));
  }

  #isSlow() {
    return this.#workingSince > 0 && performance.now() - this.#workingSince >= PROGRESS_AFTER_MS;
  }

  /** @param {State} state */
  #showProgress(state) {
    const working = state.next === "work";
    this.#workingSince = working ? this.#workingSince || performance.now() : 0;
    if (!this.#isSlow()) {
      if (!working) this.activity.show(null);
      return;
    }
    const { paused } = this.queue;
    const press = () => {
      this.queue.pause(!paused);
      this.#showProgress(state);
    };
    this.activity.show({
      text: paused ? "Cancelled. The picture is from before." : "Working…",
      progress: state.progress,
      button: { label: paused ? "Resume" : "Cancel", press },
    });
  }
}
