// A figure's embed page begins with this, inline. The frames of a course page share one thread, so
// Python would otherwise not start until all of them had been parsed and laid out.

import { IS_FRAME, joinTabsWorker } from "../element/tab-worker.js";

try {
  const site = new URL("..", location.href).href;
  if (IS_FRAME)
    joinTabsWorker(site, site + WORKER_SCRIPT).worker.port.postMessage({ leaving: true });
} catch {
  // The element finds another way, or says why there is none.
}
