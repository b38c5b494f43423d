// An embed page's messages to and from the page that frames it. docs/embedding.md lists them.
// The page carries this script inline, so that it also runs in a sandbox that can load no other.

import { COLOR_SCHEMES } from "../element/themes.js";

const element = /** @type {any} */ (document.querySelector("boundary-lab, boundary-cell"));
const framed = parent !== window;
/** Any page may frame this one, so there is no origin to name. @param {object} message */
const tell = (message) => framed && parent.postMessage(message, "*");
let listening = false;
/** The last change, for a parent that begins to listen after it. @type {object | undefined} */
let latest;

function reportHeight() {
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  if (!height) return; // the frame is in a fold or a tab that is closed
  tell({ subject: "lti.frameResize", height }); // Canvas follows this one by itself
  tell({ subject: "boundarylab.height", height });
}

function followTheme() {
  const theme = new URLSearchParams(location.hash.slice(1)).get("theme");
  const scheme = COLOR_SCHEMES[theme || (framed ? "" : "auto")] ?? "";
  document.body.style.colorScheme = scheme;
  // A frame is see-through around its figure only while it has the scheme of the page that holds it.
  document.documentElement.style.colorScheme = framed && scheme === "dark" ? "light dark" : scheme;
}

const defined = new Promise((resolve, reject) => {
  customElements.whenDefined(element.localName).then(resolve);
  addEventListener("boundarylab.unavailable", (event) =>
    reject(new Error(/** @type {CustomEvent} */ (event).detail)),
  );
});
defined.catch(() => {}); // the page shows the cause, whether or not its parent asks

function reportChange() {
  if (listening && latest) tell({ subject: "boundarylab.change", detail: latest });
}

element.addEventListener("change", (/** @type {CustomEvent} */ { detail }) => {
  latest = detail;
  reportChange();
});

addEventListener("message", async ({ source, data }) => {
  const verb = /^boundarylab\.(set|get|listen|measure)$/.exec(data?.subject)?.[1];
  if (source !== parent || !verb) return;
  if (verb === "measure") return reportHeight();
  const reply = { subject: "boundarylab.reply", id: data.id };
  if (verb === "listen" && !listening) {
    listening = true;
    reportChange();
  }
  try {
    const result =
      verb === "listen" ? null : await defined.then(() => element[verb](data.settings));
    tell({ ...reply, result });
  } catch (error) {
    tell({ ...reply, error: /** @type {Error} */ (error).message });
  }
});

// A frame's storage may be its course's, so only a page of its own keeps the site for offline use.
if (!framed) import(`../${SITE_SCRIPT}`).catch(() => {});

document.body.classList.toggle("alone", !framed);
new ResizeObserver(reportHeight).observe(document.body);
addEventListener("hashchange", followTheme);
followTheme();
