// Where the reader is in a page: by eye, by keyboard and by screen reader.

/** A screen reader needs a moment to find a new page's live region. */
const BEFORE_ANNOUNCING_MS = 150;

const blocks = () => [...document.querySelectorAll("main > *")];

/** A block, and its height in the window. Those above it may have other sizes the next time. */
export function readingPlace() {
  const boxes = blocks().map((block) => block.getBoundingClientRect());
  const index = boxes.findIndex(({ bottom }) => bottom > 0);
  return { index, top: boxes[index]?.top ?? 0 };
}

/** @param {ReturnType<typeof readingPlace>} [place] by default, the top */
export function scrollToPlace(place) {
  const block = place && blocks()[place.index];
  if (block) scrollBy(0, block.getBoundingClientRect().top - place.top);
  else scrollTo(0, 0);
}

/** Even within a cell or a figure. @param {DocumentOrShadowRoot} root @returns {Element | null} */
export function focused(root = document) {
  const inner = root.activeElement?.shadowRoot;
  return (inner && focused(inner)) ?? root.activeElement;
}

/** From the body, Tab goes to the page's first link. @param {Element | null} element */
export function focusOn(element) {
  const { body } = document;
  body.tabIndex = -1;
  for (const each of [body, element])
    if (each instanceof HTMLElement) each.focus({ preventScroll: true });
  body.removeAttribute("tabindex");
}

/** @param {string} title */
export function announce(title) {
  const region = document.getElementById("page-announcer");
  region?.replaceChildren();
  setTimeout(() => region?.replaceChildren(title), BEFORE_ANNOUNCING_MS);
}
