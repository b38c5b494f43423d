// A page that is closing cannot wait for IndexedDB. Its last edits wait in localStorage instead.

import { keyText } from "./records.js";

export const UNSAVED = "boundarylab.unsaved.v1:";

/** @param {import("./store.js").Store} store */
export function leaveUnsaved({ unsaved, deletions }) {
  for (const record of [...unsaved.values()].flat().filter(({ replaces }) => replaces)) {
    try {
      localStorage.setItem(UNSAVED + keyText(record), JSON.stringify({ record, deletions }));
    } catch {
      // There is nobody left to tell.
    }
  }
}

/** @returns {Promise<import("./store.js").WaitingWork[]>} */
export async function leftUnsaved() {
  const entries = Object.entries(localStorage).filter(([key]) => key.startsWith(UNSAVED));
  return entries.map(([key, text]) => {
    const { record, deletions } = JSON.parse(text);
    const erase = () => localStorage[key] === text && localStorage.removeItem(key);
    return { records: [record], deletions, erase };
  });
}
