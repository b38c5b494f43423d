// Keeps the playground's work in this browser, so that a reload loses nothing.
//
// Each entry of the tab's history has its own work. So two tabs do not overwrite each other, a link
// opens as it was sent, and Back returns to what was there before it.

import { forgetAllBut, latestChanged, load, prune, save } from "./saved-work.js";

/** @import {BoundaryLab} from "../element/element.js" */
/** @import {Settings} from "./saved-work.js" */

const element = /** @type {BoundaryLab} */ (document.querySelector("boundary-lab"));
const bar = Object.assign(document.createElement("p"), { className: "actions widest" });
bar.role = "status";
bar.style.cssText = "align-items: center; font: 14px var(--sans)";

/** @type {{id: string, restores: boolean, last?: Settings, stored?: Settings}} */
let work;

element.addEventListener("change", (event) => {
  if (event instanceof CustomEvent) keep(event.detail.settings);
});
addEventListener("hashchange", () => {
  // A jump to an anchor adds an entry to the history, but the work goes on.
  if (!history.state?.work && !location.hash.includes("="))
    history.replaceState({ work: work.id }, "");
  else if (history.state?.work !== work.id) begin();
});
begin();

async function begin() {
  const known = history.state?.work;
  const id = known ?? `${Date.now()}-${Math.random()}`;
  work = { id, restores: !!known };
  history.replaceState({ work: id }, "");
  say("");
  try {
    const saved = known && (await load(id));
    if (saved) await restore(saved);
    else await offerEarlierWork();
    await prune(id);
  } catch (error) {
    if (work.id === id) say(`Your saved work could not be opened. ${messageOf(error)}`);
  }
}

/** @param {Settings} settings */
async function restore(settings) {
  await customElements.whenDefined("boundary-lab");
  await element.set(settings);
}

async function offerEarlierWork() {
  const id = await latestChanged();
  if (!id) return;
  say("This browser has your work from an earlier visit.", {
    "Continue it": async () => restore((await load(id)) ?? {}),
    "Forget it": () => forgetAllBut(work.id),
  });
}

/** @param {Settings} settings */
function keep(settings) {
  const { id, last, stored, restores } = work;
  work.last = settings;
  // The first picture is of the opening settings, which must not replace the work to be restored.
  if (last ? Object.keys(settings).every((name) => settings[name] === last[name]) : restores)
    return;
  if (last) dropLink();
  work.stored = settings;
  save(id, settings, { changed: !!last, newTable: stored?.table !== settings.table }).catch(() => {
    work.stored = undefined;
    say("This browser cannot keep your work through a reload. Use “Save project” to keep it.");
  });
}

/** Once the work has moved on from a link, the address must not pass for it. */
function dropLink() {
  if (!location.hash.includes("=")) return;
  const fields = [...new URLSearchParams(location.hash.slice(1))];
  const address = new URL(location.href);
  address.hash = `${new URLSearchParams(fields.filter(([name]) => /^(hide|theme)$/.test(name)))}`;
  if (address.href !== location.href) history.replaceState(history.state, "", address);
}

/** @param {string} text @param {Record<string, () => Promise<unknown>>} [choices] */
function say(text, choices = {}) {
  const buttons = Object.entries(choices).map(([textContent, choose]) => {
    const onclick = () => {
      say("");
      choose().catch((error) => say(messageOf(error)));
    };
    return Object.assign(document.createElement("button"), { textContent, onclick });
  });
  bar.replaceChildren(text, ...buttons);
  if (text) element.before(bar);
  else bar.remove();
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
