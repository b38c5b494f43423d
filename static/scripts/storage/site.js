// The store, as this page has it.

import { SITE } from "../assets.js";
import { leaveUnsaved, leftUnsaved, UNSAVED } from "./closing.js";
import { pageAt } from "./identity.js";
import { oldWork } from "./migrations-browser.js";
import { Moves } from "./moved.js";
import { Store } from "./store.js";

export const ROOT = new URL(SITE).pathname;
// Only the site's own pages know what has moved, and only they show a lesson's work.
const moved = document.querySelector("meta[name=boundarylab-moved]")?.getAttribute("content");
export const moves = new Moves(ROOT, JSON.parse(moved || "{}"));
export const store = new Store(
  "boundarylab.work",
  ROOT,
  () => oldWork(ROOT, pageAt(location.pathname)),
  leftUnsaved,
  moves.migrate,
);

addEventListener("pagehide", () => leaveUnsaved(store));
addEventListener("storage", ({ key, newValue }) => {
  if (newValue && key?.startsWith(UNSAVED)) store.takeIn(leftUnsaved);
});
addEventListener("pageshow", ({ persisted }) => persisted && store.catchUp());
// Some browsers ask the reader, so this waits until there is something to keep.
store.addEventListener("change", () => navigator.storage?.persist?.().catch(() => {}), {
  once: true,
});
