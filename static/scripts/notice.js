// A message over the foot of the window, which moves nothing on the page.

import { button, make } from "./dom.js";

const notice = () => document.querySelector("body > .notice");

/** @param {string} text none hides it @param {Record<string, () => void>} [choices] */
export function say(text, choices = {}) {
  const buttons = Object.entries({ ...choices, OK: () => say("") }).map((each) => button(...each));
  notice()?.replaceChildren(...(text ? [make("p", {}, text), ...buttons] : []));
}

/** Hide this message, unless another has taken its place. @param {string} text */
export function unsay(text) {
  if (notice()?.firstChild?.textContent === text) say("");
}
