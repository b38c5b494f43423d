/** An exercise's hints, which unfold one at a time, and its solution. */
import { button, make, withCode } from "./dom.js";
import { highlighted } from "./editor.js";

/**
 * @param {import("./source.js").Source} source
 * @param {(code: string) => void} use Puts the solution in the editor.
 */
export function helpFor({ hints, solution }, use) {
  const folds = hints.map((hint, index) =>
    fold(
      hints.length > 1 ? `Hint ${index + 1} of ${hints.length}` : "Hint",
      make("p", {}, ...withCode(hint)),
    ),
  );
  folds.slice(1).forEach((next, index) => {
    next.hidden = true;
    folds[index].addEventListener("toggle", () => (next.hidden = false));
  });
  if (solution) {
    folds.push(
      fold(
        "Solution",
        highlighted(solution),
        button("Put it in the editor", () => use(solution)),
      ),
    );
  }
  return folds;
}

/** @type {(title: string, ...content: Node[]) => HTMLDetailsElement} */
const fold = (title, ...content) => make("details", {}, make("summary", {}, title), ...content);
