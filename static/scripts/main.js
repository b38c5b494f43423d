// Defines the two elements. The code cell's editor loads only on a page that has a cell.

import { BoundaryLab } from "./element/element.js";

if (!customElements.get("boundary-lab")) customElements.define("boundary-lab", BoundaryLab);

const watcher = new MutationObserver(defineCellIfUsed);
watcher.observe(document, { childList: true, subtree: true });
defineCellIfUsed();

async function defineCellIfUsed() {
  if (!document.querySelector("boundary-cell")) return;
  watcher.disconnect();
  const { BoundaryCell } = await import("./cell/element.js");
  if (!customElements.get("boundary-cell")) customElements.define("boundary-cell", BoundaryCell);
}
