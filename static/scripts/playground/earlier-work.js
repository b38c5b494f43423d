// The list of the playground's earlier work, to open or delete.

import { partsOf } from "../navigation/page.js";
import { whyNotKept, whyTemporary } from "../storage/failures.js";
import { claimedIds } from "../storage/claims.js";
import { list } from "./saved.js";
import { isMoreThanDefaults, summary } from "./summary.js";

/** @import {SavedPiece} from "./saved.js" */
/**
 * @typedef {object} Tab
 * @property {() => string} shownId
 * @property {(id: string) => Promise<void>} open
 * @property {(ids: string[]) => Promise<void>} forget
 */

const WHEN = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
const byId = partsOf("playground");
/** @param {SavedPiece} work */
const isMade = ({ changed, settings }) => changed && isMoreThanDefaults(settings);

export class EarlierWork {
  #tab;
  #dialog = byId("earlier-work");

  /** @param {import("../navigation/page.js").Page} page @param {Tab} tab */
  constructor(page, tab) {
    this.#tab = tab;
    byId("show-earlier").onclick = () => this.refresh(true).then(() => this.#dialog.showModal());
    page.keepUpWith(window, "focus", () => this.refresh());
  }

  /** @param {boolean} withRows which takes reading every table */
  async refresh(withRows = this.#dialog.open) {
    try {
      const [all, claimed] = await Promise.all([list(withRows), claimedIds()]);
      const made = all.filter(isMade);
      const earlier = made.filter(({ id }) => id !== this.#tab.shownId());
      byId("earlier-count").textContent = earlier.length ? ` (${earlier.length})` : "";
      this.offer(earlier.length < made.length ? undefined : earlier[0]);
      if (!withRows) return;
      // Whatever holds a table is listed, so that the table can be found and deleted.
      const works = all.filter((work) => isMade(work) || work.settings.table);
      const elsewhere = claimed.filter((id) => id !== this.#tab.shownId());
      const rows = works.map((work) => this.#row(work, elsewhere.includes(work.id)));
      byId("works").replaceChildren(...rows);
      byId("storage-limit").textContent = whyTemporary();
      const forgetAll = byId("forget-all");
      forgetAll.hidden = works.every(({ id }) => elsewhere.includes(id));
      forgetAll.onclick = () => this.#forget(all, "all the work that no other tab has open");
    } catch (error) {
      byId("storage-limit").textContent = whyNotKept(error);
    }
  }

  /** So that a fresh playground does not look like lost work. @param {SavedPiece | undefined} work */
  offer(work) {
    const button = byId("carry-on");
    button.hidden = !work;
    if (!work) return;
    button.textContent = `Resume ${summary(work.settings).title}`;
    button.onclick = () => this.#tab.open(work.id);
  }

  /** @param {SavedPiece} work @param {boolean} isElsewhere */
  #row(work, isElsewhere) {
    const row = byId("work-row").content.cloneNode(true);
    const { title, details } = summary(work.settings);
    const isHere = work.id === this.#tab.shownId();
    const place = isHere ? "On screen now" : isElsewhere ? "Open in another tab" : "";
    const when = WHEN.format(work.time);
    row.querySelector("b").textContent = title;
    row.querySelector("span").textContent = details;
    row.querySelector("small").textContent = place ? `${when} · ${place}` : when;
    const [open, forget] = row.querySelectorAll("button");
    for (const button of [open, forget])
      button.ariaLabel = `${button.textContent} ${title}, ${when}`;
    [open.disabled, forget.disabled] = [isHere, isElsewhere];
    open.onclick = () => {
      this.#dialog.close();
      this.#tab.open(work.id);
    };
    forget.onclick = () => this.#forget([work], `“${title}” of ${when}`);
    return row;
  }

  /** @param {SavedPiece[]} works @param {string} name */
  async #forget(works, name) {
    if (!confirm(`Delete ${name}? This cannot be undone.`)) return;
    await this.#tab.forget(works.map(({ id }) => id));
    await this.refresh();
    byId("close-earlier").focus(); // the button that had the focus is gone
  }
}
