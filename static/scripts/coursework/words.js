// A part of a lesson as plain text, for a table or a file.

/** How the parts of a formula are joined. @type {Record<string, string[]>} */
const JOINTS = { msup: ["^"], msub: ["_"], msubsup: ["_", "^"], mfrac: ["/"] };

/** @param {Node | null | undefined} node */
export function wordsOf(node) {
  return node ? spelt(node).replace(/\s+/g, " ").trim() : "";
}

/** KaTeX writes each formula three times. This reads its MathML. @param {Node} node @returns {string} */
function spelt(node) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : "";
  if (node.matches(".katex-html, annotation, .header-anchor, .kicker, .fold, .notes, .feedback"))
    return "";
  if (node.localName === "img") return `[${node.getAttribute("alt") || "picture"}]`;
  const parts = [...node.childNodes].map(spelt);
  if (node.localName === "msqrt") return `√(${parts.join("")})`;
  const joints = JOINTS[node.localName];
  if (!joints) return parts.join("").replace(/[\u2061-\u2064]/g, "");
  const grouped = parts.map((part) => (/[^\p{L}\p{N}.∥⊤]/u.test(part) ? `(${part})` : part));
  return grouped.map((part, index) => (index ? joints[index - 1] : "") + part).join("");
}

/** The same in every country, and a spreadsheet sorts it. @param {string | number} time */
export const dated = (time) => new Date(time).toLocaleString("sv").slice(0, 16);

/** @param {string} name a student's */
export const fileStem = (name) => name.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-").replace(/^-|-$/g, "");

/** A student's name, however it was typed. @param {string} name */
export const plainName = (name) => name.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();
