// Fetches a page that is to take this one's place, with the scripts and styles that it needs.

import { make } from "../dom.js";

/** @param {Document} page A page with scripts of its author's own names none. */
export const editionOf = (page) =>
  page.querySelector("meta[name=boundarylab-edition]")?.getAttribute("content");

const EDITION = editionOf(document);
const SHEETS = "link[rel=stylesheet]";
/** They stay for later pages. @type {Map<string, Promise<unknown>>} */
const sheets = new Map(
  Array.from(document.head.querySelectorAll(SHEETS), (link) => [
    /** @type {HTMLLinkElement} */ (link).href,
    Promise.resolve(),
  ]),
);

/**
 * Gives nothing if the browser must load the page itself, as it must an error or a newer edition.
 * @param {string} address
 * @returns {Promise<{url: string, html: string} | undefined>}
 */
export async function fetchPage(address) {
  try {
    const response = await fetch(address, { mode: "same-origin" });
    const [html, { pathname, search }] = [await response.text(), new URL(response.url)];
    const head = new DOMParser().parseFromString(html.split("</head>", 1)[0], "text/html");
    if (!response.ok || editionOf(head) !== EDITION) return;
    /** @param {string} selector @param {string} name */
    const named = (selector, name) =>
      [...head.querySelectorAll(selector)].map(
        (tag) => new URL(tag.getAttribute(name) ?? "", response.url).href,
      );
    await Promise.all([
      ...named("script[type=module]", "src").map((script) => import(script)),
      ...named(SHEETS, "href").map(loadSheet),
    ]);
    return { url: pathname + search, html };
  } catch {
    return; // The browser says what is wrong, or has the page in its cache.
  }
}

/** @param {string} href */
function loadSheet(href) {
  if (!sheets.has(href)) {
    const link = make("link", { rel: "stylesheet", href });
    sheets.set(href, new Promise((onload, onerror) => Object.assign(link, { onload, onerror })));
    document.getElementById("page-styles")?.before(link);
  }
  return sheets.get(href);
}
