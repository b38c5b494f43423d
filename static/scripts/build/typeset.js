// Typesets formulas with KaTeX. The job comes as JSON on standard input, and each one's HTML
// or error goes out.

import { createRequire } from "node:module";
import { join } from "node:path";
import { json } from "node:stream/consumers";

const job = /** @type {{modules: string, formulas: [tex: string, display: boolean][]}} */ (
  await json(process.stdin)
);
/** @type {typeof import("katex").default} */
const katex = createRequire(join(job.modules, "index.js"))("katex");
// app/site/lessons/marks.py colours symbols with this command.
const trust = (/** @type {{command: string}} */ { command }) => command === "\\htmlStyle";
const typeset = job.formulas.map(([tex, displayMode]) => {
  try {
    return { html: katex.renderToString(tex, { displayMode, strict: false, trust }) };
  } catch (error) {
    return { error: /** @type {{rawMessage?: string}} */ (error).rawMessage ?? String(error) };
  }
});
console.log(JSON.stringify(typeset));
