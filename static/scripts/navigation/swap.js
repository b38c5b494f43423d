// Follows a link to another page of the site within this document, so that Python goes on running.
// Swup hears the links, keeps the history and replaces the content.

import Swup from "swup";
import { SITE } from "../assets.js";
import { python } from "../element/python-link.js";
import { giveScreenBack } from "../figure/presenter.js";
import { store } from "../storage/site.js";
import { editionOf, fetchPage } from "./fetching.js";
import { discard, isKept, keep, takeKept } from "./kept.js";
import { currentPage, noteInHistory, Page, runScripts, turnTo } from "./page.js";
import { announce, focused, focusOn, readingPlace, scrollToPlace } from "./reading-place.js";

/** @import {Visit} from "swup" */

const PARTS = ["#page-styles", "meta[name=description]", "body"];
const OPENING_FIGURE = "main > :nth-child(-n + 5) boundary-lab";
/** Safari refuses to write the history more than 100 times in 30 seconds. */
const AT_REST_MS = 350;
const root = document.documentElement;
const positionNow = () => ({ scroll: scrollY, hash: location.hash });
/** The link that is being followed. @type {object | undefined} */ let wanted;
/** The browser may have moved on to another page's by the time that it tells of Back. */
let position = positionNow();
let resting = 0;

const swup = editionOf(document) ? start() : undefined;

/**
 * The address changes only when the page has come, so until then this page works as before.
 * @param {string} address @param {"push" | "replace"} [history]
 */
export async function go(address, history = "push") {
  const attempt = (wanted = {});
  root.classList.add("fetching");
  const { pathname, search, hash } = new URL(address);
  const here = pathname + search === currentPage.place && { url: currentPage.place };
  const page = swup && !python.isStuckOnInput && (here || (await fetchPage(address)));
  if (attempt !== wanted) return;
  stopWaiting();
  if (!page) location[history === "push" ? "assign" : "replace"](address);
  else if (page.url !== currentPage.place)
    swup.navigate(page.url + hash, { history, meta: { page } });
  else if (hash || location.hash) location.assign(hash || "#");
  else scrollTo(0, 0);
}

function stopWaiting() {
  wanted = undefined;
  root.classList.remove("fetching");
}

function start() {
  const swup = new Swup({
    containers: PARTS,
    cache: false,
    ignoreVisit: (url, { el } = {}) => !!el && !leadsToAnotherPage(new URL(url, origin), el),
    // The pages' scripts write the history's state too, so swup cannot know its entries by that.
    skipPopStateHandling: () => false,
  });
  swup.hooks.replace("link:click", ({ to }, { event }) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    go(origin + to.url + to.hash);
  });
  swup.hooks.on("visit:start", leave);
  swup.hooks.replace("page:load", load);
  swup.hooks.replace("content:replace", replace);
  swup.hooks.replace("content:scroll", arrive);
  addEventListener("popstate", stopWaiting);
  addEventListener("scroll", followScroll, { passive: true });
  // Some browsers take Back to another page for a change of fragment too.
  addEventListener("hashchange", hideIfOfTwoPages, { capture: true });
  addEventListener("pagehide", stopWaiting);
  addEventListener("change", warmPython);
  store.addEventListener("deleted", () => discard()); // or Back would show the work again
  for (const icon of document.querySelectorAll("link[rel=icon]")) {
    icon.setAttribute("href", /** @type {HTMLLinkElement} */ (icon).href); // which may be fetched again
  }
  return swup;
}

/** Back gives no warning, and after it the page's entry of the history is out of reach. */
function followScroll() {
  if (currentPage.isShown) position = positionNow();
  clearTimeout(resting);
  resting = window.setTimeout(notePlace, AT_REST_MS);
}

function notePlace() {
  if (!currentPage.isShown) return;
  position = positionNow();
  noteInHistory({ readingPlace: readingPlace() });
}

/** Once a figure has started Python, it gets ready for the other pages. @param {Event} event */
function warmPython({ target }) {
  if (!(target instanceof Element && target.matches("boundary-lab"))) return;
  removeEventListener("change", warmPython);
  python.call({ method: "warm", figure: 0 }).catch(() => {});
}

