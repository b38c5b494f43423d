// Keeps the playground's work in this browser, so that a reload loses nothing.
//
// Each entry of the tab's history has its own piece of work. So a link opens as it was sent, and
// Back returns to what was there before it. Work that another tab has open is opened as a copy.

import { whyNotKept, whyTemporary } from "../storage/failures.js";
import { claim, release } from "../storage/claims.js";
import { EarlierWork } from "./earlier-work.js";
import { noteInHistory, onEachPage } from "../navigation/page.js";
import { say, unsay } from "../notice.js";
import { differences } from "../settings.js";
import { Piece } from "./piece.js";
import { load, prune, remove } from "./saved.js";
import { store } from "../storage/site.js";
import { hasOwnData, hasOwnPoints, isWork, readDefaults, replacesOwnData } from "./summary.js";

/** @import {BoundaryLab} from "../element/element.js" */
/** @import {Settings} from "./saved.js" */

const SAVE_PROJECT = { "Save project": saveProject };
const SET_ASIDE = "The points that you placed are kept under “Earlier work”.";

/** @type {import("../navigation/page.js").Page} */ let page;
/** @type {BoundaryLab} */ let element;
/** @type {Piece} */ let piece;
/** @type {EarlierWork} */ let earlier;
/** Whether the figure shows the piece, and its changes are being kept. */
let isOpen = false;
/** The last warning about storage, which is not repeated at every change. */
let warned = "";
/** A project replaces every setting, so it begins a piece of its own. */
let isProjectOpening = false;

onEachPage("playground", (opened) => {
  [page, warned, isProjectOpening] = [opened, "", false];
  element = /** @type {BoundaryLab} */ (page.body.querySelector("boundary-lab"));
  readDefaults(element);
  earlier = new EarlierWork(page, { shownId: () => piece.id, open, forget });
  page.listen(window, "popstate", () => {
    // A jump to an anchor adds an entry to the history, but the work goes on.
    if (!history.state?.work && !location.hash.includes("=")) noteInHistory({ work: piece.id });
    else if (history.state?.work !== piece.id) showAfresh();
  });
  page.addEventListener("leave", release);
  page.addEventListener("return", comeBack);
  page.listen(window, "pagehide", release);
  page.listen(window, "pageshow", (event) => event.persisted && comeBack());
  page.listen(store, "deleted", showEmpty);
  for (const type of ["input", "drop"]) page.listen(window, type, noteProject, { capture: true });
  show();
});

/** Show the work of this entry of the history, and keep it from then on. */
async function show() {
  const figure = element;
  const isOver = () => figure !== element || !page.isShown;
  isOpen = false;
  const { work: id, saved: wasSaved } = history.state ?? {};
  const opening = new Promise((resolve) => onChange(figure, resolve, { once: true }));
  piece = id ? new Piece(id) : Piece.begin();
  // If storage is missing, the first save says so.
  const [isFree, work] = id ? await Promise.all([claim(id), load(id).catch(() => {})]) : [true];
  if (isOver()) return;
  if (isFree) piece.changed = work?.changed ?? false;
  else piece = Piece.begin();
  // The reader may reload, or leave and come back, before Python is up.
  piece.settings = work?.settings ?? {};
  if (work && !isFree) save(work.settings);
  else if (work?.changed) piece.inStorage = work.settings;
  if (wasSaved && !work) say("The work that was here is no longer stored in this browser.");
  earlier.refresh();

  /** @type {Settings} */ let settings = await opening;
  if (isOver()) return;
  onChange(figure, (latest) => (settings = latest));
  // The reader can edit before the figure is live, and those edits must be kept too.
  const refusal =
    work &&
    (await figure.set(work.settings, { restore: true, early: true }).catch((error) => error));
  if (isOver()) return;
  if (refusal) {
    say(`Your saved work could not be opened, and is kept as it was. ${refusal.message}`);
    piece = Piece.begin();
  }
  piece.settings = { ...settings, ...piece.settings };
  keep(settings); // whatever was edited while the work was being drawn
  onChange(figure, (latest) => isOver() || keep(latest));
  isOpen = true;
  prune().catch(() => {});
}

