// Keeps the three snippets, and the words on what they carry, in step with the stage.

import { copied } from "../cell/sharing.js";
import { ifLong } from "../figure/long-links.js";
import { partsOf } from "../navigation/page.js";
import { differences, only } from "../settings.js";
import { frameHeights } from "./heights.js";
import { cellSnippets, figureSnippets } from "./snippets.js";

/** @import {Arranger} from "./arranger.js" */

const byId = partsOf("teach");
const KINDS = /** @type {const} */ (["frame", "element", "link"]);
const CANVAS_PAGE = 500_000;
const TOO_LARGE_FOR_CANVAS = "A snippet of over 500 kB is more than a page of Canvas takes.";
const NONE = { frame: "", element: "", link: "", carries: "" };

/** @param {import("../navigation/page.js").Page} page @param {Arranger} arranger */
export function offerSnippets(page, arranger) {
  const [section, allColumns] = ["snippets", "all-columns"].map(byId);
  let [latest, isStale] = [Promise.resolve(), false];

  async function catchUp() {
    while (isStale) {
      isStale = false;
      const snippets = await written(arranger).catch(({ message }) => ({
        ...NONE,
        carries: message,
      }));
      if (isStale) continue;
      for (const kind of KINDS) byId(`snippet-${kind}`).value = snippets[kind];
      const carries = snippets.carries.replace(/^It /, "What you hand out ");
      const isLarge = Math.max(...KINDS.map((kind) => snippets[kind].length)) > CANVAS_PAGE;
      const sentences = [carries, ifLong(snippets.link), isLarge && TOO_LARGE_FOR_CANVAS];
      byId("carries").textContent = sentences.filter(Boolean).join(" ");
    }
    section.ariaBusy = null;
  }

  function refresh() {
    isStale = true;
    if (!section.ariaBusy) [section.ariaBusy, latest] = ["true", catchUp()];
    const { dataset, all_columns: checked = false } = arranger.arrangement.settings;
    Object.assign(allColumns, { checked }).parentElement.hidden = dataset !== "file";
  }

  arranger.addEventListener("change", refresh);
  // A figure that is out of sight, or presented, cannot be measured.
  page.listen(window, "present", refresh);
  page.followFragment(refresh);
  allColumns.addEventListener("change", () =>
    arranger.element.set({ all_columns: allColumns.checked }),
  );
  for (const button of section.querySelectorAll("button[data-copies]")) {
    button.addEventListener("click", async () => {
      const box = byId(button.dataset.copies);
      const isCopied = await copied(latest.then(() => box.value));
      box.select();
      button.textContent = isCopied ? "Copied" : "Press Ctrl+C";
      setTimeout(() => (button.textContent = "Copy"), 2000);
    });
  }
}

/** @param {Arranger} arranger */
async function written(arranger) {
  if (byId("stage").closest("[hidden]")) return NONE;
  const { element, isCell } = arranger;
  const shared = await arranger.shared();
  if (isCell) return cellSnippets(shared);
  const settings = fewest(shared.settings, arranger);
  return figureSnippets({ ...shared, settings, heights: frameHeights(element) });
}

/**
 * The fewest settings that are sure to open the figure as it stands.
 * @param {Record<string, unknown>} settings @param {Arranger} arranger
 */
function fewest(settings, arranger) {
  const changed = arranger.changedAmong(settings);
  const { touched, settings: own } = arranger.arrangement;
  // What the figure withheld, such as a quiz's score, needs no mention.
  const withheld = differences(own, settings);
  const putBack = touched.filter((name) => settings[name] !== null && !withheld.includes(name));
  // What a table leaves open would be guessed.
  const guessed = settings.dataset === "file" ? ["x", "y", "label", "positive"] : [];
  return only(settings, [...changed, ...putBack, ...guessed]);
}
