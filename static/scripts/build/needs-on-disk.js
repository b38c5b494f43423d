import { readFileSync } from "node:fs";
import { needs } from "../worker/needs.js";

/** @param {string[]} codes @param {Record<string, string>} files their paths, by the names that the code opens */
export function needsOnDisk(codes, files) {
  const given = Object.entries(files).map(([name, path]) => {
    return { name, text: async () => readFileSync(path, "utf8") };
  });
  return needs(codes, given);
}
