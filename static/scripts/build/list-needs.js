// Names the scientific packages that each of some programs needs.

import { archiveOf, PACKAGES } from "../worker/needs.js";
import { given } from "./job.js";
import { needsOnDisk } from "./needs-on-disk.js";

/** @type {[codes: string[], files: Record<string, string>][]} */ const programs = given.programs;
const lists = programs.map(async ([codes, files]) => {
  const archives = await needsOnDisk(codes, files);
  const needed = Object.entries(PACKAGES).filter(([key]) => archives.includes(archiveOf(key)));
  const titles = needed.map(([, { title }]) => title).filter(Boolean);
  return titles.length ? titles : needed.map(() => "the scientific packages");
});
console.log(JSON.stringify(await Promise.all(lists)));
