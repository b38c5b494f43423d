// Typesets formulas with KaTeX, and prints each one's HTML or error.

import { given, npmPackage } from "./job.js";

/** @type {[tex: string, display: boolean][]} */ const formulas = given.formulas;
/** @type {typeof import("katex").default} */
const katex = npmPackage("katex");

/**
 * KaTeX would print a command that is not trusted in red, so each is an error instead.
 * app/lessons/marks.py colours symbols with \htmlStyle.
 * @param {{command: string, protocol?: string}} use
 */
function trust({ command, protocol = "" }) {
  if (command === "\\htmlStyle") return true;
  if (!["\\href", "\\url"].includes(command)) throw new Error(`${command} cannot be used.`);
  if (["https", "http", "mailto"].includes(protocol)) return true;
  throw new Error(`${command} needs a whole address, with https://. Or write [words](address).`);
}

/** Older notes use this environment, which KaTeX lacks. @param {string} tex */
const withoutEqnarray = (tex) =>
  tex.replace(/\\(begin|end)\{eqnarray\*?\}/g, (_, edge) =>
    edge === "begin" ? "\\begin{array}{rcl}" : "\\end{array}",
  );

// The job is one lesson, and all its formulas share these and what they add to them.
const macros = {
  // A second definition wins, since KaTeX has names that LaTeX leaves free, such as \R.
  "\\newcommand": "\\@ifstar\\@define\\@define",
  "\\@define": "\\def#1{}\\renewcommand{#1}",
  "\\DeclareMathOperator": "\\@ifstar\\@operatorWithLimits\\@operator",
  "\\@operator": "\\def#1{\\operatorname{#2}}",
  "\\@operatorWithLimits": "\\def#1{\\operatorname*{#2}}",
  "\\label": "\\@firstoftwo{}", // It shows nothing in LaTeX either.
  "\\mbox": "\\text",
};
const typeset = formulas.map(([tex, displayMode]) => {
  try {
    const options = { displayMode, strict: false, trust, macros, globalGroup: true };
    const html = katex.renderToString(withoutEqnarray(tex), options);
    return { html: html.includes("<semantics><mrow></mrow><annotation") ? "" : html };
  } catch (error) {
    const { rawMessage, message } = /** @type {Error & {rawMessage?: string}} */ (error);
    return { error: rawMessage ?? message };
  }
});
console.log(JSON.stringify(typeset));
