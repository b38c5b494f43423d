/**
 * The names of the settings in `now` that were otherwise. Only stored settings name a version.
 * @param {Record<string, unknown>} before @param {Record<string, unknown>} now
 */
export function differences(before, now) {
  return Object.keys(now).filter(
    (name) =>
      name !== "version" &&
      now[name] !== before[name] &&
      JSON.stringify(now[name]) !== JSON.stringify(before[name]),
  );
}

/** @param {Record<string, unknown>} settings @param {string[]} names of those to give */
export const only = (settings, names) =>
  Object.fromEntries(Object.entries(settings).filter(([name]) => names.includes(name)));
