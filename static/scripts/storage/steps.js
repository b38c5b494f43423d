// What a reader changed in a step that remembers, such as a quiz. docs/formats.md has the format.

export const STEPS = "boundarylab:figure:";
const VERSION = 1;

/** @param {string} id of the figure */
export const stepKey = (id, page = location.pathname.replace(/\.html$/, "")) =>
  `${STEPS}${page}#${id}`;

/** @param {Record<string, unknown>} settings @param {number} time */
export const storedStep = (settings, time) => JSON.stringify({ version: VERSION, settings, time });

/** @param {string} id @returns {Record<string, unknown>} */
export function recall(id) {
  try {
    const stored = JSON.parse(localStorage.getItem(stepKey(id)) ?? "{}");
    return stored.version === VERSION ? { ...stored.settings } : {};
  } catch {
    return {};
  }
}

/** @param {string} id @param {Record<string, unknown>} settings */
export function remember(id, settings) {
  try {
    localStorage.setItem(stepKey(id), storedStep(settings, Date.now()));
  } catch {
    // The step then lasts as long as the page, as any other does.
  }
}
