// What counts as work in the playground, and how to name a piece of it to its maker.

/** @import {Settings} from "./saved-work.js" */

const ONLY_LOOKING = ["selected", "tool", "new_class", "pair", "version"];
const figure = /** @type {HTMLElement} */ (document.querySelector("boundary-lab"));
/** @type {Record<string, string>} as JSON */
const DEFAULTS = JSON.parse(document.getElementById("earlier-work")?.dataset.defaults ?? "{}");
const [DATA_TITLES, MODEL_TITLES] = ["dataset", "model"].map(titlesIn);

/** The names of the settings in `now` that were otherwise. @param {Settings} before @param {Settings} now */
export function differences(before, now) {
  return Object.keys(now).filter(
    (name) =>
      now[name] !== before[name] && JSON.stringify(now[name]) !== JSON.stringify(before[name]),
  );
}

/** @param {Settings} before @param {Settings} now */
export function isWork(before, now) {
  return differences(before, now).some((name) => !ONLY_LOOKING.includes(name));
}

/** @param {Settings} settings */
export function isMoreThanDefaults(settings) {
  const defaults = Object.entries(DEFAULTS).map(([name, json]) => [name, JSON.parse(json)]);
  return isWork(Object.fromEntries(defaults), settings);
}

/** @param {Settings} settings */
export function hasOwnPoints({ added, edits }) {
  return added.length + edits.length > 0;
}

/** @param {Settings} settings */
export function hasOwnData(settings) {
  return ownPoints(settings).flat().length > 0 || settings.dataset === "file";
}

/** Whether other data took the place of the reader's points or file. @param {Settings} before @param {Settings} now */
export function replacesOwnData(before, now) {
  const [fileBefore, fileNow] = [before, now].map(({ table, table_bytes }) => table_bytes ?? table);
  if (fileBefore && fileBefore !== fileNow) return true;
  const kept = new Set(ownPoints(now).flat().map(String));
  // A lone point that has gone from the same data was only moved or removed.
  const fewest = before.dataset === now.dataset ? 2 : 1;
  return ownPoints(before).some(
    (points) => points.length >= fewest && !points.some((point) => kept.has(String(point))),
  );
}

/** @param {Settings} settings */
export function summary(settings) {
  const { dataset, table_name, x, y, model, second_model, added, edits, drawing = [] } = settings;
  const models = [model, second_model].filter((name) => name !== "none");
  const plotted = y ? `${x} and ${y}` : x;
  const removed = edits.filter((/** @type {number[]} */ edit) => edit.length === 1).length;
  const counts = Object.entries({
    added: added.length,
    changed: edits.length - removed,
    removed,
    "on the blank page": drawing.length,
  });
  const byHand = counts
    .filter(([, count]) => count)
    .map(([verb, count]) => `${count.toLocaleString("en")} point${count > 1 ? "s" : ""} ${verb}`);
  return {
    title: dataset === "file" ? table_name : (DATA_TITLES.get(dataset) ?? dataset),
    details: [
      models.map((name) => MODEL_TITLES.get(name) ?? name).join(" and "),
      ...(x === "x₁"
        ? []
        : [settings.inputs?.length > 2 ? `${settings.inputs.length} inputs` : plotted]),
      ...(settings.cross_validate ? ["cross-validated"] : []),
      ...byHand,
      ...(settings.table && dataset !== "file" ? [`also holds ${table_name}`] : []),
    ].join(" · "),
  };
}

/** Those on show, and those of a blank page that is not. @param {Settings} settings @returns {number[][][]} */
function ownPoints({ added = [], edits = [], drawing = [] }) {
  return [[...added, ...edits], drawing];
}

/** What a menu of the figure's starting picture calls each value. @param {string} setting */
function titlesIn(setting) {
  const menu = figure.shadowRoot?.querySelector(`[data-control="${setting}"] select`);
  const options = [...(menu?.querySelectorAll("option") ?? [])];
  return new Map(options.map(({ value, text }) => [JSON.parse(value), text]));
}
