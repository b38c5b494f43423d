/**
 * Rebuilds a plot from the markup that app/drawing/plot.py writes.
 *
 * Code can forge that markup, so none of it enters the page: it is read in an inert document, and
 * new nodes are made for the shapes, numbers, colours and text that the lists below allow.
 */

const HTML = "http://www.w3.org/1999/xhtml";
const SVG = "http://www.w3.org/2000/svg";
const MAX_NODES = 12_000;

const NAMESPACES = new Map([
  ...["div", "ul", "li", "span"].map((name) => /** @type {const} */ ([name, HTML])),
  ...["svg", "g", "path", "text", "image"].map((name) => /** @type {const} */ ([name, SVG])),
]);

const NUMBERS = /^[-+\d.e% /,]*$/;
const COLOR = /^(none|#[\da-f]{6}|var\(--(ink|muted|paper|accent)\))$/;

/** @type {(names: string, pattern: RegExp) => [string, RegExp][]} */
const each = (names, pattern) => names.split(" ").map((name) => [name, pattern]);

const ATTRIBUTES = new Map([
  ...each("x y dx dy width height viewBox opacity stroke-width", NUMBERS),
  ...each("preserveAspectRatio overflow text-anchor stroke-linejoin vector-effect", /^[a-z-]+$/),
  ["class", /^(plot( no-[xy])*|plot-title|area|axes|still|legend)$/],
  ["role", /^img$/],
  ["aria-hidden", /^true$/],
  ["aria-label", /^/],
  ["d", /^[-\d.e MLHVAZhv]*$/],
  ["fill", COLOR],
  ["href", /^data:image\/png;base64,[\w+/=]*$/],
  ["transform", /^((translate|scale|rotate)\([-+\d.e ]*\) ?)*$/],
]);
const STYLES = new Map([
  ...each("fill stroke", COLOR),
  ...each("fill-opacity stroke-opacity stroke-width stroke-dasharray --aspect", NUMBERS),
]);

/**
 * @param {string} markup
 * @returns {DocumentFragment}
 */
export function rebuild(markup) {
  let room = MAX_NODES;

  /** @type {(from: Node, to: Element | DocumentFragment) => void} */
  function copyChildren(from, to) {
    for (const node of from.childNodes) {
      if (--room < 0) return;
      if (node instanceof Text) to.append(node.data);
      // A <form> can shadow its own properties, but then has no allowed name.
      if (node instanceof Element && NAMESPACES.has(node.localName)) {
        copyChildren(node, to.appendChild(likeness(node)));
      }
    }
  }

  const inert = document.createElement("template");
  inert.innerHTML = markup;
  const picture = document.createDocumentFragment();
  copyChildren(inert.content, picture);
  return picture;
}

/** @param {Element} model */
function likeness(model) {
  const made = document.createElementNS(NAMESPACES.get(model.localName) ?? HTML, model.localName);
  for (const { name, value } of model.attributes) {
    if (ATTRIBUTES.get(name)?.test(value)) made.setAttribute(name, value);
  }
  for (const rule of model.getAttribute("style")?.split(";") ?? []) {
    const [name, value = ""] = rule.split(":");
    if (STYLES.get(name)?.test(value))
      /** @type {SVGElement} */ (made).style.setProperty(name, value);
  }
  return made;
}
