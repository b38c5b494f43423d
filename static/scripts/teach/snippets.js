// The three ways to hand out an arranged figure or a cell.

import { SITE } from "../assets.js";
import { fragmentFor } from "../cell/link.js";
import { COLOR_SCHEMES } from "../element/themes.js";
import { MAX_LINK_LENGTH, packedFields } from "../packing.js";

/** @import {Heights} from "./heights.js" */
/** @typedef {{frame: string, element: string, link: string, carries: string}} Snippets */

const TOO_LONG = "This holds too much data for an address. Use the element.";
const UNTIL_LOADED = "This figure appears once the page lets its script load.";
// Quarto would copy the script into the page, from where it could not find the site.
const SCRIPT = `<script src="${SITE}embed.js" data-external="1"></script>\n`;
const LONGEST_NAMED_FIELDS = 200;
const CELL_HEIGHT = { line: 22, rest: 560 }; // with room for a plot

/**
 * @param {{widget: string, title: string, settings: Record<string, unknown>, hide: string,
 *   theme: string, heights: Heights, carries: string}} figure
 * @returns {Promise<Snippets>}
 */
export async function figureSnippets({ widget, title, settings, hide, theme, heights, carries }) {
  const options = Object.entries({ hide, theme }).filter(([, value]) => value);
  const fields = [...Object.entries(settings), ...options].map(([name, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return `${name}=${encodeURIComponent(text).replaceAll("%2C", ",").replaceAll("%20", "+")}`;
  });
  // A few settings stay readable. Any more, or a table, could be cut short and need a checksum.
  const named = fields.join("&");
  const isPacked = settings.table || named.length > LONGEST_NAMED_FIELDS;
  const fragment = isPacked ? await packedFields(settings, Object.fromEntries(options)) : named;
  const link = `${SITE}embed/${widget}.html${fragment && "#"}${fragment}`;
  const attributes = options.map(([name, value]) => ` ${name}="${value}"`);
  if (Object.keys(settings).length) {
    const own = settings.table ? { version: SETTINGS_VERSION, ...settings } : settings;
    attributes.unshift(` settings=${quoted(JSON.stringify(own), "'")}`);
  }
  return {
    ...byAddress(link, title, heights),
    element: `${SCRIPT}<boundary-lab widget="${widget}"${attributes.join("")}>${UNTIL_LOADED}</boundary-lab>`,
    carries: carries || "It carries the settings that you see, and no file of yours.",
  };
}

/** @param {{title: string, code: string, files: File[], theme: string}} cell @returns {Promise<Snippets>} */
export async function cellSnippets({ title, code, files, theme }) {
  const fragment = await fragmentFor({ code, files });
  const link = `${SITE}embed/cell.html#${fragment}${theme && `&theme=${theme}`}`;
  const height = code.split("\n").length * CELL_HEIGHT.line + CELL_HEIGHT.rest;
  const names = files.map(({ name }) => name);
  const attributes = [
    names.length &&
      ` files=${quoted(names.map(encodeURIComponent).join().replaceAll("%2F", "/"), '"')}`,
    theme && ` style="color-scheme: ${COLOR_SCHEMES[theme]}"`,
  ];
  const listed = new Intl.ListFormat("en").format(names);
  return {
    ...byAddress(link, title, [{ below: Infinity, height }]),
    // HTML drops a line end that comes straight after <pre>.
    element: `${SCRIPT}<boundary-cell${attributes.filter(Boolean).join("")}><pre>\n${escaped(code)}</pre></boundary-cell>`,
    carries: names.length
      ? `The frame and the link carry the code and all of ${listed}, with every row and column. For the element, put ${listed} beside your page.`
      : "It carries the code, and no file of yours.",
  };
}

/** @param {string} link @param {string} title @param {Heights} heights */
function byAddress(link, title, [widest, ...narrower]) {
  if (link.length > MAX_LINK_LENGTH) return { link: TOO_LONG, frame: TOO_LONG };
  // A style attribute can have no media query, so a steep slope stands in for one.
  const steps = narrower.map(({ below, height }, index) => {
    const rise = height - (narrower[index - 1] ?? widest).height;
    return ` ${rise < 0 ? "-" : "+"} clamp(0px, (${below}px - 100vw) * 999, ${Math.abs(rise)}px)`;
  });
  const height = steps.length ? `; height: calc(${widest.height}px${steps.join("")})` : "";
  const frame =
    `<iframe src=${quoted(link, '"')} title=${quoted(title, '"')} width="100%" height="${widest.height}" ` +
    `style="border: 0${height}" allow="clipboard-write; fullscreen"></iframe>`;
  return { link, frame };
}

/** @param {string} text */
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** An attribute's value. @param {string} text @param {string} quote */
function quoted(text, quote) {
  return quote + escaped(text).replaceAll(quote, `&#${quote.charCodeAt(0)};`) + quote;
}
