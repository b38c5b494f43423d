// The teachers' page: arrange a figure, and copy the snippet that shows it as it stands.

import { SITE } from "../assets.js";
import { snippets } from "./snippets.js";

/** @param {string} id @returns {any} */
const byId = (id) => document.getElementById(id);
const [choice, theme, hideable] = ["widget", "theme", "hideable"].map(byId);
/** @type {Record<string, string>} */
const SECTIONS = {
  controls: "All controls",
  legend: "Legend",
  readouts: "Readouts",
  formula: "Formula",
  message: "Message",
  details: "Tables",
};

let figure = byId("stage").querySelector("boundary-lab");
/** @type {Record<string, unknown>} */ let settings = {};
/** @type {Set<string>} */ let touched = new Set();

/** @returns {string[]} */
const hidden = () => [...hideable.querySelectorAll(":checked")].map((box) => box.value);

/** Offer each control that has been on show, since some appear only with certain settings. */
function offerControls() {
  const parts = figure.shadowRoot?.querySelectorAll("[data-control]:not(:empty)") ?? [];
  for (const part of parts) {
    const name = part.dataset.control;
    if (hideable.querySelector(`[value="${name}"]`)) continue;
    const label = document.createElement("label");
    const box = Object.assign(document.createElement("input"), { type: "checkbox", value: name });
    const title = SECTIONS[name] ?? (part.querySelector("label, legend") ?? part).textContent;
    const words = document.createElement("span");
    // Two controls may share a label, and several buttons one name.
    words.append(title, " ", Object.assign(document.createElement("code"), { textContent: name }));
    label.append(box, words);
    hideable.append(label);
  }
}

/** The fewest settings that are sure to open the figure as it stands. */
function chosenSettings() {
  const defaults = JSON.parse(choice.selectedOptions[0].dataset.defaults);
  const changed = Object.keys(settings).filter(
    (name) => JSON.stringify(settings[name]) !== JSON.stringify(JSON.parse(defaults[name])),
  );
  // A setting that was put back is still given: left out, it would follow the others again.
  touched = changed.length ? new Set([...touched, ...changed]) : new Set();
  // Not for handing out: the teacher's own quiz score, and a file that is no longer shown.
  const idle = ["right", "wrong", ...(settings.dataset === "file" ? [] : ["table", "table_name"])];
  return Object.fromEntries(
    Object.entries(settings).filter(
      ([name, value]) =>
        touched.has(name) && !idle.includes(name) && (value !== null || changed.includes(name)),
    ),
  );
}

function writeSnippets() {
  const written = snippets({
    site: SITE,
    widget: choice.value,
    title: choice.selectedOptions[0].text,
    settings: chosenSettings(),
    hide: hidden().join(" "),
    theme: theme.value,
    height: Math.ceil(figure.getBoundingClientRect().height / 20) * 20 + 20,
  });
  for (const [id, text] of Object.entries(written)) byId(id).value = text;
}

function arrange() {
  figure.setAttribute("hide", hidden().join(" "));
  figure.setAttribute("theme", theme.value);
  writeSnippets();
}

function chooseWidget() {
  const fresh = document.createElement("boundary-lab");
  fresh.setAttribute("widget", choice.value);
  figure.replaceWith(fresh);
  [figure, settings] = [fresh, {}];
  hideable.replaceChildren();
  byId("summary").textContent = choice.selectedOptions[0].dataset.summary;
  arrange();
}

byId("stage").addEventListener("change", (/** @type {CustomEvent} */ { detail }) => {
  settings = detail.settings;
  offerControls();
  writeSnippets();
});
choice.addEventListener("change", chooseWidget);
for (const field of [theme, hideable]) field.addEventListener("change", arrange);
for (const button of document.querySelectorAll("button[data-copies]")) {
  button.addEventListener("click", async () => {
    const box = byId(button.getAttribute("data-copies") ?? "");
    box.select();
    const copied = await navigator.clipboard?.writeText(box.value).then(
      () => true,
      () => false,
    );
    button.textContent = copied ? "Copied" : "Press Ctrl+C";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}
offerControls();
new ResizeObserver(writeSnippets).observe(byId("stage"));
