/** Where cells are, by which their saved work finds them. */
import { cellId, pageAt } from "../storage/identity.js";
import { ROOT } from "../storage/site.js";
import { readSource } from "./source.js";

/** @import {Thing} from "../storage/identity.js" */

const LEAD_IN_LENGTH = 200;
/** Their text changes as the page is used. */
const NOT_PROSE = "boundary-cell, boundary-lab, script, style, figure, .staged, .asked, .feedback";

/** @param {Element[]} cells all of a page's @param {URL | Location} address @returns {Thing[]} */
export function placesOf(cells, address) {
  const page = pageAt(address.pathname);
  const query = page.startsWith(`${ROOT}lessons/`) ? "" : address.search;
  const read = cells.map((cell) => {
    const { starter, check } = readSource(cell);
    return { name: cell.id || undefined, text: starter, context: `${leadInOf(cell)}\n${check}` };
  });
  return read.map((own, index) => {
    const alike = read.slice(0, index).filter(({ text }) => text === own.text);
    const twins = alike.filter(({ name, context }) => !name && context === own.context);
    const place = { ...own, rank: alike.length, frame: frameOf(cells[index]), query };
    return {
      page,
      id: cellId(place, twins.length),
      place,
      was: formerPlace(cells[index], address),
    };
  });
}

/** @param {Element} cell @param {import("./link.js").Link} link @returns {Thing} */
export function placeOfLink(cell, { code, files }) {
  const context = files.map(({ name, size }) => `${name} ${size}`).join();
  const place = { text: code, context, isLink: true, frame: frameOf(cell) };
  return { page: pageAt(location.pathname), id: cellId(place), place };
}

/** `was="PAGE#MARK"` names earlier pages, and an earlier id or words of the starter. @param {Element} cell @param {URL | Location} address */
function formerPlace(cell, { href }) {
  const [pages, ...mark] = cell.getAttribute("was")?.split("#") ?? [];
  const paths = pages?.split(",").map((each) => pageAt(new URL(each, href).pathname));
  return paths && { pages: paths, mark: mark.join("#") };
}

/** @param {Element} cell */
function leadInOf(cell) {
  let before = cell.previousElementSibling;
  while (before?.matches(NOT_PROSE)) before = before.previousElementSibling;
  return before?.textContent?.trim().slice(-LEAD_IN_LENGTH) ?? "";
}

/** The page that frames this one, as far as it is known, and the frame's name or number. @param {Element} cell */
function frameOf(cell) {
  if (parent === window || !cell.hasAttribute("address")) return "";
  const frames = Array.from({ length: parent.length }, (_, index) => parent[index]);
  return `${document.referrer} ${window.name || frames.indexOf(window)}`;
}
