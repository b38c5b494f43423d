// This page's line to the worker that runs its figures.

import { isCut } from "../worker/lifeline.js";
import { findWorker } from "./workers.js";

/** @import {Call} from "../worker/figures.js" */
/** @import {Stage} from "../worker/start.js" */
/** @import {Line} from "./workers.js" */
/** @typedef {{method: string, since: number, resolve: (result: any) => void, reject: (error: Error) => void}} Waiting */

/** A worker that owes an answer, and has said nothing for so long, may never come back. */
const STUCK_AFTER_MS = 3000;
const LOOK_EVERY_MS = 1000;

/** Sends "stage" as Python starts, and "lost", with what to tell the reader, if it ends. */
class PythonLink extends EventTarget {
  /** @type {Promise<Line["port"]> | null} */ #port = null;
  /** Set once the worker can be told something without waiting, as when the page closes. */
  /** @type {Line["port"] | null} */ #open = null;
  /** @type {Map<number, Waiting>} */ #pending = new Map();
  #lastCall = 0;
  #silentSince = 0;

  /** @type {Promise<void>} */
  downloaded = new Promise((resolve) =>
    this.addEventListener(
      "stage",
      (/** @type {any} */ { detail }) => detail.downloaded && resolve(),
    ),
  );

  get #isStuck() {
    return this.#pending.size > 0 && performance.now() - this.#silentSince > STUCK_AFTER_MS;
  }

  /** As against a slow start, which is no reason to start again. */
  get isStuckOnInput() {
    const isOverdue = (/** @type {Waiting} */ { method, since }) =>
      ["play", "exchange"].includes(method) && performance.now() - since > STUCK_AFTER_MS;
    return this.#isStuck && [...this.#pending.values()].some(isOverdue);
  }

  /** @param {Omit<Call, "call">} request @returns {Promise<any>} */
  async call(request) {
    const port = this.#open ?? (await (this.#port ??= this.#connect()));
    return new Promise((resolve, reject) => {
      const since = performance.now();
      if (!this.#pending.size) this.#silentSince = since;
      this.#pending.set(++this.#lastCall, { method: request.method, since, resolve, reject });
      port.postMessage({ ...request, call: this.#lastCall });
    });
  }

  /** Free a figure, unless it went with its worker. @param {number} figure */
  close(figure) {
    if (this.#port) this.call({ method: "close", figure }).catch(() => {});
  }

  async #connect() {
    try {
      const line = await findWorker();
      line.port.onmessage = (/** @type {MessageEvent} */ { data }) => this.#receive(data);
      this.#receive(line.greeting);
      if (line.leave) this.#share(line);
      return (this.#open = line.port);
    } catch (error) {
      queueMicrotask(() => (this.#port = null));
      throw error;
    }
  }

  /** A shared worker and this page may each outlive the other. @param {Line} line */
  #share({ port, greeting, leave }) {
    /** @param {boolean} isSound */
    const hangUp = (isSound) => {
      if (this.#open !== port) return;
      clearInterval(watch);
      leave?.(isSound);
      port.postMessage({ leaving: true });
      port.onmessage = this.#port = this.#open = null;
      this.#lose();
    };
    const watch = setInterval(async () => {
      if (this.#pending.size && (await isCut(greeting.lifeline))) hangUp(false);
    }, LOOK_EVERY_MS);
    addEventListener("pagehide", () => hangUp(!this.#isStuck));
  }

  /** @param {{stage?: Stage, call?: number, result?: unknown, error?: string, lost?: string}} message */
  #receive({ stage, call = 0, result, error, lost }) {
    this.#silentSince = performance.now();
    if (stage) this.dispatchEvent(new CustomEvent("stage", { detail: stage }));
    if (error === undefined) this.#pending.get(call)?.resolve(result);
    else this.#pending.get(call)?.reject(new Error(error));
    this.#pending.delete(call);
    if (lost !== undefined) this.#lose(lost);
  }

  #lose(cause = "") {
    const detail = `Python stopped. ${cause}`.trim();
    for (const { reject } of this.#pending.values()) reject(new Error(detail));
    this.#pending.clear();
    this.dispatchEvent(new CustomEvent("lost", { detail }));
  }
}

export const python = new PythonLink();
