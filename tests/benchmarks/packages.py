"""A first Run of scikit-learn and Matplotlib, beside stock Pyodide with the same wheels."""

import hashlib
import json
import tempfile
import time
from pathlib import Path

from benchmarks.measures import figure_row, ratio_row
from boundarylab.toolchain import downloads, packages
from boundarylab.toolchain.tools import files_in
from support.browsers import watched_page
from support.cells import visit
from support.hosting import gzipped, hosted

ROUNDS = 5
CODE = """import matplotlib.pyplot as plt
from sklearn.datasets import load_iris
from sklearn.svm import SVC

X, y = load_iris(return_X_y=True)
model = SVC().fit(X, y)
plt.scatter(X[:, 0], X[:, 1], c=model.predict(X))
"""
SAVE = 'plt.savefig("/plot.png")'
# At its quickest: in a worker, with the wheels fetched while Python boots.
WORKER = f"""import {{ loadPyodide }} from "./pyodide.mjs";
const python = await loadPyodide({{
  packages: ["scikit-learn", "matplotlib"],
  env: {{ MPLBACKEND: "agg" }},
}});
python.runPython({json.dumps(CODE + SAVE)});
postMessage(new Blob([python.FS.readFile("/plot.png")]));"""
PAGE = """<button>Run</button><script>
document.querySelector("button").onclick = () => {
  new Worker("worker.js", { type: "module" }).onmessage = ({ data }) =>
    document.body.append(Object.assign(new Image(), { src: URL.createObjectURL(data) }));
};
</script>"""
PATIENCE_MS = 300_000


def stock_files():
    """Pyodide as it is published, with a lock file that names our wheels."""
    with tempfile.TemporaryDirectory() as scratch:
        for pin in downloads.pins_in(downloads.WHEEL_PINS):
            if pin.startswith(("numpy", "contourpy", "packaging")):
                downloads.pip_download(pin, Path(scratch))
        wheels = files_in(Path(scratch)) | files_in(packages.wheels())
    files = files_in(downloads.node_modules() / "pyodide")
    lock = json.loads(files["pyodide-lock.json"])
    for name, content in wheels.items():
        entry = lock["packages"].get(name.partition("-")[0].replace("_", "-"), {})
        entry.update(file_name=name, sha256=hashlib.sha256(content).hexdigest())
    written = {"pyodide-lock.json": json.dumps(lock), "worker.js": WORKER}
    return files | wheels | {name: text.encode() for name, text in written.items()}


def first_run(browser, host, address):
    """Seconds from the press to the picture, and all the megabytes that the visit took."""
    host.served.clear()
    with watched_page(browser, [host.origin]) as page:
        if address.endswith("cell.html"):
            visit(page, address).write(CODE + "plt.show()")
        else:
            page.goto(address)
        start = time.perf_counter()
        page.get_by_role("button", name="Run", exact=True).click()
        page.locator("body > img, [role=log] img").first.wait_for(timeout=PATIENCE_MS)
        seconds = time.perf_counter() - start
        assert page.faults == []
    return seconds, sum(size for _, size in host.served) / 1e6


def run(browser, host):
    with hosted(compress=True) as stock:
        stock.pages = stock_files()
        stock.types = stock.types | {".wasm": "application/wasm"}  # which it insists on
        for content in (*stock.pages.values(), *files_in(host.folder).values()):
            gzipped(content)  # now, and not while the first round is timed
        sides = ((host, f"{host.url}embed/cell.html"), (stock, stock.page(PAGE)))
        rounds = [[first_run(browser, *side) for side in sides] for _ in range(ROUNDS)]
    (our_times, our_sizes), (stock_times, stock_sizes) = (
        zip(*side, strict=True) for side in zip(*rounds, strict=True)
    )
    return [
        figure_row("Run → picture, in a cell", our_times, " s"),
        figure_row("In stock Pyodide", stock_times, " s"),
        ratio_row("Cell / stock", our_times, stock_times, 0.5),
        figure_row("The cell's download", our_sizes, " MB"),
        ratio_row("That / stock's", our_sizes, stock_sizes, 1.25),
    ]
