// Makes the job's stylesheets small, and fit for the oldest browsers.

import { given, npmPackage } from "./job.js";
import { OLDEST_BROWSERS } from "./targets.js";

const THEMED_RULE = /[^{}]+\{[^{}]*light-dark\([^{}]*\}/g;
const COLOR = String.raw`(?:[^(),]|\([^()]*\))+`;
const PAIR = new RegExp(String.raw`light-dark\((${COLOR}),${COLOR}\)`, "g");

/** @type {typeof import("esbuild")} */
const esbuild = npmPackage("esbuild");

/** Follow each rule that uses light-dark() with a light copy. @param {string} css not nested */
function withLightFallback(css) {
  return css.replace(THEMED_RULE, (rule) => {
    return `${rule}@supports not (color:light-dark(red,red)){${rule.replace(PAIR, "$1")}}`;
  });
}

const sheets = Object.entries(given.sheets).map(([name, css]) => {
  const options = { sourcefile: name, minifyWhitespace: true, target: OLDEST_BROWSERS };
  return [name, withLightFallback(esbuild.transformSync(css, { ...options, loader: "css" }).code)];
});
console.log(JSON.stringify(Object.fromEntries(sheets)));
