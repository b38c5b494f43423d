/** An exercise's hints, which unfold one at a time, its solution, and answers that were set aside. */
import { button, make, withCode } from "../dom.js";
import { highlighted } from "./editor.js";

/**
 * @param {import("./source.js").Source} source
 * @param {(code: string) => void} use Puts the solution in the editor.
 * @param {() => void} onShown Told when the solution is unfolded.
 */
export function helpFor({ hints, solution }, use, onShown) {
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
    const put = button("Put it in the editor", () => use(solution));
    const last = fold("Solution", highlighted(solution), put);
    last.addEventListener("toggle", onShown);
    folds.push(last);
  }
  return folds;
}

/**
 * @param {string[]} answers
 * @param {{use: (code: string) => void, forget: (code: string) => void}} actions
 */
export function foldsOfEarlier(answers, { use, forget }) {
  return answers.map((code, index) =>
    fold(
      answers.length > 1 ? `Your earlier code, ${index + 1}` : "Your earlier code",
      highlighted(code),
      button("Put it back in the editor", () => use(code)),
      button("Delete it", () => forget(code)),
    ),
  );
}

/** @type {(title: string, ...content: Node[]) => HTMLDetailsElement} */
const fold = (title, ...content) => make("details", {}, make("summary", {}, title), ...content);
