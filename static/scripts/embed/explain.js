// Says in each element why its script will not run.

import { pictureOf } from "../element/shadow.js";

/** @typedef {{text: string, offer?: "retry" | "tab"}} Cause */

/**
 * Elements that the page adds later are told too.
 * @param {Cause} cause
 * @param {string} [selector]
 */
export function explain(cause, selector = "boundary-lab, boundary-cell") {
  if (document.readyState === "loading") {
    return addEventListener("DOMContentLoaded", () => explain(cause, selector));
  }
  dispatchEvent(new CustomEvent("boundarylab.unavailable", { detail: cause.text }));
  const tellAll = () => {
    for (const element of document.querySelectorAll(selector)) {
      const status = element.getAttribute("status");
      if (status !== "failed" && !customElements.get(element.localName)) tell(element, cause);
    }
  };
  new MutationObserver(tellAll).observe(document, { childList: true, subtree: true });
  tellAll();
}

/** @param {Element} element @param {Cause} cause */
function tell(element, { text, offer }) {
  element.setAttribute("status", "failed");
  const notice = document.createElement("p");
  notice.setAttribute("role", "alert");
  notice.style.cssText = "margin:0;padding:8px 12px;font:14px/1.4 system-ui,sans-serif";
  notice.append(`${text} `, offer ? linkFor(offer) : "");
  const picture = pictureOf(element);
  for (const controls of picture?.querySelectorAll(".controls") ?? []) {
    controls.setAttribute("inert", "");
    /** @type {HTMLElement} */ (controls).style.opacity = "0.4";
  }
  (picture ?? element).prepend(notice);
}

/** @param {"retry" | "tab"} offer */
function linkFor(offer) {
  const link = Object.assign(document.createElement("a"), { href: location.href });
  link.style.color = "inherit";
  return offer === "tab"
    ? Object.assign(link, { target: "_blank", text: "Open it in a tab of its own." })
    : Object.assign(link, { text: "Retry", onclick: retry });
}

/** A reload alone would take a bad script from the browser's cache again. @param {Event} event */
function retry(event) {
  event.preventDefault();
  const fetched = performance
    .getEntriesByType("resource")
    .filter(({ name }) => /\/assets\/[\w-]+-[\da-f]{12}\.js$/.test(name))
    .map(({ name }) => fetch(name, { cache: "reload" }).then((answer) => answer.blob()));
  Promise.allSettled(fetched).then(() => location.reload());
}
