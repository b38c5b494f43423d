// What there is to do in a lesson, read from its page as it is today.

import { SITE } from "../assets.js";
import { placesOf } from "../cell/place.js";
import { pageAt } from "../storage/identity.js";
import { wordsOf } from "./words.js";

/**
 * @typedef {object} Asked
 * @property {string} kind "choice", "number", "sentence", "task", "exercise" or "cell"
 * @property {string} label the question, or the words that ask for it
 * @property {any[]} [key] the ids of the right choices, or the range of right numbers. It is empty
 *   if nothing is marked, and absent if the lesson is not at hand.
 * @property {boolean} [needsKey] the site was built without its key
 * @property {{id: string, text: string, element?: Element}[]} [choices]
 * @property {Element} [element]
 *
 * @typedef {import("../storage/identity.js").Thing & Asked} Item
 * @typedef {{page: string, title: string, items: Item[]}} Outline
 */

export const DOABLE = '.asked, .task:not([data-goal="[]"]), boundary-cell';
const LONGEST_LABEL = 300;

/** @param {Document} lesson @param {URL | Location} address @returns {Item[]} */
export function itemsIn(lesson, address) {
  const cells = [...lesson.querySelectorAll("boundary-cell")];
  const [places, ids] = [placesOf(cells, address), new Set()];
  return [...lesson.querySelectorAll(DOABLE)].map((element) => {
    const read = element.matches(".asked") ? question : element.matches(".task") ? task : cell;
    const own = { ...places[cells.indexOf(element)], ...read(element) };
    const item = { ...own, page: pageAt(address.pathname), element };
    while (ids.has(item.id)) item.id += "+";
    ids.add(item.id);
    const isLong = item.label.length > LONGEST_LABEL;
    return isLong ? { ...item, label: `${item.label.slice(0, LONGEST_LABEL)}…` } : item;
  });
}

/** @param {Document} lesson @param {URL | Location} address @returns {Outline} */
export function outlineOf(lesson, address) {
  const title = wordsOf(lesson.querySelector("h1"));
  return { page: pageAt(address.pathname), title, items: itemsIn(lesson, address) };
}

/** Less any that cannot be had. @param {HTMLElement} list names them @returns {Promise<Outline[]>} */
export async function siteLessons(list) {
  const pages = JSON.parse(list.dataset.lessons ?? "");
  return (await Promise.all(pages.map(siteLesson))).flat();
}

/** Its outline, or none if it cannot be had. @param {string} name as in its address */
export async function siteLesson(name) {
  const address = new URL(`${SITE}lessons/${name}.html`);
  const html = await fetch(address, { cache: "no-cache" })
    .then((reply) => (reply.ok ? reply.text() : ""))
    .catch(() => "");
  return html ? [outlineOf(new DOMParser().parseFromString(html, "text/html"), address)] : [];
}

/** As templates/question.html writes it. @param {Element} block */
function question(block) {
  const kind = block.getAttribute("data-kind") ?? "";
  const key = JSON.parse(block.getAttribute("data-key") ?? "");
  const own = {
    id: block.id,
    kind,
    label: wordsOf(block.querySelector("legend")),
    key,
    needsKey: block.hasAttribute("data-key-left-out"),
  };
  if (kind !== "choice") return own;
  const choices = [...block.querySelectorAll(":scope > form label")].map((label, place) => {
    const element = label.lastElementChild ?? label;
    return {
      id: label.querySelector("input")?.value ?? "",
      text: wordsOf(element) || `Choice ${place + 1}`,
      element,
    };
  });
  return { ...own, choices, key: key.map((/** @type {number} */ place) => choices[place].id) };
}

/** It is known by its goal, so its words may change, and never by its figure's number. @param {Element} step */
function task(step) {
  const figure = step.closest(".staged")?.querySelector("boundary-lab");
  const name = /^figure-\d+$/.test(figure?.id ?? "")
    ? `:${figure?.getAttribute("widget")}`
    : `-${figure?.id}`;
  const conditions = JSON.parse(step.getAttribute("data-goal") ?? "");
  const [goal, label] = [conditions.flat().join(" "), wordsOf(step)];
  return { id: `task${name} ${goal}`, kind: "task", label, place: { text: goal, context: label } };
}

/** @param {Element} element */
function cell(element) {
  const kind = element.querySelector("template[data-check]") ? "exercise" : "cell";
  let leadIn = element.previousElementSibling;
  while (leadIn && !leadIn.matches("p, h2, h3, ul, ol")) leadIn = leadIn.previousElementSibling;
  return { kind, label: [element.id, wordsOf(leadIn)].filter(Boolean).join(": ") || "Code" };
}
