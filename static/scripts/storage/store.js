// The one IndexedDB store. Each change reads and writes in one transaction, so tabs cannot race.

import { openDB } from "idb";
import { keyOf, keyText, mergedAll } from "./records.js";

/** @import {IDBPDatabase} from "idb" */
/** @import {WorkRecord} from "./records.js" */
/** @typedef {(found: WorkRecord[]) => WorkRecord[]} Change gives the records that take their place */
/**
 * @typedef {object} WaitingWork what an earlier release or a closing page left elsewhere
 * @property {WorkRecord[]} records
 * @property {() => unknown} erase
 * @property {number} [deletions] as many as its page knew of
 *
 * @callback Migration runs as the store opens, and gives the work that it finds elsewhere
 * @param {(keys: string[][], change?: Change) => Promise<WorkRecord[]>} transact reads, or writes
 * @returns {Promise<WaitingWork[]>}
 */

const [VERSION, RECORDS] = [1, "records"];
/** Counts the times that all work was deleted. A write that began before the last is dropped. */
const DELETIONS = "deletions";

/**
 * Sends "change" when any tab writes, with the keys as its `detail` if they are known, and
 * "deleted" when it finds that all work has been. A call rejects if storage is missing or full.
 */
export class Store extends EventTarget {
  /** What storage has not taken, by whoever holds it. @type {Map<object, WorkRecord[]>} */
  unsaved = new Map();
  /** @type {number | undefined} */ deletions;
  #name;
  #site;
  #finders;
  /** @type {WaitingWork[]} that there is no room for */ #waiting = [];
  /** @type {Promise<IDBPDatabase> | undefined} */ #database;
  /** @type {BroadcastChannel | undefined} */ #otherTabs;

  /** @param {string} name @param {string} site @param {Migration[]} finders */
  constructor(name, site, ...finders) {
    super();
    this.#name = name;
    this.#site = site;
    this.#finders = finders;
  }

  /** @param {string[][]} keys whole, or their first parts */
  read(keys) {
    return this.#transact(this.#open(), keys);
  }

  /** @param {string[][]} keys @param {Change} change */
  write(keys, change) {
    return this.#transact(this.#open(), keys, change);
  }

  /** @param {WorkRecord[]} records */
  merge(records, database = this.#open(), known = this.deletions) {
    const change = (/** @type {WorkRecord[]} */ found) => mergedAll([...found, ...records]);
    return this.#transact(database, records.map(keyOf), change, { known });
  }

  /** What cannot be read or has no room stays where it is. @param {Migration} find */
  async takeIn(find, database = this.#open()) {
    const found = find((keys, change) => this.#transact(database, keys, change));
    for (const work of await found.catch(() => [])) {
      try {
        await this.merge(work.records, database, work.deletions);
        await work.erase();
      } catch {
        this.#waiting.push(work);
        this.unsaved.set(work, work.records);
      }
    }
  }

  /** No open tab can write them back. @param {string[][]} keys @param {(record: WorkRecord) => boolean} isWork */
  async deleteWork(keys, isWork) {
    const others = (/** @type {WorkRecord[]} */ found) => found.filter((each) => !isWork(each));
    await this.read([]);
    for (const { records, erase } of this.#waiting.splice(0)) {
      if (records.every((each) => keys.some(([kind]) => kind === each.kind))) await erase();
    }
    // A full disk refuses even the count, so the records first go by themselves.
    await this.write(keys, others);
    this.unsaved.clear();
    await this.#transact(this.#open(), keys, others, { isDeletion: true }).catch(() => {});
  }

  /** Another tab has written, or may have while this one was set aside. @param {string[]} [keys] */
  async catchUp(keys) {
    await this.read([]).catch(() => {}); // which finds out about a deletion first
    this.dispatchEvent(new CustomEvent("change", { detail: keys }));
  }

  #open() {
    return (this.#database ??= this.#connect());
  }

  async #connect() {
    const forget = () => (this.#database = undefined);
    const database = await openDB(this.#name, VERSION, {
      upgrade: (fresh) => fresh.createObjectStore(RECORDS),
      blocking: () => (database.close(), forget()),
      terminated: forget,
    });
    this.#otherTabs ??= new BroadcastChannel(this.#name);
    this.#otherTabs.onmessage = ({ data }) => this.catchUp(data);
    for (const find of this.#finders) await this.takeIn(find, Promise.resolve(database));
    return database;
  }

  /** @param {Promise<IDBPDatabase>} database @param {string[][]} keys @param {Change} [change] */
  async #transact(database, keys, change, { known = this.deletions, isDeletion = false } = {}) {
    const transaction = (await database).transaction(RECORDS, change ? "readwrite" : "readonly");
    const { store } = /** @type {any} */ (transaction);
    const run = async () => {
      const ranges = keys.map((key) => IDBKeyRange.bound(key, [...key, []]));
      const reads = [store.get(DELETIONS), ...ranges.map((range) => store.getAll(range))];
      const [count = 0, ...lists] = await Promise.all(reads);
      /** @type {Map<string, WorkRecord>} */
      const found = new Map(lists.flat().map((record) => [keyText(record), record]));
      const isTooLate = (known ?? count) !== count && !isDeletion;
      if (!change || isTooLate) return { count, records: [...found.values()], changed: [] };
      const records = change([...found.values()]);
      const [kept, fresh] = [
        new Set(records.map(keyText)),
        records.filter((each) => each !== found.get(keyText(each))),
      ];
      const gone = [...found.values()].filter((each) => !kept.has(keyText(each)));
      const writes = [
        // First, so that a record which cannot move is not deleted either.
        ...fresh.map((each) => store.put({ ...each, site: this.#site }, keyOf(each))),
        ...gone.map((each) => store.delete(keyOf(each))),
        isDeletion && store.put(count + 1, DELETIONS),
      ];
      transaction.commit(); // at once, so that a reload straight after does not abort it
      await Promise.all(writes);
      return {
        count: count + Number(isDeletion),
        records,
        changed: [...gone, ...fresh].map(keyText),
      };
    };
    const [{ count, records, changed }] = await Promise.all([run(), transaction.done]);
    const wasDeleted = (this.deletions ?? count - Number(isDeletion)) !== count;
    this.deletions = count;
    if (wasDeleted) {
      this.unsaved.clear();
      this.dispatchEvent(new Event("deleted"));
    }
    if (changed.length || isDeletion) {
      this.#otherTabs?.postMessage(changed);
      this.dispatchEvent(new CustomEvent("change", { detail: changed }));
    }
    return records;
  }
}
