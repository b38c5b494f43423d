// Runs floor_app.py behind Panel's own link between a worker and a page.

import { newLibrary, startPython } from "../../static/scripts/worker/python.js";

const bytes = async (name) => (await fetch(name)).arrayBuffer();
const python = await startPython({
  wasm: bytes("python.wasm"),
  archives: ["base.bin", "panel.bin", "boundarylab.bin"].map(bytes),
  library: newLibrary(),
});
python.runPython(await (await fetch("floor_app.py")).text());
const [docs, items] = (await python.runPythonAsync("await document()")).toJs();
const [link, apply, resize] = ["link", "apply", "resize"].map((name) => python.globals.get(name));
onmessage = ({ data }) => {
  if (data.patch) return apply(data.patch);
  if (data.image) return resize(...data.image);
  link((patch, buffers) => postMessage({ patch, buffers }));
  postMessage({ linked: true });
};
postMessage({ docs, items });
