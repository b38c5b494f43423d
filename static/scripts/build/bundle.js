// Bundles scripts and styles with esbuild, and prints the name of each entry's file.

import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { given, npmPackage } from "./job.js";
import { withQuickLinker } from "./linker.js";
import { OLDEST_BROWSERS } from "./targets.js";

/** @type {{modules: string, entries: Record<string, string>, out: string, splitting: boolean, anyBrowser: boolean, sheets: Record<string, string>, constants: Record<string, unknown>}} */
const job = given;
/** @type {typeof import("esbuild")} */
const esbuild = npmPackage("esbuild");
const constants = Object.entries(job.constants);
/** A stylesheet is imported as its text, as styles.js left it. @type {import("esbuild").Plugin} */
const sheets = {
  name: "sheets",
  setup: (build) =>
    build.onLoad({ filter: /\.css$/ }, ({ path }) => ({
      contents: job.sheets[basename(path)],
      loader: "text",
    })),
};
/** @type {import("esbuild").Plugin} */
const linker = {
  name: "linker",
  setup: (build) =>
    build.onLoad({ filter: /pyodide\.asm\.mjs$/ }, ({ path }) => ({
      contents: withQuickLinker(readFileSync(path, "utf8")),
    })),
};
const { metafile } = await esbuild
  .build({
    entryPoints: job.entries,
    outdir: job.out,
    entryNames: "[name]-[hash]",
    chunkNames: "[name]-[hash]",
    bundle: true,
    format: "esm",
    splitting: job.splitting,
    minify: true,
    metafile: true,
    nodePaths: [job.modules],
    plugins: [sheets, linker],
    target: job.anyBrowser ? "es2015" : OLDEST_BROWSERS,
    supported: { "dynamic-import": true },
    external: ["node:*", "ws"], // Pyodide asks for these only under Node
    define: Object.fromEntries(constants.map(([name, value]) => [name, JSON.stringify(value)])),
    logLevel: "error",
  })
  .catch(() => process.exit(1));

const outputs = Object.entries(metafile.outputs);
const names = Object.entries(job.entries).map(([name, path]) => {
  const [file] = outputs.find(([, { entryPoint }]) => resolve(entryPoint ?? "") === path) ?? [""];
  return [`${name}.js`, basename(file)];
});
console.log(JSON.stringify(Object.fromEntries(names)));
