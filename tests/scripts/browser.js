// As much of a browser as the store needs. A tab hears from the others only when a test lets it.

import "fake-indexeddb/auto";
import { setMaxListeners } from "node:events";
import { readFileSync } from "node:fs";

setMaxListeners(0);
export const ROOT = "/courses/lab/";
export const channels = [];

globalThis.BroadcastChannel = class {
  waiting = [];

  constructor(name) {
    this.name = name;
    channels.push(this);
  }

  postMessage(data) {
    for (const other of channels)
      if (other !== this && other.name === this.name) other.waiting.push(data);
  }

  async deliver() {
    for (const data of this.waiting.splice(0)) await this.onmessage({ data });
  }
};

export const sampleText = (name) =>
  readFileSync(new URL(`../samples/${name}`, import.meta.url), "utf8");

/** An empty browser, with these in its localStorage. */
export function freshBrowser(stored = {}) {
  globalThis.indexedDB = new IDBFactory();
  channels.length = 0;
  const setItem = (key, value) => (localStorage[key] = value);
  const removeItem = (key) => delete localStorage[key];
  globalThis.localStorage = Object.assign(Object.create({ removeItem, setItem }), stored);
}

/** Until the result is called, every write fails as on a full disk. */
export function fillDisk() {
  const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = () => {
    throw new DOMException("", "QuotaExceededError");
  };
  return () => (IDBObjectStore.prototype.put = put);
}
