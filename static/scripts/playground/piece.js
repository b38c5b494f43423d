// The piece of work that this tab shows, and the entry of the tab's history that names it.

import { claim } from "../storage/claims.js";
import { FILE_SETTINGS, save } from "../storage/playground.js";

/** @import {Settings} from "../storage/playground.js" */

export class Piece {
  /** @type {Settings} */ settings = {};
  changed = false;
  /** Whether the latest settings reached storage. */
  stored = Promise.resolve(true);
  /** @type {Settings | undefined} those whose file is known to be in storage */ #withStoredFile;

  /** @param {string} id which this tab has claimed */
  constructor(id) {
    this.id = id;
  }

  /** A new piece, which takes over this entry of the history. */
  static begin() {
    const piece = new Piece(`${Date.now()}-${Math.random()}`);
    claim(piece.id);
    history.replaceState({ work: piece.id }, "");
    return piece;
  }

  /** @param {Settings} settings @returns {Promise<void>} */
  async save(settings) {
    this.settings = settings;
    if (!sameFile(settings, this.#withStoredFile)) this.#withStoredFile = undefined;
    const { id, changed } = this;
    const work = { id, settings: { version: SETTINGS_VERSION, ...settings }, changed };
    const saving = save(work, !this.#withStoredFile);
    this.stored = saving.then(
      () => true,
      () => false,
    );
    if (!(await saving)) {
      this.#withStoredFile = undefined;
      return this.save(this.settings);
    }
    if (sameFile(settings, this.settings)) this.#withStoredFile = settings;
    if (history.state?.work === this.id && !history.state.saved)
      history.replaceState({ work: this.id, saved: true }, "");
  }
}

/** @param {Settings} one @param {Settings} [other] */
function sameFile(one, other) {
  return other !== undefined && FILE_SETTINGS.every((name) => one[name] === other[name]);
}
