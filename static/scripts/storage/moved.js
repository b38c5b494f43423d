// Work follows its question, task, cell or figure to another lesson. app/lessons/moved.py says where.

import { keyOf, mergedAll } from "./records.js";

/** @import {WorkRecord} from "./records.js" */

const KINDS = ["answer", "goal", "code", "step", "file", "output", "feedback", "comment"];

export class Moves {
  #homes;

  /** @param {string} root @param {Record<string, Record<string, string>>} lessons the new one, by the old one and the anchor */
  constructor(root, lessons) {
    const pageOf = (/** @type {string} */ name) => `${root}lessons/${name}`;
    this.#homes = new Map(
      Object.entries(lessons).map(([old, anchors]) => [
        pageOf(old),
        new Map(Object.entries(anchors).map(([anchor, name]) => [anchor, pageOf(name)])),
      ]),
    );
  }

  /** The page that a part is now on, if it has moved. @param {string} page @param {string} anchor */
  homeOf(page, anchor) {
    return this.#homes.get(page)?.get(anchor);
  }

  /** The same record, unless it belongs on another page. @param {WorkRecord} record */
  follow = (record) => {
    const anchor = record.id.replace(/^(cell|task)-| .*/gs, "");
    const page = this.homeOf(record.page, anchor);
    return page ? { ...record, page } : record;
  };

  /** Move what is stored, merging it with any work that is there. @type {import("./store.js").Migration} */
  migrate = async (transact) => {
    const keys = [...this.#homes.keys()].flatMap((page) => KINDS.map((kind) => [kind, page]));
    const left = (await transact(keys)).filter((record) => this.follow(record) !== record);
    const both = [...left, ...left.map(this.follow)].map(keyOf);
    if (left.length) await transact(both, (found) => mergedAll(found.map(this.follow)));
    return [];
  };
}
