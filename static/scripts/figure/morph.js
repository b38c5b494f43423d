// Brings a figure's HTML up to date in place, so that focus and a drag in progress survive.
// It is ours, not a library's, because a notebook loads these scripts without a build.

/** Into inert nodes, which load and run nothing until they enter a page. @param {string} html */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/** @param {Node} node */
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  return `${node.nodeName} ${node.getAttribute("data-control") ?? node.getAttribute("data-key")}`;
}

/** @param {Node} target @param {Node} source */
export function morph(target, source) {
  let current = target.firstChild;
  for (const wanted of [...source.childNodes]) {
    const key = keyOf(wanted);
    let match = current;
    while (match && keyOf(match) !== key) match = match.nextSibling;
    if (!match) {
      target.insertBefore(wanted, current);
      continue;
    }
    removeUntil(current, match);
    morphNode(match, wanted);
    current = match.nextSibling;
  }
  removeUntil(current, null);
}

/** @param {ChildNode | null} node @param {ChildNode | null} end */
function removeUntil(node, end) {
  while (node && node !== end) {
    const next = node.nextSibling;
    node.remove();
    node = next;
  }
}

/** @param {Node} target @param {Node} source */
function morphNode(target, source) {
  if (target.isEqualNode(source)) return;
  if (!(target instanceof Element && source instanceof Element)) {
    target.nodeValue = source.nodeValue;
    return;
  }
  if (source.hasAttribute("data-keep")) return;
  for (const name of new Set([...target.getAttributeNames(), ...source.getAttributeNames()])) {
    const value = source.getAttribute(name);
    if (name === "open" || value === target.getAttribute(name)) continue;
    if (value === null) target.removeAttribute(name);
    else target.setAttribute(name, value);
  }
  morph(target, source);
}
