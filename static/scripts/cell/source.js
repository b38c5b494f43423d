/** Reads what a page's author wrote inside a <boundary-cell>. */

/** @typedef {{starter: string, check: string, hints: string[], solution: string}} Source */

/**
 * @param {Element} cell
 * @returns {Source}
 */
export function readSource(cell) {
  /** @param {string} name */
  const parts = (name) =>
    [...cell.querySelectorAll("template")]
      .filter((template) => template.hasAttribute(`data-${name}`))
      .map((template) => dedent(template.content.textContent ?? ""));
  return {
    starter: dedent((cell.querySelector("pre") ?? cell).textContent ?? ""),
    check: parts("check").join("\n"),
    hints: parts("hint"),
    solution: parts("solution").join("\n"),
  };
}

/**
 * Take off the indentation that comes from the HTML around it.
 * @param {string} text
 */
function dedent(text) {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return lines.map((line) => line.slice(indent)).join("\n");
}
