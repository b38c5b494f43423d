// What a reader should know about keeping work in this browser.
// No browser tells a page that its window is private, so nothing here claims that work is safe.

/** Why work could not be stored. @param {unknown} error as the browser gave it */
export function whyNotKept(error) {
  return error instanceof DOMException && error.name === "QuotaExceededError"
    ? "This browser’s storage is full, so your latest changes will be lost when the page closes."
    : "This browser gives the page no storage, so your changes will be lost when the page closes.";
}

/** How the browser is known to cut short the life of stored work, or "" if it is not. */
export function whyTemporary() {
  // Every browser on an iPhone or iPad runs on Safari's engine, and follows its rules.
  if (navigator.vendor !== "Apple Computer, Inc.") return "";
  return isFramedElsewhere()
    ? "Inside another site’s page, this browser may forget your work when you close it."
    : "This browser may forget your work after seven days without a visit.";
}

function isFramedElsewhere() {
  return [...location.ancestorOrigins].some((ancestor) => ancestor !== location.origin);
}
