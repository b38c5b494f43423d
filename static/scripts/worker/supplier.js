// Fetches what code needs, for one Python, before that code runs.

import { assetSize, fetchAsset } from "../assets.js";
import { archiveOf, needs, PACKAGES } from "./needs.js";

/**
 * @typedef {object} Progress
 * @property {string} text such as "Loading scikit-learn and SciPy…"
 * @property {string} amount such as "3 of 19 MB"
 * @property {number} progress from 0 to 1
 */

/** A site can be built without them. */
export const HAS_PACKAGES = archiveOf("support") in ASSETS;

export class Supplier {
  #take;
  #given;
  /** @type {Promise<unknown>} */ #turn = Promise.resolve();

  /**
   * @param {(name: string, bytes: ArrayBuffer) => unknown} take hands an archive to Python
   * @param {string[]} given those that it gets anyway
   */
  constructor(take, given) {
    this.#take = take;
    this.#given = new Set(given);
  }

  /**
   * After a failure, the next call fetches only what is still missing.
   * @param {string[]} codes
   * @param {object} [options]
   * @param {import("./needs.js").GivenFile[]} [options.files]
   * @param {(progress: Progress) => void} [options.onProgress]
   * @param {AbortSignal} [options.signal]
   */
  async supply(codes, { files, onProgress, signal } = {}) {
    const needed = await needs(codes, files);
    const missing = () => needed.filter((name) => name in ASSETS && !this.#given.has(name));
    if (!missing().length) return;
    const fetched = this.#turn.then(() => this.#fetch(missing(), onProgress, signal));
    this.#turn = fetched.catch(() => {});
    await fetched;
  }

  /** @param {string[]} names @param {(progress: Progress) => void} [onProgress] @param {AbortSignal} [signal] */
  async #fetch(names, onProgress, signal) {
    const titles = Object.entries(PACKAGES)
      .filter(([key, { title }]) => title && names.includes(archiveOf(key)))
      .map(([, { title }]) => title);
    const text = `Loading ${new Intl.ListFormat("en-GB").format(titles) || "what the code needs"}…`;
    const total = names.reduce((sum, name) => sum + assetSize(name), 0);
    const megabytes = (/** @type {number} */ bytes) => (bytes / 1e6).toFixed(1);
    let [received, told] = [0, ""];
    /** @param {number} bytes */
    function count(bytes) {
      received += bytes;
      const amount = `${megabytes(received)} of ${megabytes(total)} MB`;
      if (amount !== told && !signal?.aborted) {
        onProgress?.({ text, amount: (told = amount), progress: received / total });
      }
    }
    if (names.length) count(0);
    // One at a time, since a request that waits long for a connection would count as stalled.
    for (const name of names) {
      await this.#take(name, await fetchAsset(name, count, signal));
      this.#given.add(name);
    }
  }
}
