// Reads what a page asks of a <boundary-lab>.

import { IF_UPDATED, SITE } from "../assets.js";
import { Mistake } from "./session.js";
import { COLOR_SCHEMES } from "./themes.js";

/**
 * A lesson's own figure has `code`, and `files` within lessons/.
 * @typedef {{settings: string[], poster: string, code?: string, files?: string[]}} Entry
 * @type {Record<string, Entry>}
 */
const widgets = { ...WIDGETS };
/** @type {Promise<unknown> | null} */ let lessonsFigures = null;

/** @param {HTMLElement} element */
export const widgetOf = (element) => element.getAttribute("widget") ?? "";

/** Code comes only from the site, and never from the page that asks. @param {HTMLElement} element */
export async function entryOf(element) {
  const name = widgetOf(element);
  if (!Object.hasOwn(widgets, name)) {
    await (lessonsFigures ??= fetchFromSite("embed/figures.json")
      .then(async (response) => Object.assign(widgets, await response.json()))
      .catch((error) => {
        lessonsFigures = null;
        throw error;
      }));
  }
  if (Object.hasOwn(widgets, name)) return widgets[name];
  const valid = Object.keys(widgets).join(", ");
  throw new Mistake(`There is no widget called '${name}'. The widgets are: ${valid}.`);
}

/** @param {string} path of a file with no hash in its name */
export async function fetchFromSite(path) {
  const address = SITE + path.split("/").map(encodeURIComponent).join("/");
  const response = await fetch(address, { cache: "no-cache" }).catch(() => null);
  if (response?.ok) return response;
  throw new Error(`The file ${path} could not be loaded. ${IF_UPDATED}`);
}

/** @param {HTMLElement} element @returns {Record<string, unknown>} */
export function settingsOf(element) {
  let settings;
  try {
    settings = JSON.parse(element.getAttribute("settings") || "{}");
  } catch {
    settings = null;
  }
  if (settings && typeof settings === "object" && !Array.isArray(settings)) return settings;
  throw new Mistake(`The settings attribute must be a JSON object, such as {"C": 10}.`);
}

/**
 * The page's fragment, if it is meant for this element: the site's pages say so with the `address`
 * attribute, and on another page it must be the only widget and know every name.
 * @param {HTMLElement} element
 */
export function fragmentOf(element) {
  const fragment = location.hash.slice(1);
  if (!fragment.includes("=")) return "";
  const settings = widgets[widgetOf(element)]?.settings ?? [];
  const known = ["v", "state", "hide", "theme", "present", ...settings];
  const alone = document.querySelectorAll("boundary-lab").length === 1;
  const fits = alone && [...new URLSearchParams(fragment).keys()].every((k) => known.includes(k));
  return fits || element.hasAttribute("address") ? fragment : "";
}

/** `hide` or `theme`, from the fragment or else the attribute. @param {HTMLElement} element @param {string} name */
export function optionOf(element, name) {
  return new URLSearchParams(fragmentOf(element)).get(name) ?? element.getAttribute(name) ?? "";
}

/** @param {HTMLElement} element */
export function asksToPresent(element) {
  if (document.documentElement.hasAttribute("data-lecture")) return false; // the lesson was meant
  return new URLSearchParams(fragmentOf(element)).get("present") === "true";
}

/** For a reader who asks for less motion, no figure opens playing. @param {HTMLElement} element */
export function stillnessOf(element) {
  const plays = widgets[widgetOf(element)].settings.includes("playing");
  return plays && matchMedia("(prefers-reduced-motion: reduce)").matches ? { playing: false } : {};
}

/** With no theme, a figure inherits its page's `color-scheme`. @param {HTMLElement} element */
export function colorSchemeOf(element) {
  const theme = optionOf(element, "theme");
  if (Object.hasOwn(COLOR_SCHEMES, theme)) return COLOR_SCHEMES[theme];
  throw new Mistake(`There is no theme called '${theme}'. The themes are: light, dark, auto.`);
}
