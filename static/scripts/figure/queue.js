// Holds inputs while Python is busy, and asks for the rest of slow work while it is not.

/** @import {Input, Outcome, State} from "./types.js" */
/** @typedef {{input: Input, gesture?: string, answer: (outcome: Outcome) => void}} Entry */

const REST_BEFORE_REFINING_MS = 160;
/** These only ask, and change nothing. @param {{input: Input}} entry */
const isQuestion = ({ input }) => input.kind === "hover" || input.kind === "share";

export class InputQueue {
  /** @type {Entry[]} */ #waiting = [];
  /** @type {Entry[] | null} */ #sent = null;
  /** @type {((batch: number, inputs: Input[]) => void) | null} */ #send = null;
  /** @type {State["next"]} */ #next = null;
  #batch = 0;
  #timer = 0;
  #paused = false;
  #inView = true;

  /** Whether the picture is that of the last input, or as near as it will get. */
  get settled() {
    const unfinished = this.#next === "refine" || (this.#next === "work" && !this.#paused);
    const asked = this.#entries.some((entry) => !isQuestion(entry) && entry.input.kind !== "tick");
    return this.#send !== null && !asked && !unfinished;
  }

  /** Whether the last answer was a draft, or a frame of an animation. */
  get isMidGesture() {
    return this.#next === "refine" || this.#next === "tick";
  }

  get paused() {
    return this.#paused;
  }

  /** The settings that inputs are about to change. Their controls are ahead of Python. */
  get pendingSettings() {
    return this.#entries.flatMap(({ input }) =>
      input.kind === "set" ? Object.keys(input.settings) : [],
    );
  }

  get #entries() {
    return [...(this.#sent ?? []), ...this.#waiting];
  }

  /**
   * @param {Input} input
   * @param {string} [gesture] an input replaces the last one waiting, if that has the same gesture
   * @returns {Promise<Outcome>}
   */
  push(input, gesture) {
    return new Promise((answer) => {
      if (gesture && this.#waiting.at(-1)?.gesture === gesture) this.#waiting.pop()?.answer({});
      this.#waiting.push({ input, gesture, answer });
      if (!isQuestion({ input })) this.#paused = false;
      this.#flush();
    });
  }

  /** @param {(batch: number, inputs: Input[]) => void} send */
  connect(send) {
    this.#send = send;
    this.#flush();
  }

  /** Inputs wait for the next `connect`. Those that were sent are still answered. */
  hold() {
    this.#send = null;
  }

  /** Inputs wait for the next `connect`, and so do those that were sent and not answered. */
  takeBack() {
    this.#waiting = this.#entries;
    this.#send = this.#sent = this.#next = null;
    this.#paused = false;
  }

  /** Inputs from now on wait for the next `connect`. @param {string} reason for those before */
  disconnect(reason) {
    this.takeBack();
    for (const entry of this.#waiting.splice(0)) entry.answer({ rejected: reason });
  }

  /** Take note of an answer. Call `carryOn` once it is shown. @param {State} state */
  receive(state) {
    this.#next = state.next;
    if (this.#sent && state.batch === this.#batch) {
      this.#sent.forEach((entry, index) => entry.answer(state.outcomes[index]));
      this.#sent = null;
    }
  }

  carryOn() {
    clearTimeout(this.#timer);
    if (this.#waiting.length || this.#next === "work") this.#flush();
    else if (this.#next === "tick") requestAnimationFrame(() => this.#flush());
    else if (this.#next === "refine") {
      const refine = () => this.#entries.length || this.push({ kind: "redraw" });
      this.#timer = window.setTimeout(refine, REST_BEFORE_REFINING_MS);
    }
  }

  /** @param {boolean} paused whether to leave slow work where it is */
  pause(paused) {
    this.#paused = paused;
    this.#flush();
  }

  /** @param {boolean} inView an animation rests while it is out of sight */
  setInView(inView) {
    this.#inView = inView;
    this.#flush();
  }

  #flush() {
    if (!this.#send || this.#sent) return;
    // An action starts a batch, so that it sees the result of the inputs before it.
    const end = this.#waiting.findIndex(({ input }, index) => index > 0 && input.kind === "action");
    const batch = this.#waiting.splice(0, end < 0 ? Infinity : end);
    const goesOn = this.#next === "work" ? !this.#paused : this.#next === "tick" && this.#inView;
    if (goesOn && batch.every(isQuestion)) {
      batch.push({ input: { kind: this.#next === "work" ? "work" : "tick" }, answer() {} });
    }
    if (!batch.length) return;
    this.#sent = batch;
    this.#send(
      ++this.#batch,
      batch.map(({ input }) => input),
    );
  }
}
