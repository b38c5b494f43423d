// Cuts Inter down to what the site sets.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { given, npmPackage } from "./job.js";

const span = (/** @type {number} */ first, /** @type {number} */ last) =>
  String.fromCodePoint(...Array.from({ length: last - first + 1 }, (_, step) => first + step));

// Any other letter falls back on the system's typeface.
const LETTERS = span(0x20, 0x7e) + span(0x3b1, 0x3c9) + "é‘’“”–−";
const EXTRAS = span(0xa0, 0xff) + span(0x2080, 0x2089) + "Σᵀ⁰⁴⁵⁶⁷⁸⁹⁻—…′‖•←↑→↓∞≈≠≤≥√✓";
const FACES = [
  { name: "roman", source: "InterVariable", text: LETTERS + EXTRAS, wght: { min: 400, max: 700 } },
  { name: "italic", source: "InterVariable-Italic", text: LETTERS, wght: 400 },
];

const subset = npmPackage("subset-font");
for (const { name, source, text, wght } of FACES) {
  const whole = await readFile(join(given.modules, "inter-ui", "variable", `${source}.woff2`));
  const options = {
    targetFormat: "woff2",
    variationAxes: { wght, opsz: 14 },
    keepFeatures: ["kern", "tnum"],
  };
  await writeFile(join(given.out, `inter-${name}.woff2`), await subset(whole, text, options));
}
