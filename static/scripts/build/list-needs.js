// Names the scientific packages that each of some programs needs. The job comes as JSON on standard
// input, and the lists go out as JSON.

import { json } from "node:stream/consumers";
import { archiveOf, PACKAGES } from "../worker/needs.js";
import { needsOnDisk } from "./cell-python.js";

const job = /** @type {{programs: [codes: string[], files: Record<string, string>][]}} */ (
  await json(process.stdin)
);
const lists = job.programs.map(async ([codes, files]) => {
  const archives = await needsOnDisk(codes, files);
  const needed = Object.entries(PACKAGES).filter(([key]) => archives.includes(archiveOf(key)));
  const titles = needed.map(([, { title }]) => title).filter(Boolean);
  return titles.length ? titles : needed.map(() => "the scientific packages");
});
console.log(JSON.stringify(await Promise.all(lists)));