/** A new figure has none of the last one's settings, notices or undo history. */
function showAfresh() {
  const fresh = /** @type {BoundaryLab} */ (element.cloneNode());
  element.replaceWith(fresh);
  element = fresh;
  warn("");
  say("");
  show();
}

function showEmpty() {
  isOpen = false;
  if (!page.isShown) return;
  history.replaceState(null, "", addressWithoutLink());
  showAfresh();
}

/** While this page was set aside for Back, another tab may have taken its work, or changed it. */
async function comeBack() {
  if (!isOpen || history.state?.work !== piece.id) return showAfresh();
  const { id, settings, inStorage } = piece;
  const [isFree, work] = await Promise.all([claim(id), load(id).catch(() => {})]);
  if (id !== piece.id || !page.isShown) return; // All work was deleted, or it was left again.
  if (inStorage && !work) return showEmpty();
  if (isFree && work && !differences(settings, work.settings).length) return;
  piece = Piece.begin();
  save(settings);
}

/** @param {Settings} settings */
function keep(settings) {
  const before = piece.settings;
  if (!differences(before, settings).length) return;
  if (replacesOwnData(before, settings) || (isProjectOpening && piece.changed)) {
    setAside(before.dataset !== settings.dataset);
  } else if (hasOwnPoints(settings)) unsay(SET_ASIDE);
  isProjectOpening = false;
  piece.changed ||= isWork(before, settings);
  if (piece.changed) earlier.offer(undefined);
  const address = addressWithoutLink();
  if (location.hash.includes("=") && address.href !== location.href)
    history.replaceState(history.state, "", address);
  save(settings);
}

/** @param {any} event of a file that is picked or dropped */
function noteProject(event) {
  const [file] = (event.dataTransfer ?? event.composedPath()[0]).files ?? [];
  isProjectOpening ||= /\.json$/i.test(file?.name ?? "");
}

/** The piece stays as it was, and the work goes on in a new one. @param {boolean} isAnnounced */
async function setAside(isAnnounced) {
  const old = piece;
  piece = Piece.begin();
  if (!(await old.stored)) return;
  earlier.refresh();
  if (isAnnounced && page.isShown && old.changed && hasOwnPoints(old.settings))
    say(SET_ASIDE, { "Bring them back": () => open(old.id) });
}

/** @param {Settings} settings */
function save(settings) {
  const own = piece;
  return own.save(settings).then(
    (isThere) =>
      isThere ? warn(hasOwnData(settings) ? whyTemporary() : "") : own === piece && showEmpty(),
    (error) => warn(whyNotKept(error)),
  );
}

/** @param {string} id */
async function open(id) {
  const question = "The work on screen could not be stored, and will be lost. Open the other?";
  if ((!(await piece.stored) && !confirm(question)) || !page.isShown) return;
  history.pushState({ work: id, saved: true }, "", addressWithoutLink());
  showAfresh();
}

/** @param {string[]} ids */
async function forget(ids) {
  if (ids.includes(piece.id)) {
    await release();
    showEmpty();
  }
  await remove(ids);
  if (!(await piece.stored)) await save(piece.settings); // there may be room now
}

/** @param {string} warning none takes back the last one */
function warn(warning) {
  const text = warning && `${warning} Save a project file to keep your work.`;
  if (text === warned) return;
  if (text) say(text, SAVE_PROJECT);
  else unsay(warned);
  warned = text;
}

function saveProject() {
  const button = element.shadowRoot?.querySelector('[data-action="save_project"]');
  if (button instanceof HTMLElement) button.click();
}

/** Once the work has moved on from a link, the address must not pass for it. */
function addressWithoutLink() {
  const fields = [...new URLSearchParams(location.hash.slice(1))];
  const address = new URL(location.href);
  address.hash = `${new URLSearchParams(fields.filter(([name]) => /^(hide|theme|present)$/.test(name)))}`;
  return address;
}

/** @param {BoundaryLab} figure @param {(settings: Settings) => unknown} hear @param {AddEventListenerOptions} [options] */
function onChange(figure, hear, options) {
  const listener = (/** @type {Event} */ event) =>
    event instanceof CustomEvent && hear(event.detail.settings);
  figure.addEventListener("change", listener, options);
}
