// Reads what a page asks of a <boundary-lab>.

import { Mistake } from "./session.js";
import { COLOR_SCHEMES } from "./themes.js";

/** @param {HTMLElement} element */
export function widgetOf(element) {
  const name = element.getAttribute("widget") ?? "";
  if (Object.hasOwn(WIDGETS, name)) return name;
  const valid = Object.keys(WIDGETS).join(", ");
  throw new Mistake(`There is no widget called '${name}'. The widgets are: ${valid}.`);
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
  const settings = WIDGETS[element.getAttribute("widget") ?? ""]?.settings ?? [];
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
  return new URLSearchParams(fragmentOf(element)).get("present") === "true";
}

/** For a reader who asks for less motion, no figure opens playing. @param {HTMLElement} element */
export function stillnessOf(element) {
  const plays = WIDGETS[widgetOf(element)].settings.includes("playing");
  return plays && matchMedia("(prefers-reduced-motion: reduce)").matches ? { playing: false } : {};
}

/** With no theme, a figure inherits its page's `color-scheme`. @param {HTMLElement} element */
export function colorSchemeOf(element) {
  const theme = optionOf(element, "theme");
  if (Object.hasOwn(COLOR_SCHEMES, theme)) return COLOR_SCHEMES[theme];
  throw new Mistake(`There is no theme called '${theme}'. The themes are: light, dark, auto.`);
}
