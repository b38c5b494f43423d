// Relays the inputs that app/figure/controls.py writes.

/** @import {Input} from "./types.js" */
/** @typedef {HTMLInputElement | HTMLSelectElement} Field */

export class Controls {
  /** The slider being dragged or the box being typed in. @type {EventTarget | null} */
  #inUse = null;
  #root;

  /** @param {HTMLElement} root @param {(input: Input, gesture?: string) => void} send */
  constructor(root, send) {
    this.#root = root;
    /** @param {Field} field @param {boolean} draft */
    const relay = (field, draft) =>
      send({ kind: "set", settings: { [field.name]: valueOf(field) }, draft }, field.name);

    root.addEventListener("input", ({ target }) => {
      if (!isField(target)) return;
      this.#inUse = target;
      if (target.type !== "range") return;
      // Python writes this too, but may not be up yet.
      const shown = target.previousElementSibling;
      if (shown) shown.textContent = String(valueOf(target)).replace("-", "−");
      relay(target, true);
    });
    root.addEventListener("change", ({ target }) => {
      this.#inUse = null;
      if (isField(target)) relay(target, false);
    });
    // A slider that is let go where it began sends no "change".
    root.addEventListener("pointerup", ({ target }) => {
      if (isField(target) && target.type === "range") this.#inUse = null;
    });
    root.addEventListener("focusout", () => (this.#inUse = null));
    root.addEventListener("click", ({ target, detail: clicks }) => {
      const button = target instanceof Element && target.closest("button[data-action]");
      if (!(button instanceof HTMLButtonElement) || button.ariaDisabled) return;
      if (clicks === 2 && !("repeats" in button.dataset)) return;
      const argument = button.value ? { argument: JSON.parse(button.value) } : {};
      send({ kind: "action", name: button.dataset.action ?? "", ...argument });
    });
    root.addEventListener("click", ({ target }) => {
      if (!(target instanceof HTMLElement && target.dataset.ticks)) return;
      const boxes = [...(target.closest("fieldset")?.querySelectorAll("input") ?? [])];
      const isAll = target.dataset.ticks === "true";
      for (const box of boxes) box.checked = isAll && !("notInAll" in box.dataset);
      if (boxes.length) relay(boxes[0], false);
    });
    root.addEventListener("keydown", (event) => {
      const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
      const isTyping = isField(event.target) && ["number", "text"].includes(event.target.type);
      if (!["z", "y"].includes(key) || isTyping || !root.querySelector("[part~=editing]")) return;
      event.preventDefault();
      send({ kind: "action", name: key === "y" || event.shiftKey ? "redo" : "undo" });
    });
  }

  /** Make the fields show what the HTML says. @param {string[]} except names to leave alone */
  sync(except) {
    for (const field of this.#root.querySelectorAll("[name]")) {
      if (!isField(field) || field === this.#inUse || except.includes(field.name)) continue;
      if (field instanceof HTMLSelectElement) {
        field.selectedIndex = [...field.options].findIndex((option) => option.defaultSelected);
      } else if (field.type === "checkbox" || field.type === "radio") {
        field.checked = field.defaultChecked;
      } else if (field.type !== "range" || valueOf(field) !== atStop(field, field.defaultValue)) {
        field.value = field.defaultValue;
      }
    }
  }
}

/** @param {unknown} target @returns {target is Field} */
function isField(target) {
  return (
    (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) && !!target.name
  );
}

/** @param {Field} field @returns {unknown} */
function valueOf(field) {
  if (field instanceof HTMLSelectElement || field.type === "radio") return JSON.parse(field.value);
  if ("listed" in field.dataset) {
    const ticked = field.closest("fieldset")?.querySelectorAll("input") ?? [];
    return [...ticked].filter((box) => box.checked).map((box) => JSON.parse(box.value));
  }
  if (field.type === "checkbox") return field.checked;
  if (field.type === "text") return field.value || null;
  if (field.type === "range") return atStop(field, field.value);
  return field.value === "" ? null : field.valueAsNumber;
}

/** The setting for a slider's position. @param {HTMLInputElement} slider @param {string} position */
function atStop(slider, position) {
  const digits = Number(slider.dataset.log);
  const value = digits ? Number((10 ** +position).toPrecision(digits)) : +position;
  return "whole" in slider.dataset ? Math.round(value) : value;
}
