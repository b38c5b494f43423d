// Starts the figures' Python in two parts: enough to answer inputs in SVG, and then Panel.

import {
  assetSize,
  fetchAsset,
  fetchAssetBlocking,
  importAsset,
  SHARED_ARCHIVES,
} from "../assets.js";
import { HAS_PACKAGES, Supplier } from "./supplier.js";

/** @typedef {{text: string, progress: number, downloaded?: boolean}} Stage */

const DOWNLOADS = ["python.wasm", ...SHARED_ARCHIVES, "param.bin"];
/** Each imports some of the next one's modules. Inputs are answered between them. */
const PANEL_STEPS = [
  "bokeh.model.model",
  "boundarylab.plots.canvas",
  "panel.viewable",
  "panel.custom",
  "boundarylab.runtime.documents",
];
/** Each report has every waiting figure laid out and painted again. */
const REPORT_EVERY_MS = 200;

/** @param {(stage: Stage) => void} announce */
export async function start(announce) {
  const downloads = download(announce);
  const [wasm, ...archives] = downloads;
  // What is needed later is fetched later, while Python starts.
  /** @type {Promise<ArrayBuffer> | null} */
  let panel = Promise.all(downloads).then(() => {
    announce({ text: "Starting Python…", progress: 0.6, downloaded: true });
    return fetchAsset("panel.bin");
  });
  panel.catch(() => {}); // `loadPanel` says why
  // Pyodide's script is large, so the downloads do not wait for it.
  /** @type {typeof import("./python.js")} */
  const { newLibrary, startPython } = await importAsset("python.js", "runs Python");
  // A widget's import cannot be foreseen, nor wait for a promise, so its fetch blocks.
  const library = newLibrary({ hasPackages: HAS_PACKAGES, fetchSpare: fetchAssetBlocking });
  const python = await startPython({ wasm, archives, library });
  const supplier = new Supplier((name, bytes) => library.add(name, bytes), DOWNLOADS);
  announce({ text: "Loading NumPy…", progress: 0.8, downloaded: true });

  // What the start makes is there to stay, so no garbage is looked for until `settle`.
  const collector = python.pyimport("gc");
  collector.disable();
  const figures = python.pyimport("boundarylab.runtime.figures");
  collector.freeze();

  function settle() {
    if (collector.isenabled()) return;
    collector.enable();
    collector.collect(0);
  }

  /** @type {Record<string, Promise<void>>} */ const added = {};
  /** @param {string} name @param {ArrayBuffer} bytes */
  const addOnce = (name, bytes) => (added[name] ??= library.add(name, bytes));

  async function loadPanel() {
    const bytes = panel ?? fetchAsset("panel.bin");
    panel = null;
    await library.add("panel.bin", bytes);
    for (const name of PANEL_STEPS) {
      await new Promise((resume) => setTimeout(resume));
      python.pyimport(name);
    }
  }
  return { python, figures, supplier, settle, addOnce, loadPanel: once(loadPanel) };
}

/**
 * Calls share one result, unless that is a failure.
 * @template T @param {() => Promise<T>} task @returns {() => Promise<T>}
 */
export function once(task) {
  /** @type {Promise<T> | null} */ let result = null;
  return () =>
    (result ??= task().catch((error) => {
      result = null;
      throw error;
    }));
}

/** @param {(stage: Stage) => void} announce */
function download(announce) {
  const total = DOWNLOADS.reduce((sum, name) => sum + assetSize(name), 0);
  let [received, reportedAt] = [0, -Infinity];
  return DOWNLOADS.map((name) =>
    fetchAsset(name, (bytes) => {
      received += bytes;
      if (performance.now() - reportedAt < REPORT_EVERY_MS) return;
      reportedAt = performance.now();
      announce({ text: "Downloading Python…", progress: (0.55 * received) / total });
    }),
  );
}
