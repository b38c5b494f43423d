"""A drag under a learner's own model in a cell, beside the playground's; and memory over many."""

from collections import defaultdict
from statistics import median

import numpy as np

from benchmarks.inputs import INPUTS, MODELS, ROUNDS, STOPWATCH, TIME_DRAG, drag
from benchmarks.measures import figure_row, ratio_row
from boundarylab import make_dataset, plot_points
from support.browsers import watched_page
from support.cells import SCRIPT, CellOnPage
from support.figures import mount

CENTROIDS = """import numpy as np
from boundarylab import explore, make_dataset

class NearestCentroid:
    def fit(self, X, y):
        self.classes = np.unique(y)
        self.means = np.array([X[y == k].mean(axis=0) for k in self.classes])
        return self

    def predict(self, X):
        return {}

data = make_dataset("clusters", 200)
explore(NearestCentroid(), data.X, data.y)
"""
PREDICTS = {
    "arrays": "self.classes[np.linalg.norm(X[:, None] - self.means, axis=2).argmin(axis=1)]",
    "a loop": "[self.classes[np.linalg.norm(x - self.means, axis=1).argmin()] for x in X]",
}
CENSUS = """import gc, pyodide_js
gc.collect()
print(pyodide_js._module.HEAPU8.length, len(gc.get_objects()))"""
PAGE = f"{SCRIPT}<main></main>" + "<boundary-cell>pass</boundary-cell>" * 3


def run(browser, host):
    ms, held = defaultdict(list), defaultdict(list)
    with watched_page(browser, [host.origin]) as page:
        page.add_init_script(STOPWATCH)
        page.goto(host.page(PAGE, "live.html"))
        *cells, counter = (CellOnPage(page.locator("boundary-cell").nth(n)) for n in range(3))
        drags = {name: _dragger(cell, name) for name, cell in zip(PREDICTS, cells, strict=True)}
        for _ in range(ROUNDS):
            playground = mount(page, "playground", n=200, **MODELS["softmax regression"])
            ms["ours"].append(_median(drag(playground, INPUTS)))
            playground.get()
            for name, dragger in drags.items():
                ms[name].append(_median(dragger(INPUTS, 40)))

        tools = page.context.new_cdp_session(page)
        for count in (100, 2000):
            drags["arrays"](count, 0)
            memory, objects = map(int, counter.run(CENSUS).split())
            tools.send("HeapProfiler.collectGarbage")
            heap = tools.send("Runtime.getHeapUsage")
            held["Page's memory"].append(heap["usedSize"] + heap["backingStorageSize"])
            held["Sandbox's memory"].append(memory)
            held["Python's objects"].append(objects)
    return [
        figure_row("Playground, softmax regression: input → frame", ms["ours"], " ms"),
        *(ratio_row(f"`predict` in {n} / playground", ms[n], ms["ours"], 1.5) for n in PREDICTS),
        *(
            ratio_row(f"{name}: after 2,000 more inputs / before", [after], [before], 1.1)
            for name, (before, after) in held.items()
        ),
    ]


def _dragger(cell, name):
    """Of the point nearest to the middle, as in the playground."""
    cell.run(CENTROIDS.format(PREDICTS[name]))
    plot = cell.log.locator("[data-plot]")
    plot.evaluate("watchSvg")
    data = make_dataset("clusters", 200)
    places = plot_points(data.X, data.y).scene.marks[0].xy
    u, v = places[np.hypot(*(places - 0.5).T).argmin()].tolist()

    def dragger(count, rest_ms):
        plot.scroll_into_view_if_needed()
        box = plot.bounding_box()
        start = box["x"] + u * box["width"], box["y"] + (1 - v) * box["height"]
        timings = plot.evaluate(TIME_DRAG, [start, count, rest_ms])
        cell.log.get_by_role("button", name="Reset").click()
        cell.page.wait_for_timeout(1500)  # for the fine picture, which must not slow the next drag
        return timings

    return dragger


def _median(timings):
    return median(timing["framed"] for timing in timings)
