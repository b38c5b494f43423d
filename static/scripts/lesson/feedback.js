// A teacher's comments, each beside its question, task or cell.

import { feedbackOn } from "../coursework/feedback.js";
import { RECORD_KINDS } from "../coursework/verdicts.js";

/** @param {Element} element @param {import("./progress.js").Progress} progress */
export function showFeedback(element, progress) {
  const { item, record } = progress.of(element);
  const comment = progress.track({ kind: "feedback", id: item.id });
  /** @type {Element | undefined} */ let shown;
  // A cell with no id is no anchor, so the browser cannot scroll to it.
  let isLinkedTo = !element.id && location.hash === `#${encodeURIComponent(item.id)}`;

  function draw() {
    shown?.remove();
    if (!comment.value) return;
    shown = feedbackOn(
      comment.value,
      record.value && { kind: RECORD_KINDS[item.kind], value: record.value },
    );
    if (item.kind === "task") element.querySelector(".words")?.append(shown);
    else (element.querySelector(":scope > form") ?? element).after(shown);
    if (isLinkedTo) shown.scrollIntoView({ block: "center" });
    isLinkedTo = false;
  }

  comment.addEventListener("change", draw);
  for (const type of ["change", "save"]) record.addEventListener(type, draw);
}
