// Whether a figure meets a task's goal. app/lessons/goals.py reads the goal, and agrees.

/** @typedef {[name: string, relation: string, value: any][]} Goal */

/** @param {Goal} goal @param {{settings: object, results: object}} state */
export function isMet(goal, { settings, results }) {
  return goal.every(([name, relation, value]) => {
    /** @type {any} */
    let actual = { ...settings, ...results };
    for (const part of name.split(".")) actual = actual?.[part] ?? null;
    if (relation === "=") return actual === value;
    if (relation === "!=") return actual !== value;
    if (typeof actual !== "number") return false;
    if (actual === value) return relation.endsWith("=");
    return relation.startsWith(actual < value ? "<" : ">");
  });
}
