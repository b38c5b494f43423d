// Starts the figures' Python in two parts: enough to answer inputs in SVG, and then Panel.

import {
  assetSize,
  fetchAsset,
  fetchAssetBlocking,
  importAsset,
  SHARED_ARCHIVES,
} from "../assets.js";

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

/** @type {Map<string, ArrayBuffer | undefined>} */ const spares = new Map();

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
  const { importFromMemory, startPython, unpack } = await importAsset("python.js", "runs Python");
  const python = await startPython({ wasm, archives, spare });
  announce({ text: "Loading NumPy…", progress: 0.8, downloaded: true });
  importFromMemory(python);

  const collector = python.pyimport("gc");
  /** What an import makes is there to stay, so collecting is wasted. @param {string} name */
  const load = (name) => {
    collector.disable();
    try {
      return python.pyimport(name);
    } finally {
      collector.enable();
    }
  };
  const figures = load("boundarylab.runtime.figures");
  collector.freeze();

  async function loadPanel() {
    const bytes = panel ?? fetchAsset("panel.bin");
    panel = null;
    await unpack(python, bytes);
    for (const name of PANEL_STEPS) {
      await new Promise((resume) => setTimeout(resume));
      load(name);
    }
  }
  return { python, figures, loadPanel: once(loadPanel) };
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
  let [received, announced] = [0, 0];
  return DOWNLOADS.map((name) =>
    fetchAsset(name, (bytes) => {
      received += bytes;
      if (received - announced < total / 50) return;
      announced = received;
      announce({ text: "Downloading Python…", progress: (0.55 * received) / total });
    }),
  );
}

/** An import cannot wait for a promise, so this blocks. @param {string} archive */
function spare(archive) {
  if (!spares.get(archive)) spares.set(archive, fetchAssetBlocking(archive));
  return spares.get(archive);
}
