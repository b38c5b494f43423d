/** A page's prose as Markdown, for a notebook. */

const UNSAID =
  "nav, noscript, button, svg, input, textarea, select, .header-anchor, " +
  ".contents, .progress, .feedback, .kicker, .reply, .asked > .fold, .step .notes, .notebook";
const BLOCKS = /^(p|div|section|article|figure|figcaption|fieldset|center|dt|dd)$/;
/** @type {Record<string, string>} */
const MARKS = { b: "**", strong: "**", i: "*", em: "*", s: "~~", del: "~~" };

/** @param {string} text */
const block = (text) => `\n\n${text.trim()}\n\n`;

/** @param {Node[]} nodes */
export function markdownOf(nodes) {
  return nodes
    .map(spelt)
    .join("")
    .replace(/\n\n(?: *\n)+/g, "\n\n")
    .trim();
}

/** @param {Node} node @returns {string} */
function spelt(node) {
  if (node instanceof Text) {
    // MathJax reads the page after Markdown has, so a dollar sign is escaped for both.
    return node.data
      .replace(/\s+/g, " ")
      .replace(/[\\`*_[\]<|]/g, "\\$&")
      .replace(/\$/g, "\\\\$$");
  }
  if (!(node instanceof Element) || node.matches(UNSAID)) return "";
  if (getComputedStyle(node).display === "none") return "";
  if (node.matches(".katex")) return formula(node);
  if (node.matches(".staged, boundary-lab")) return figure(node);
  const [name, text] = [node.localName, node.textContent ?? ""];
  if (name === "pre") return block(fenced(text.trimEnd(), "\n", 3));
  if (name === "code") return fenced(text, text.includes("`") ? " " : "", 1);
  if (node instanceof HTMLImageElement)
    return `![${node.alt.replace(/[[\]]/g, "")}](<${node.src}>)`;
  if (node instanceof HTMLTableElement) return table(node);
  if (name === "br" || name === "hr") return name === "br" ? "<br>" : block("---");

  const inner = [...node.childNodes].map(spelt).join("");
  const tidy = inner.replace(/\n\n(?: *\n)+/g, "\n\n").trim();
  if (/^h\d$/.test(name)) return block(`${"#".repeat(Number(name[1]))} ${tidy}`);
  if (name in MARKS) return tidy && inner.replace(tidy, () => MARKS[name] + tidy + MARKS[name]);
  if (node instanceof HTMLAnchorElement && /^(https?|mailto):/.test(node.href)) {
    return `[${tidy}](<${node.href}>)`;
  }
  if (node.matches("li, .asked label")) {
    const bullet = node.parentElement?.localName === "ol" ? "1. " : "-  ";
    return `\n${bullet}${tidy.replaceAll("\n", "\n   ")}`;
  }
  if (name === "ul" || name === "ol") return block(tidy.replace(/ +$/gm, ""));
  if (name === "blockquote") return block(tidy.replace(/^/gm, "> "));
  if (name === "legend") return block(`**${tidy}**`);
  if (name === "details" || name === "summary") return block(`<${name}>\n\n${tidy}\n\n</${name}>`);
  return BLOCKS.test(name) ? block(inner) : inner;
}

/** @param {string} code @param {string} gap @param {number} least backticks */
function fenced(code, gap, least) {
  const longer = (code.match(/`+/g) ?? []).map(({ length }) => length + 1);
  const ticks = "`".repeat(Math.max(least, ...longer));
  return ticks + gap + code + gap + ticks;
}

/** Without the colours of a lesson's marks, which only KaTeX reads. @param {Element} katex */
function formula(katex) {
  const typed = katex.querySelector("annotation")?.textContent ?? "";
  const tex = typed.replace(/\\htmlStyle\{[^}]*\}/g, "").trim();
  if (!katex.closest(".katex-display")) return `$${tex}$`;
  return block(/^\\begin\{(align|equation|gather|eqnarray)\*?\}/.test(tex) ? tex : `$$${tex}$$`);
}

/** A live figure stays on its page, and its steps follow the link. @param {Element} element */
function figure(element) {
  const address = new URL(location.href);
  address.hash = (element.querySelector("boundary-lab") ?? element).id;
  const caption = markdownOf([...(element.querySelector("figcaption")?.childNodes ?? [])]);
  // A phone shows one step at a time, so it is their words that are asked for.
  const steps = markdownOf([...element.querySelectorAll(".step > .words")]);
  return block(`${caption} [Open the figure](<${address}>)\n\n${steps}`);
}

/** @param {HTMLTableElement} element */
function table({ rows }) {
  const lines = [...rows].map(({ cells }) =>
    [...cells].map((cell) => markdownOf([...cell.childNodes]).replace(/\s+/g, " ")),
  );
  lines.splice(1, 0, lines[0]?.map(() => "---") ?? []);
  return block(lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n"));
}
