// Added to each page by `serve --lessons`, and never to a built site. It reloads the page when the
// lessons have been rebuilt, and shows what the build says of them.

const ASK_EVERY_MS = 400;
const PLACE = "boundarylab preview place";

const script = /** @type {HTMLScriptElement} */ (document.currentScript);
const panel = document.createElement("details");
panel.id = "build-report";
panel.style.cssText = `position: fixed; inset: auto 0 0; z-index: 1000; max-height: 50vh; margin: 0;
  overflow: auto; padding: 0.6rem 1rem; border-top: 4px solid; background: #1f2430; color: #fff;
  font: 14px/1.5 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere`;
let shown = "";

/** @param {{mistakes: string, warnings: string[]}} state */
function show({ mistakes, warnings }) {
  const count = `${warnings.length} warning${warnings.length > 1 ? "s" : ""}`;
  const text = mistakes || (warnings.length ? [count, ...warnings].join("\n") : "");
  if (text === shown) return;
  shown = text;
  if (!text) return panel.remove();
  const [heading, ...lines] = text.split("\n");
  const summary = document.createElement("summary");
  summary.textContent = mistakes ? `${heading} Meanwhile, this page stays as it was.` : heading;
  summary.style.cssText = "font-weight: bold; cursor: pointer; color: inherit";
  panel.replaceChildren(summary, lines.join("\n"));
  panel.open = !!mistakes;
  panel.style.borderColor = mistakes ? "#ff6b6b" : "#f5c451";
  document.documentElement.append(panel); // The body is replaced with the page.
}

async function ask() {
  const state = await fetch(new URL("state", script.src))
    .then((answer) => answer.json())
    .catch(() => null); // The server may be restarting.
  if (state && state.version !== script.dataset.version) {
    sessionStorage.setItem(PLACE, String(scrollY));
    return location.reload();
  }
  if (state) show(state);
  setTimeout(ask, state ? ASK_EVERY_MS : 5 * ASK_EVERY_MS);
}

/** Some browsers would go to the address's anchor instead. */
function goBackToPlace() {
  const place = sessionStorage.getItem(PLACE);
  sessionStorage.removeItem(PLACE);
  if (place) addEventListener("load", () => scrollTo({ top: Number(place), behavior: "instant" }));
}

// A frame is reloaded with the page that holds it.
if (window === top) {
  goBackToPlace();
  ask();
}
