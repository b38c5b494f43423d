// The one IndexedDB store. Each change reads and writes in one transaction, so tabs cannot race.

import { openDB } from "idb";
import { keyOf, keyText, mergedAll } from "./records.js";

/** @import {IDBPDatabase} from "idb" */
/** @import {WorkRecord} from "./records.js" */
/** @typedef {(found: WorkRecord[]) => WorkRecord[]} Change gives the records that take their place */
/** @typedef {{records: WorkRecord[], erase: () => unknown}} OldWork as an earlier release left it */

const [VERSION, RECORDS] = [1, "records"];
/** Counts the times that all work was deleted. A write that began before the last is dropped. */
const DELETIONS = "deletions";

/**
 * Sends "change" when any tab writes, with the keys as its `detail` if they are known, and
 * "deleted" when it finds that all work has been. A call rejects if storage is missing or full.
 */
export class Store extends EventTarget {
  /** What storage would not take, so that a file can. @type {Map<object, WorkRecord[]>} */
  unsaved = new Map();
  #name;
  #site;
  #findOldWork;
  /** @type {OldWork[]} */ #oldWork = [];
  /** @type {Promise<IDBPDatabase> | undefined} */ #database;
  /** @type {BroadcastChannel | undefined} */ #otherTabs;
  /** @type {number | undefined} */ #deletions;

  /** @param {string} name @param {string} site @param {() => Promise<OldWork[]>} findOldWork */
  constructor(name, site, findOldWork = async () => []) {
    super();
    this.#name = name;
    this.#site = site;
    this.#findOldWork = findOldWork;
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
  merge(records, database = this.#open()) {
    const change = (/** @type {WorkRecord[]} */ found) => mergedAll([...found, ...records]);
    return this.#transact(database, records.map(keyOf), change);
  }

  /** No open tab can write them back. @param {string[][]} keys @param {(record: WorkRecord) => boolean} isWork */
  async deleteWork(keys, isWork) {
    const others = (/** @type {WorkRecord[]} */ found) => found.filter((each) => !isWork(each));
    await this.#transact(this.#open(), keys, others, true);
    for (const { erase } of this.#oldWork.splice(0)) await erase();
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
    // Old work that cannot be read stays as it is, and must not stop new work.
    for (const old of await this.#findOldWork().catch(() => [])) {
      try {
        await this.merge(old.records, Promise.resolve(database));
        await old.erase();
      } catch {
        this.#oldWork.push(old); // There is no room for it yet, so it stays where it is.
        this.unsaved.set(old.erase, old.records);
      }
    }
    return database;
  }

  /** @param {Promise<IDBPDatabase>} database @param {string[][]} keys @param {Change} [change] */
  async #transact(database, keys, change, isDeletion = false) {
    const known = this.#deletions;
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
        ...gone.map((each) => store.delete(keyOf(each))),
        ...fresh.map((each) => store.put({ ...each, site: this.#site }, keyOf(each))),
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
    const wasDeleted = (this.#deletions ?? count - Number(isDeletion)) !== count;
    this.#deletions = count;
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
