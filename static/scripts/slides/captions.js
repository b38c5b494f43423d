// A slide's caption: a line of Markdown with maths. It may come in anyone's link, so the elements are
// made here, and any HTML in it stays text.

import katex from "katex";
import { Marked } from "marked";
import { make } from "../dom.js";

/** As in a lesson, "$5 and $10" is no formula. */
const FORMULA = /^(?:\$\$(.+?)\$\$|\$(?!\s)((?:\\.|[^\\$])+?)(?<!\s)\$(?!\d)|\\\((.+?)\\\))/;

const markdown = new Marked({
  extensions: [
    {
      name: "formula",
      level: "inline",
      start: (text) => text.match(/\$|\\\(/)?.index,
      tokenizer(text) {
        const [raw, ...kinds] = FORMULA.exec(text) ?? [];
        return raw ? { type: "formula", raw, text: kinds.find(Boolean) } : undefined;
      },
    },
  ],
});

/** @param {{caption: string, markdown?: boolean}} slide @returns {(Node | string)[]} */
export function captionOf(slide) {
  if (!slide.markdown) return [slide.caption];
  return markdown.Lexer.lexInline(slide.caption, markdown.defaults).map(nodeOf);
}

/** @param {import("marked").Tokens.Generic} token @returns {Node | string} */
function nodeOf({ type, raw, text, href, tokens = [] }) {
  if (type === "strong" || type === "em" || type === "del") {
    return make(type, {}, ...tokens.map(nodeOf));
  }
  if (type === "link" && /^https?:\/\//.test(href)) {
    return make("a", { href, target: "_blank", rel: "noreferrer" }, ...tokens.map(nodeOf));
  }
  if (type === "codespan") return make("code", {}, text);
  if (type !== "formula") return type === "escape" ? text : raw;
  const formula = make("span");
  katex.render(text, formula, { throwOnError: false, strict: false, maxSize: 4 });
  return formula;
}