/** A link within the page is the browser's to follow. @param {URL} to @param {Element} link */
function leadsToAnotherPage({ href, pathname, search, hash }, link) {
  const isPage = href.startsWith(SITE) && /(\.html|\/)$/.test(pathname);
  const isWithin = pathname + search === currentPage.place && (hash || link.matches('[href$="#"]'));
  return isPage && !isWithin && !href.startsWith(`${SITE}embed/`) && !link.hasAttribute("target");
}

/** @param {HashChangeEvent} event */
function hideIfOfTwoPages(event) {
  const [before, now] = [event.oldURL, event.newURL].map((address) => address.split("#")[0]);
  if (before !== now) event.stopImmediatePropagation();
}

/** @param {Visit} visit */
function leave(visit) {
  visit.animation.animate = false;
  const [page, focus] = [currentPage, focused()];
  if (page.isLeft) return; // The page that was to follow it never came.
  notePlace();
  for (const dialog of page.body.querySelectorAll("dialog")) dialog.close();
  giveScreenBack();
  page.leave();
  page.body.inert = true;
  const parts = PARTS.flatMap((part) => document.querySelector(part) ?? []);
  keep({ page, parts, title: document.title, focus, ...position });
}

/** @param {Visit} visit */
async function load(visit) {
  const { url } = visit.to;
  if (!visit.history.popstate) return /** @type {{url: string, html: string}} */ (visit.meta.page);
  root.classList.add("fetching");
  const page = !python.isStuckOnInput && (isKept(url) ? { url, html: "" } : await fetchPage(url));
  if (!visit.done && !wanted) stopWaiting();
  if (!visit.done && !page) location.reload();
  return page || new Promise(() => {});
}

/** @type {import("swup").HookDefaultHandler<"content:replace">} */
function replace(visit, args, replaceContent) {
  const kept = (visit.meta.kept = takeKept(visit.to.url, visit.history.popstate));
  if (kept) {
    document.title = kept.title;
    kept.page.body.inert = false;
    turnTo(kept.page, () =>
      PARTS.forEach((part, index) => document.querySelector(part)?.replaceWith(kept.parts[index])),
    );
  } else {
    turnTo(new Page(), () => replaceContent?.(visit, args));
    if (!location.hash && !visit.history.popstate) hurryOpeningFigure();
  }
  return true;
}

/**
 * Python draws it while the first screen is laid out. The rest of the page waits for them both,
 * unless the reader stirs, who may be about to go there.
 */
async function hurryOpeningFigure() {
  const [{ body }, figure] = [document, document.querySelector(OPENING_FIGURE)];
  const layOutAll = () => body.classList.remove("opening");
  body.classList.add("opening");
  // Not at a press, which would move what is under the pointer before it is let go.
  for (const type of ["click", "keydown", "wheel", "touchmove"])
    body.addEventListener(type, layOutAll, { once: true, passive: true });
  await /** @type {any} */ (figure)?.get?.({ early: true }).catch(() => {});
  requestAnimationFrame(() => setTimeout(layOutAll));
}

/** @param {Visit} visit */
function arrive({ meta, history: { popstate } }) {
  const kept = /** @type {import("./kept.js").Kept | undefined} */ (meta.kept);
  const place = popstate ? history.state?.readingPlace : undefined;
  if (kept) {
    // Several entries of the history may be of this page.
    if (place && kept.hash !== location.hash) scrollToPlace(place);
    else scrollTo(0, kept.scroll);
    focusOn(kept.focus);
    kept.page.return();
  } else open(place);
  position = positionNow();
  announce(document.title);
  return true;
}

/** @param {ReturnType<typeof readingPlace>} [place] */
function open(place) {
  const anchor = place ? null : swup?.getAnchorElement(location.hash);
  scrollToPlace(place);
  focusOn(document.body);
  // Only the browser can make an anchor the `:target`, and move the keyboard's place to it.
  if (anchor) location.replace(location.href);
  runScripts();
  // They may have rearranged the page.
  if (anchor) anchor.scrollIntoView();
  else if (place) scrollToPlace(place);
}
