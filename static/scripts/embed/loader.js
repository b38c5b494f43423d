// embed.js. It loads the elements, and says so in each of them if it cannot. It must run both as a
// module and as a classic script, so it cannot use import.meta.

import { connect, resizeFrames } from "./host.js";

const script = document.currentScript;
// The site's own pages carry this script inline, and say where the site's root is.
const root = script?.getAttribute("data-root") ?? script?.getAttribute("src");
const main = root ? new URL(MAIN_SCRIPT, new URL(root, document.baseURI)).href : `./${MAIN_SCRIPT}`;

// Each snippet brings this script, so a page may run it several times.
if (!("BoundaryLab" in globalThis)) {
  Object.assign(globalThis, { BoundaryLab: { connect } });
  resizeFrames();
}
import(main).catch(() => {
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", explainFailure);
  else explainFailure();
});

function explainFailure() {
  const sandboxed = origin === "null" && location.protocol !== "file:";
  let cause = "The scripts of this figure could not be loaded.";
  if (sandboxed) cause = "This figure cannot run inside this frame.";
  if (location.protocol === "file:") {
    cause = "Figures cannot run in a page opened as a file. Use a server: boundarylab serve.";
  }
  dispatchEvent(new CustomEvent("boundarylab.unavailable", { detail: cause }));
  for (const element of document.querySelectorAll("boundary-lab, boundary-cell")) {
    if (element.getAttribute("status") === "failed") continue;
    const notice = Object.assign(document.createElement("p"), { role: "alert" });
    notice.style.cssText = "margin:0;padding:8px 12px;font:14px/1.4 system-ui,sans-serif";
    const link = Object.assign(document.createElement("a"), { href: location.href });
    link.style.color = "inherit";
    if (sandboxed) Object.assign(link, { target: "_blank", text: "Open it in a tab of its own." });
    else Object.assign(link, { text: "Retry", onclick: () => location.reload() });
    notice.append(`${cause} `, link);
    element.setAttribute("status", "failed");
    const controls = element.shadowRoot?.querySelector(".controls");
    if (controls) Object.assign(controls, { inert: true, style: "opacity: 0.4" });
    (element.shadowRoot ?? element).prepend(notice);
  }
}
