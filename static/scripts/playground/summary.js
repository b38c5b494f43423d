// What counts as work in the playground, and how to name a piece of it to its maker.

import { counted } from "../dom.js";
import { differences } from "../settings.js";

/** @import {Settings} from "./saved.js" */

const ONLY_LOOKING = ["selected", "tool", "new_class", "pair"];
/** @type {Settings} */ let defaults;
/** @type {Map<string, string>} */ let dataTitles;
/** @type {Map<string, string>} */ let modelTitles;

/** The defaults and the titles are in the page, as it comes. @param {HTMLElement} figure */
export function readDefaults(figure) {
  defaults = JSON.parse(document.getElementById("earlier-work")?.dataset.defaults ?? "");
  [dataTitles, modelTitles] = ["dataset", "model"].map((setting) => titlesIn(figure, setting));
}

/** @param {Settings} before @param {Settings} now */
export function isWork(before, now) {
  return differences(before, now).some((name) => !ONLY_LOOKING.includes(name));
}

/** @param {Settings} settings */
export function isMoreThanDefaults(settings) {
  return isWork(defaults, settings);
}

/** @param {Settings} settings */
export function hasOwnPoints(settings) {
  return [...ownPoints(settings).values()].some((points) => points.length);
}

/** @param {Settings} settings */
export function hasOwnData(settings) {
  return hasOwnPoints(settings) || settings.dataset === "file";
}

/** Whether other data took the place of the reader's points or file. @param {Settings} before @param {Settings} now */
export function replacesOwnData(before, now) {
  const [fileBefore, fileNow] = [before, now].map(({ table, table_bytes }) => table_bytes ?? table);
  if (fileBefore && fileBefore !== fileNow) return true;
  const pointsNow = ownPoints(now);
  return [...ownPoints(before)].some(([dataset, points]) => {
    const kept = new Set(pointsNow.get(dataset));
    // A lone point that has gone from the data on show was only moved or removed.
    const fewest = before.dataset === dataset && now.dataset === dataset ? 2 : 1;
    return points.length >= fewest && !points.some((point) => kept.has(point));
  });
}

/** @param {Settings} settings */
export function summary(settings) {
  const { dataset, table_name, x, y, model, second_model, added, edits } = {
    ...defaults,
    ...settings,
  };
  const models = [model, second_model].filter((name) => name !== "none");
  const plotted = y ? `${x} and ${y}` : x;
  const removed = edits.filter((/** @type {number[]} */ edit) => edit.length === 1).length;
  /** @param {string} name */
  const titleOf = (name) => (name === "file" ? table_name : (dataTitles.get(name) ?? name));
  const counts = { added: added.length, changed: edits.length - removed, removed };
  const byHand = Object.entries(counts);
  for (const [name, points] of ownPoints(settings)) {
    if (name !== dataset) byHand.push([`set aside in ${titleOf(name)}`, points.length]);
  }
  const details = [
    models.map((name) => modelTitles.get(name) ?? name).join(" and "),
    x !== "x₁" && (settings.inputs?.length > 2 ? `${settings.inputs.length} inputs` : plotted),
    settings.cross_validate && "cross-validated",
    ...byHand.map(([verb, count]) => count && `${counted(count, "point")} ${verb}`),
    settings.table && dataset !== "file" && `also holds ${table_name}`,
  ];
  return {
    title: titleOf(dataset),
    details: details.filter(Boolean).join(" · "),
  };
}

/**
 * The points that the reader added or edited in each data set, whether it is on show or set aside.
 * @param {Settings} settings @returns {Map<string, string[]>}
 */
function ownPoints(settings) {
  const { dataset, set_aside, drawing } = settings;
  const setUps = { ...set_aside, blank: { added: drawing }, [dataset]: settings };
  return new Map(Object.entries(setUps).map(([name, setUp]) => [name, pointNames(setUp)]));
}

/**
 * Names that last when the axes change places, or an edit is written in another form.
 * @param {{added?: number[][], edits?: unknown[][]}} setUp
 */
function pointNames({ added = [], edits = [] }) {
  return [
    ...added.map(([x, y, label]) => `${[x, y].sort()} in ${label}`),
    ...edits.map(([row, ...rest]) => `row ${row} in ${rest.at(-1) ?? "none"}`),
  ];
}

/** What a menu of the figure's starting picture calls each value. @param {Element} figure @param {string} setting */
function titlesIn(figure, setting) {
  const menu = figure.shadowRoot?.querySelector(`[data-control="${setting}"] select`);
  const options = [...(menu?.querySelectorAll("option") ?? [])];
  return new Map(options.map(({ value, text }) => [JSON.parse(value), text]));
}
