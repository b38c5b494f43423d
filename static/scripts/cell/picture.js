/**
 * Rebuilds a plot, a table or a live figure from the markup that our Python writes.
 *
 * Code can forge that markup, so none of it enters the page: it is read in an inert document, and
 * new nodes are made for the shapes, numbers, colours and text that the lists below allow.
 */

import { parse } from "../figure/morph.js";

const HTML = "http://www.w3.org/1999/xhtml";
const SVG = "http://www.w3.org/2000/svg";
const MAX_NODES = 30_000;

/** @type {<Value>(names: string, value: Value) => [string, Value][]} */
const each = (names, value) => names.split(" ").map((name) => [name, value]);

const NAMESPACES = new Map([
  ...each("div ul li span img table caption thead tbody tr th td", HTML),
  ...each("svg g path text image", SVG),
]);

const NUMBERS = /^[-+\d.e% /,]*$/;
const COLOR = /^(none|#[\da-f]{6}|var\(--(ink|muted|paper|accent)\))$/;
/** What a styled frame may ask for: words, numbers and colours, but no address. */
const PLAIN_STYLE = /^([-\w #.,%)]|\b(rgba?|linear-gradient)\()*$/;

const ATTRIBUTES = new Map([
  ...each("x y dx dy width height viewBox opacity stroke-width", NUMBERS),
  ...each("preserveAspectRatio overflow text-anchor stroke-linejoin vector-effect", /^[a-z-]+$/),
  [
    "class",
    /^(plot( no-[xy])*|plot-title|area|canvas|axes|still|legend|bitmap|frame(-size| styled)?)$/,
  ],
  ["role", /^(img|group)$/],
  ["tabindex", /^0$/],
  ...each("rowspan colspan", /^\d{1,4}$/),
  ["aria-hidden", /^true$/],
  ...each("aria-label alt", /^/),
  ["d", /^[-\d.e MLHVAZhv]*$/],
  ["fill", COLOR],
  ...each("href src", /^data:image\/(png|webp);base64,[\w+/=]*$/),
  ["transform", /^((translate|scale|rotate)\([-+\d.e ]*\) ?)*$/],
]);
const STYLES = new Map([
  ...each("fill stroke", COLOR),
  ...each("fill-opacity stroke-opacity stroke-width stroke-dasharray --aspect", NUMBERS),
  ...each("color background background-color font-weight font-style", PLAIN_STYLE),
]);

const FIGURE_CLASSES = `figure code-figure stage plots plot no-x no-y plot-title area axes canvas
  still legend readouts message fault formula details printed wide bitmap frame frame-size styled
  unseen controls control slider toggle select segments value tools`.split(/\s+/);
/** A live figure also has words and controls, but no field that could take a password or a file. */
const FIGURE = {
  namespaces: new Map([
    ...NAMESPACES,
    ...each("dl dt dd p pre label input select option button fieldset legend", HTML),
  ]),
  attributes: new Map([
    ...ATTRIBUTES,
    ["class", new RegExp(`^((${FIGURE_CLASSES.join("|")})( |$))*$`)],
    ["role", /^(img|group|application)$/],
    ["type", /^(range|checkbox|radio|button)$/],
    ["data-action", /^(undo|reset)$/],
    ["data-log", /^[12]$/],
    ...each("id for name data-control aria-describedby", /^[\p{L}\p{N}_]+$/u),
    ...each("min max step data-plot data-count", NUMBERS),
    ...each("value aria-valuetext", /^/),
    ...each("checked selected data-whole data-repeats data-unused", /^$/),
    ["aria-disabled", /^true$/],
    ["data-background", /^scroll$/],
  ]),
};

/** @param {string} markup */
export const rebuildFigure = (markup) => rebuild(markup, FIGURE);

/**
 * @param {string} markup
 * @returns {DocumentFragment}
 */
export function rebuild(markup, allowed = { namespaces: NAMESPACES, attributes: ATTRIBUTES }) {
  let room = MAX_NODES;

  /** @type {(from: Node, to: Element | DocumentFragment) => void} */
  function copyChildren(from, to) {
    for (const node of from.childNodes) {
      if (--room < 0) return;
      if (node instanceof Text) to.append(node.data);
      // A <form> can shadow its own properties, but then has no allowed name.
      if (!(node instanceof Element && allowed.namespaces.has(node.localName))) continue;
      const made = likeness(node, allowed);
      if (made.localName !== "input" || made.hasAttribute("type")) {
        copyChildren(node, to.appendChild(made));
      }
    }
  }

  const picture = document.createDocumentFragment();
  copyChildren(parse(markup), picture);
  return picture;
}

/** @param {Element} model @param {typeof FIGURE} allowed */
function likeness(model, { namespaces, attributes }) {
  const made = document.createElementNS(namespaces.get(model.localName) ?? HTML, model.localName);
  for (const { name, value } of model.attributes) {
    if (attributes.get(name)?.test(value)) made.setAttribute(name, value);
  }
  for (const rule of model.getAttribute("style")?.split(";") ?? []) {
    const [name, value = ""] = rule.split(":");
    if (STYLES.get(name)?.test(value))
      /** @type {SVGElement} */ (made).style.setProperty(name, value);
  }
  // A figure that was shrunk to fit has its full size after a click, and scrolls.
  if (made.matches(".bitmap"))
    made.addEventListener("click", () => made.classList.toggle("enlarged"));
  return made;
}
