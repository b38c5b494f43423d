// A line over the top of a figure, for progress, notices and failures. It moves nothing else.

/**
 * @typedef {object} Notice
 * @property {string} text
 * @property {boolean} [problem]
 * @property {boolean} [stays] until it is dismissed, as a problem does
 * @property {number} [progress] from 0 to 1
 * @property {string} [copyable] text for the reader to copy by hand
 * @property {{label: string, press: () => void}} [button]
 */

export class Banner {
  element = Object.assign(document.createElement("div"), { className: "banner", hidden: true });
  #text = Object.assign(document.createElement("span"), { role: "status" });
  #progress = Object.assign(document.createElement("progress"), { ariaLabel: "Progress" });
  #copyable = Object.assign(document.createElement("input"), { readOnly: true, ariaLabel: "Text" });
  #button = Object.assign(document.createElement("button"), { type: "button" });

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.element.append(this.#text, this.#progress, this.#copyable, this.#button);
    this.#copyable.onfocus = () => this.#copyable.select();
    parent.append(this.element);
  }

  /** @param {Notice | null} notice */
  show(notice) {
    this.element.hidden = !notice;
    const { text = "", problem = false, progress, copyable, button } = notice ?? {};
    this.element.classList.toggle("problem", problem);
    this.#text.role = problem ? "alert" : "status";
    if (this.#text.textContent !== text) this.#text.textContent = text;
    this.#progress.hidden = progress === undefined;
    this.#progress.value = progress ?? 0;
    this.#copyable.hidden = !copyable;
    this.#copyable.value = copyable ?? "";
    this.#button.hidden = !button;
    if (this.#button.textContent !== button?.label) this.#button.textContent = button?.label ?? "";
    this.#button.onclick = button?.press ?? null;
  }
}
