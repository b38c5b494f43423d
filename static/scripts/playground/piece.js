// The piece of work that this tab shows, and the entry of the tab's history that names it.

import { noteInHistory } from "../navigation/page.js";
import { claim } from "../storage/claims.js";
import { split, TABLE_SETTINGS } from "../storage/pieces.js";
import { newRecord } from "../storage/records.js";
import { store } from "../storage/site.js";
import { keysOf, PAGE } from "./saved.js";

/** @import {Settings} from "./saved.js" */

export class Piece {
  /** @type {Settings} */ settings = {};
  changed = false;
  /** Whether the latest settings reached storage. */
  stored = Promise.resolve(true);
  /** @type {Settings | undefined} the last that were work, and are known to have reached storage */ inStorage;

  /** @param {string} id which this tab has claimed */
  constructor(id) {
    this.id = id;
  }

  /** A new piece, which takes over this entry of the history. */
  static begin() {
    const piece = new Piece(`${Date.now()}-${Math.random()}`);
    claim(piece.id);
    noteInHistory({ work: piece.id, saved: false });
    return piece;
  }

  /** False if it has been deleted from another tab. @param {Settings} settings */
  async save(settings) {
    const { id, changed, inStorage } = this;
    const isSameTable = TABLE_SETTINGS.every(
      (name) =>
        inStorage && inStorage[name] === settings[name] && this.settings[name] === settings[name],
    );
    this.settings = settings;
    const value = { settings: { version: SETTINGS_VERSION, ...settings }, changed };
    const records = split(newRecord({ kind: "playground", page: PAGE, id }, value));
    const parts = isSameTable ? 1 : 2;
    const saving = store.write(keysOf(id).slice(0, parts), ([found]) =>
      inStorage && !found ? [] : records.slice(0, parts),
    );
    /** @type {import("../storage/records.js").WorkRecord[]} */
    const unsaved = isSameTable || !settings.table ? [{ ...records[0], replaces: "any" }] : [];
    store.unsaved.set(this, unsaved);
    this.stored = saving.then(
      () => true,
      () => false,
    );
    this.stored.then(() => store.unsaved.get(this) === unsaved && store.unsaved.delete(this));
    if (!(await saving).length) return false;
    // What was only looked at may be pruned, which is no reason to leave it.
    if (changed || settings.table) this.inStorage = settings;
    if (history.state?.work === id && !history.state.saved) noteInHistory({ saved: true });
    return true;
  }
}
