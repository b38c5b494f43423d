// A step of the build gets its job as JSON on standard input, from `node_job` in
// app/toolchain/assets.py, and prints what it has to give.

import { createRequire } from "node:module";
import { join } from "node:path";
import { json } from "node:stream/consumers";

/** @type {any} */ export const given = await json(process.stdin);
/** Loads one of the site's npm packages, which lie in the build's cache. */
export const npmPackage = createRequire(join(given.modules, "index.js"));
