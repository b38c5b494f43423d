// Starts Python under Node as the figures' worker does, opens the playground, and moves a slider.
// Prints the CPU time of each, in milliseconds. The arguments are Pyodide's folder, an empty zip,
// and the archives to unpack.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, posix } from "node:path";
import { inflateSync } from "node:zlib";

const LIBRARY = "/lib/python3.14/site-packages";
const [WARM_UP, INPUTS] = [20, 60];
const [nodeModules, stdLibURL, ...archives] = process.argv.slice(2);
const require = createRequire(import.meta.url);
const { unzipSync } = require(join(nodeModules, "fflate"));
const { loadPyodide } = require(join(nodeModules, "pyodide"));

/** This thread's alone, since others optimise the WebAssembly meanwhile. */
const cpuMs = () =>
  parseInt(readFileSync("/proc/thread-self/schedstat", "utf8")) / 1e6;

function unpack(fs) {
  for (const archive of archives) {
    for (const [name, content] of Object.entries(
      unzipSync(inflateSync(readFileSync(archive))),
    )) {
      fs.mkdirTree(posix.dirname(`${LIBRARY}/${name}`));
      fs.writeFile(`${LIBRARY}/${name}`, content, { canOwn: true });
    }
  }
}

// Node would print the line that failed, which is all of Pyodide's script.
process.on(
  "uncaughtException",
  (error) => (console.error(String(error)), process.exit(1)),
);

const began = cpuMs();
const env = { PYTHONPATH: LIBRARY, PYTHONHASHSEED: "0" };
const python = await loadPyodide({
  stdLibURL,
  env,
  fsInit: async (fs) => unpack(fs),
});
python.runPython(`
import gc, json, time
time.perf_counter = lambda: 0  # or a process that shares its core would cut its work into slices
gc.disable()
from boundarylab.runtime import documents, figures
gc.freeze()
gc.enable()

def open_figure(key, name):
    request = {"widget": name, "settings": {}, "hide": "", "fragment": "", "resume": {}}
    document = figures.open_figure(key, json.dumps(request)).get("document") or figures.link(key)
    return json.loads(document["json"])["roots"][0]["id"]

def slide(count):
    for index in range(count):
        inputs = [{"kind": "set", "settings": {"angle": index + 1}, "draft": True}]
        values = {"model": {"id": model}, "data": {"batch": index, "inputs": json.dumps(inputs)}}
        event = {"type": "event", "name": "data_event", "values": values}
        sent = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
        assert "ColumnDataChanged" in figures.exchange(1, json.dumps({"events": [sent]}))["json"]

open_figure(0, "playground")
`);
const start = cpuMs() - began;

python.runPython(`model = open_figure(1, "line"); slide(${WARM_UP})`);
const warm = cpuMs();
python.runPython(`slide(${INPUTS})`);
console.log(JSON.stringify({ start, input: (cpuMs() - warm) / INPUTS }));
