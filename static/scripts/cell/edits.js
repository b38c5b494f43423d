/** Keeps a learner's edits in localStorage. */

const PREFIX = "boundarylab.cell.v1:";

export class Edits {
  #key;

  /** @param {(string | number)[]} identity What tells this cell from the page's others. */
  constructor(identity) {
    this.#key = PREFIX + JSON.stringify([location.pathname, ...identity]);
  }

  load() {
    try {
      return localStorage.getItem(this.#key);
    } catch {
      return null; // A sandboxed frame has no storage.
    }
  }

  /**
   * @param {string | null} code Null forgets the edits.
   * @returns {boolean} Whether there was somewhere to keep it.
   */
  save(code) {
    try {
      if (code === null) localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, code);
      return true;
    } catch {
      return false;
    }
  }
}
