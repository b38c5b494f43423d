/** A learner's answer in one cell. What it would write over, it sets aside. */
import { inheritance, placeOf } from "./identity.js";
import { entryAt, keyOf, lastInThisTab, noteInThisTab, write } from "../storage/code.js";

/**
 * @typedef {object} Saving
 * @property {string} [aside] Code to keep among the earlier answers.
 * @property {string} [forget] An earlier answer to delete.
 * @property {boolean} [current] The learner has seen that the starter changed.
 */

export class Answer {
  /** @type {string} */
  #key;
  #starter;
  /** @type {import("../storage/code.js").SavedCode} As this tab last read or wrote it. */
  #work;
  #written = false;

  /**
   * @param {Element} cell
   * @param {string} starter
   * @param {import("./link.js").Link | null} link
   */
  constructor(cell, starter, link) {
    const place = placeOf(cell, link);
    this.#key = keyOf(place);
    this.#starter = starter;
    const entry = entryAt(this.#key) ?? inheritance(cell, place);
    this.#work = { code: starter, starter, earlier: [], ...entry?.work };
    this.#work.starter ??= starter;
    if (entry && entry.key !== this.#key) {
      // The entry itself stays, for a page of the earlier release and for a mistaken match.
      this.#work.from = entry.key;
      if (entry.place.frame !== undefined) this.#work.filesKey ??= entry.key;
    }
    const [own, { code, earlier }] = [lastInThisTab(this.#key), this.#work];
    if (own !== null && earlier.includes(own)) {
      // Another tab has written since. This one goes on with its own answer.
      const others = [...earlier, code].filter((each) => each !== own && each !== starter);
      Object.assign(this.#work, { code: own, earlier: others });
    }
    const untouched = this.#work.code === this.#work.starter;
    if (untouched) Object.assign(this.#work, { code: starter, starter });
  }

  get code() {
    return this.#work.code;
  }

  get earlier() {
    return this.#work.earlier;
  }

  get filesKey() {
    return this.#work.filesKey ?? this.#key;
  }

  /** Whether the answer was begun from another starter than today's. */
  get outdated() {
    return this.#work.starter !== this.#starter;
  }

  /** Whether another tab has changed the answer, and this one has only shown it. */
  get isBehind() {
    if (this.#written) return false;
    const stored = entryAt(this.#key)?.work;
    return !!stored && stored.code !== this.#work.code;
  }

  /**
   * Throws if storage is missing or full.
   * @param {string} code
   * @param {Saving} [how]
   */
  save(code, { aside, forget, current = false } = {}) {
    const stored = entryAt(this.#key)?.work;
    const last = this.#work;
    const earlier = new Set((stored ?? last).earlier);
    const writtenElsewhere = stored && stored.code !== last.code && stored.code !== stored.starter;
    if (writtenElsewhere) {
      earlier.delete(last.code); // The other tab set it aside, and this one now carries it on.
      earlier.add(stored.code);
    }
    if (aside) earlier.add(aside);
    for (const needless of [code, this.#starter, forget ?? ""]) earlier.delete(needless);
    const starter = current || code === this.#starter ? this.#starter : last.starter;
    const work = { ...last, code, starter, earlier: [...earlier], time: Date.now() };
    // Should writing fail, what is stored must not pass for another tab's at the next try.
    this.#work = { ...work, code: last.code };
    write(this.#key, code === starter && !earlier.size && !work.from ? null : work);
    noteInThisTab(this.#key, code);
    this.#work = work;
    this.#written = true;
  }

  /** If another tab has replaced or reset what was written in this one, set that aside. */
  leave() {
    const { code } = this.#work;
    if (!this.#written || code === this.#starter) return;
    const stored = entryAt(this.#key)?.work ?? { ...this.#work, code: this.#starter, earlier: [] };
    if (stored.code === code || stored.earlier.includes(code)) return;
    try {
      write(this.#key, { ...stored, earlier: [...stored.earlier, code] });
    } catch {
      // The page is closing, so there is nobody to tell.
    }
  }
}
