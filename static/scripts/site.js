// What the site's own pages share: working offline, and printing in full.

import { SITE } from "./assets.js";
import { isWaking } from "./element/waking.js";

const LOOK_EVERY_MS = 1000;

// The offline copy is fetched when no figure is waiting for the network.
const waiting = setInterval(() => {
  if (isWaking()) return;
  clearInterval(waiting);
  if (origin === "null") return;
  navigator.serviceWorker
    ?.register(`${SITE}service-worker.js`)
    .then(({ active }) => active?.postMessage("mend"))
    .catch(() => {});
}, LOOK_EVERY_MS);

addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:is(.question, .fold):not([open])");
  for (const answer of folded) answer.toggleAttribute("open");
  const fold = () => folded.forEach((answer) => answer.removeAttribute("open"));
  addEventListener("afterprint", fold, { once: true });
});
