// One record as a tab shows it. It follows other tabs, and keeps whatever would be written over.

import { whyNotKept } from "./failures.js";
import {
  contentOf,
  isSame,
  keyOf,
  keyText,
  merged,
  newRecord,
  withEarlier,
  withoutEarlier,
} from "./records.js";

/** @import {Address, WorkRecord} from "./records.js" */
/** @typedef {{aside?: any, forget?: any}} Edit a value to keep among the earlier ones, or to delete there */

/** Sends "save" when it is given a value, and "change" when storage has another, or its failure changes. */
export class LiveRecord extends EventTarget {
  /** Why the last save failed, in words for the reader. */
  failure = "";
  #store;
  #address;
  /** @type {WorkRecord | undefined} */ #record;
  /** The stored value that this tab's edits began from. @type {unknown} */ #basis;
  /** The value that is on its way to storage. @type {unknown} */ #sent;
  /** @type {Edit[]} those that storage has yet to take */ #edits = [];
  #isOwn = false;
  #turn = Promise.resolve();

  /** @param {import("./store.js").Store} store @param {Address} address */
  constructor(store, address) {
    super();
    this.#store = store;
    this.#address = address;
  }

  get value() {
    return this.#record?.value;
  }

  get earlier() {
    return this.#record?.earlier.map(({ value }) => value) ?? [];
  }

  /** Resolves once it has been read. @param {AbortSignal} [signal] its page's */
  follow(signal) {
    this.#store.addEventListener("change", this.#onChange, { signal });
    this.#store.addEventListener("deleted", this.#onDeleted, { signal });
    return this.#inTurn();
  }

  /** It still hears of a deletion, or it would write the work back when it next follows. */
  unfollow() {
    this.#store.removeEventListener("change", this.#onChange);
  }

  /** Resolves once storage has taken it or failed. @param {any} value @param {Edit} [edit] */
  save(value, edit = {}) {
    const earlier = this.#record?.earlier ?? [];
    this.#isOwn ||= !isSame(value, this.value);
    this.#record = edited({ ...newRecord(this.#address, value), earlier }, edit);
    this.#edits.push(edit);
    this.#noteUnsaved();
    this.dispatchEvent(new Event("save"));
    return this.#inTurn();
  }

  #onChange = (/** @type {any} */ { detail: keys }) => {
    if (!keys || keys.includes(keyText(this.#address))) this.#inTurn();
  };

  #onDeleted = () => {
    [this.#record, this.#basis, this.#edits] = [undefined, undefined, []];
    [this.#isOwn, this.#sent, this.failure] = [false, undefined, ""];
    this.dispatchEvent(new Event("change"));
    this.#inTurn();
  };

  #inTurn() {
    return (this.#turn = this.#turn.then(() => this.#exchange()));
  }

  /** Send the edits that wait, if any, and show what is then stored. */
  async #exchange() {
    const [shown, edits, sent] = [this.#record, this.#edits, [...this.#edits]];
    const keys = [keyOf(this.#address)];
    if (sent.length) this.#sent = shown?.value;
    this.#noteUnsaved();
    let [stored, failure] = [shown, ""];
    try {
      [stored] = await (shown && sent.length
        ? this.#store.write(keys, ([found]) => [sent.reduce(edited, this.#over(found, shown))])
        : this.#store.read(keys));
    } catch (error) {
      if (sent.length) failure = whyNotKept(error);
    }
    if (edits !== this.#edits) return; // All work was deleted meanwhile.
    const isNews = failure !== this.failure;
    this.failure = failure;
    if (sent.length && !failure) {
      edits.splice(0, sent.length);
      this.#basis = shown?.value;
    }
    this.#noteUnsaved();
    const before = [this.value, this.earlier];
    if (!edits.length) this.#show(stored);
    if (isNews || !isSame(before, [this.value, this.earlier]))
      this.dispatchEvent(new Event("change"));
  }

  #noteUnsaved() {
    const [{ unsaved }, replaces] = [this.#store, [this.#basis, this.#sent]];
    if (this.#record && this.#edits.length) unsaved.set(this, [{ ...this.#record, replaces }]);
    else unsaved.delete(this);
  }

  /** @param {WorkRecord | undefined} found @param {WorkRecord} shown */
  #over(found, shown) {
    if (!found) return shown;
    if (isSame(found.value, this.#basis)) return { ...shown, earlier: found.earlier };
    return isSame(shown.value, this.#basis) ? found : merged(found, { ...shown, earlier: [] });
  }

  /** What was written in this tab is set aside when another replaces it. @param {WorkRecord} [stored] */
  #show(stored) {
    const [{ kind }, own] = [this.#address, this.#isOwn && this.value];
    [this.#record, this.#basis] = [stored, stored?.value];
    if (!own || !stored || contentOf(kind, own) === contentOf(kind, stored.value)) return;
    this.#isOwn = false;
    this.save(stored.value, { aside: own });
  }
}

/** @param {WorkRecord} record @param {Edit} edit */
function edited(record, { aside, forget }) {
  const more = withEarlier(record, aside ? [{ time: Date.now(), value: aside }] : []);
  return forget ? withoutEarlier(more, forget) : more;
}
