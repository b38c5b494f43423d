// An embed page's messages to and from the page that frames it. docs/teaching.md lists them.

const element = /** @type {any} */ (document.querySelector("boundary-lab, boundary-cell"));
/** Any page may frame this one, so there is no origin to name. @param {object} message */
const tell = (message) => parent !== window && parent.postMessage(message, "*");
let listening = false;

new ResizeObserver(() => {
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  tell({ subject: "lti.frameResize", height }); // Canvas follows this one by itself
  tell({ subject: "boundarylab.height", height });
}).observe(document.body);

element.addEventListener("change", (/** @type {CustomEvent} */ { detail }) => {
  if (listening) tell({ subject: "boundarylab.change", detail });
});

addEventListener("message", async ({ source, data }) => {
  const verb = /^boundarylab\.(set|get|listen)$/.exec(data?.subject)?.[1];
  if (source !== parent || !verb) return;
  const reply = { subject: "boundarylab.reply", id: data.id };
  listening ||= verb === "listen";
  try {
    await customElements.whenDefined(element.localName);
    tell({ ...reply, result: verb === "listen" ? null : await element[verb](data.settings) });
  } catch (error) {
    tell({ ...reply, error: /** @type {Error} */ (error).message });
  }
});

// A figure reads the theme from the address itself, but the page around a cell must be told.
const theme = new URLSearchParams(location.hash.slice(1)).get("theme") ?? "";
element.style.colorScheme = theme === "auto" ? "light dark" : theme;
