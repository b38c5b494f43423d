// A message over the foot of the window, which moves nothing on the page.

const notice = () => document.querySelector("body > .notice");

/** @param {string} text none hides it @param {Record<string, () => void>} [choices] */
export function say(text, choices = {}) {
  const buttons = Object.entries({ ...choices, OK: () => say("") }).map(([textContent, onclick]) =>
    Object.assign(document.createElement("button"), { textContent, onclick }),
  );
  const words = Object.assign(document.createElement("p"), { textContent: text });
  notice()?.replaceChildren(...(text ? [words, ...buttons] : []));
}

/** Hide this message, unless another has taken its place. @param {string} text */
export function unsay(text) {
  if (notice()?.firstChild?.textContent === text) say("");
}
