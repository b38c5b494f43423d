// Whether a figure meets a task's goal. app/lessons/goals.py reads the goal, and agrees.

/** @typedef {[name: string, relation: string, value: any][]} Goal */

/** @typedef {{settings: object, results: any, shown: Record<string, number>}} State `shown` has results as their readouts round them */

/** @param {Goal} goal @param {State} state */
export function isMet(goal, { settings, results, shown }) {
  return goal.every(([name, relation, value]) => {
    /** @type {any} */
    let actual = { ...settings, ...results };
    for (const part of name.split(".")) actual = actual?.[part] ?? null;
    actual = shown[name] ?? actual;
    if (relation === "=") return actual === value;
    if (relation === "!=") return actual !== value;
    if (typeof actual !== "number") return false;
    if (actual === value) return relation.endsWith("=");
    return relation.startsWith(actual < value ? "<" : ">");
  });
}
