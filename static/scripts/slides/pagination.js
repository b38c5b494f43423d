// Shares a lesson's blocks among slides. It counts words and measures nothing, so a slide has the
// same number on every screen, and before any picture has loaded.

import { wordsOf } from "../coursework/words.js";

const LINES_ON_A_SLIDE = 12;
const LETTERS_IN_A_LINE = 75;
/** How many lines each of these takes, besides its words. */
const LINES = { "p, li": 0.5, tr: 1.3, ".display": 2, "img, video, iframe": 7 };

const HEADING = "h1, h2, h3, h4, h5, h6";
const FIGURE = "boundary-lab, .staged, .numbered:has(boundary-lab)";
const STANDS_ALONE = "boundary-cell, .asked, .question, :has(boundary-cell, boundary-lab)";
const NEVER_SHOWN = ".contents, nav, hr, script, style, link, template, [hidden]";

/**
 * Each slide's parts, from its heading on, or else the block of a figure, which has its own slides.
 * @param {Element[]} blocks
 * @returns {(Element[] | Element)[]}
 */
export function paginate(blocks) {
  /** @type {(Element[] | Element)[]} */ const slides = [];
  /** @type {Element[]} */ let heading = [];
  /** @type {Element[] | null} The last slide, while it may take more. */ let open = null;
  for (const group of grouped(unskipped(blocks).flatMap(inParts))) {
    const [first, last] = [group[0], group[group.length - 1]];
    if (first.matches(HEADING)) {
      slides.push((open = [first]));
      heading = [first];
    } else if (first.matches(FIGURE)) {
      slides.push(first);
      open = null;
    } else {
      const isAlone = last.matches(STANDS_ALONE);
      const body = open?.slice(heading.length) ?? [];
      const isFull = isAlone || linesOf([...body, ...group]) > LINES_ON_A_SLIDE;
      const isTitle = first.matches(".lede");
      if (open && !first.hasAttribute("data-slide") && !(body.length && isFull))
        open.push(...group);
      else slides.push((open = [...heading, ...group]));
      if (isAlone || isTitle) open = null;
      if (isTitle) heading = [];
      slides.push(...last.querySelectorAll("boundary-lab"));
    }
  }
  return slides;
}

/** A skipped heading takes its section with it. @param {Element[]} blocks */
function unskipped(blocks) {
  let skippedRank = "";
  return blocks.filter((block) => {
    const isSkipped = block.hasAttribute("data-skip");
    if (block.matches(HEADING) && (!skippedRank || block.localName <= skippedRank)) {
      skippedRank = isSkipped ? block.localName : "";
    }
    return !isSkipped && !skippedRank && !block.matches(NEVER_SHOWN) && !isEmpty(block);
  });
}

/** @param {Element} block */
const isEmpty = (block) => block.matches("p:empty, a:empty");

/** A list or a table that is too long for a slide goes on over the next. @param {Element} block */
function inParts(block) {
  const items = [...block.querySelectorAll(":scope > li, :scope > tbody > tr")];
  if (!items.length || linesOf([block]) <= LINES_ON_A_SLIDE) return [block];
  items[0].toggleAttribute("data-slide", block.hasAttribute("data-slide"));
  if (block instanceof HTMLOListElement) {
    items.forEach((item, place) => item.setAttribute("value", String(block.start + place)));
  }
  return items;
}

/** A paragraph stays with the formula, list or cell that it leads to. @param {Element[]} parts */
function grouped(parts) {
  /** @type {Element[][]} */ const groups = [];
  parts.forEach((part, place) => {
    const before = parts[place - 1];
    const isLedTo =
      before?.matches("p:not(.lede)") &&
      !part.matches(`${HEADING}, ${FIGURE}, [data-slide]`) &&
      (wordsOf(before).endsWith(":") || part.matches("boundary-cell, p:has(> .display)")) &&
      linesOf([...groups[groups.length - 1], part]) <= LINES_ON_A_SLIDE * 1.15;
    if (isLedTo) groups[groups.length - 1].push(part);
    else groups.push([part]);
  });
  return groups;
}

/** @param {Element[]} parts */
function linesOf(parts) {
  let lines = 0;
  for (const part of parts) {
    if (part.matches("boundary-cell")) lines += LINES_ON_A_SLIDE - 4;
    else if (part.matches("pre")) lines += (part.textContent ?? "").split("\n").length * 0.9;
    else lines += wordsOf(part).length / LETTERS_IN_A_LINE + (part.matches("tr") ? 0 : 0.5);
    for (const [selector, each] of Object.entries(LINES)) {
      lines += each * (part.querySelectorAll(selector).length + Number(part.matches(selector)));
    }
  }
  return lines;
}
