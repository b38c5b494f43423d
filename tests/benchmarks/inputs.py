"""From an input to its paint, beside the floor; and memory over many inputs."""

from collections import defaultdict
from pathlib import Path
from statistics import median, mode

import numpy as np

from benchmarks.floor import floor_page
from benchmarks.measures import figure_row, ratio_row
from boundarylab.widgets.catalog import NAMES
from support.browsers import watched_page
from support.figures import Figure, bare_page, census, mount
from support.playground import wide_csv

# The stopwatch's rests put 17 inputs at each millisecond of a frame.
ROUNDS, INPUTS, DROPS = 3, 17, 5
NO_IMAGE = (2, 2)  # A figure that sends none goes against a floor of four pixels.
STOPWATCH = Path(__file__).with_name("stopwatch.js").read_text()
TIME_DRAG = "(plot, rest) => timeDrag(plot, ...rest)"
TIME_HANDLE = "(plot, rest) => timeHandle(plot, ...rest)"
TIME_DROPS = "(plot, rest) => timeDrops(plot, ...rest)"
TIME_FLOOR = """([image, count]) => {
    worker.postMessage({ image });
    return timeInputs((swing) => (slider.value = 0.1 + swing / 2), count);
}"""
# These open before their first step, where there is next to nothing to work out.
IN_MOTION = {"descent": {"steps": 10}, "solver": {"steps": 500}}
MODELS = {
    "RBF SVM": {"model": "svm", "kernel": "rbf", "dataset": "moons"},
    "neighbours": {"model": "knn", "dataset": "moons"},
    "tree": {"model": "tree", "dataset": "moons"},
    "softmax regression": {"model": "logistic", "dataset": "clusters"},
}


class Timings:
    """Each round's median for each measure, and for the floor whose image has the same size."""

    def __init__(self, floor):
        self._floor = floor
        self.ms, self._images = defaultdict(list), defaultdict(list)
        self._floor_ms = defaultdict(dict)  # by image and round

    def add(self, measure, timings):
        # The usual size: an image that has not changed is not sent, and a pause brings a fine one.
        image = mode([tuple(each["image"]) for each in timings if each["image"]] or [NO_IMAGE])
        if (turn := len(self.ms[measure])) not in self._floor_ms[image]:
            self._floor_ms[image][turn] = _median(self._floor.evaluate(TIME_FLOOR, [image, INPUTS]))
        self.ms[measure].append(_median(timings))
        self._images[measure].append(image)

    def floor_rows(self):
        return [
            figure_row(f"Floor, {_size(image)}: input → painted", ms.values(), " ms")
            for image, ms in sorted(self._floor_ms.items())
        ]

    def against_floor(self, measure, most):
        images = self._images[measure]
        floors = [self._floor_ms[image][turn] for turn, image in enumerate(images)]
        return ratio_row(
            f"{measure} / floor, {_size(mode(images))}", self.ms[measure], floors, most
        )


def run(browser, host):
    with floor_page(browser, STOPWATCH) as floor, watched_page(browser, [host.origin]) as page:
        page.add_init_script(STOPWATCH)
        bare_page(page, host)
        seen = Timings(floor)
        figures = [*NAMES, *page.request.get(f"{host.url}embed/figures.json").json()]
        for _ in range(ROUNDS):
            for name in figures:
                seen.add(f"`{name}`", first_input(mount(page, name, **IN_MOTION.get(name, {}))))
            for name, settings in MODELS.items():
                figure = mount(page, "playground", n=200, **settings)
                seen.add(f"Draft, {name}", drag(figure, INPUTS))
                figure.get()
                drops = figure.plot().evaluate(TIME_DROPS, [_middle_point(figure), DROPS])
                seen.add(f"Settled, {name}", drops)
                figure = mount(page, "playground", n=2000, **settings)
                seen.add((name, 2000), drag(figure, INPUTS))
    return [
        *seen.floor_rows(),
        *(seen.against_floor(f"`{name}`", 1.4) for name in figures),
        *(seen.against_floor(f"Draft, {name}", 2) for name in MODELS),
        *(seen.against_floor(f"Settled, {name}", 2) for name in MODELS),
        *(
            ratio_row(
                f"Draft, {name}: 2,000 points / 200",
                seen.ms[name, 2000],
                seen.ms[f"Draft, {name}"],
                4,
            )
            for name in MODELS
        ),
    ]


def run_threshold(browser, host):
    """Until the boundary, the histogram and both curves have all been painted."""
    tables = {
        "Threshold, 10,000 rows of 2 inputs": {"table": wide_csv(10_000, 2)},
        "Threshold, 10,000 rows of 30 inputs": {
            "table": wide_csv(10_000, 30),
            "inputs": [f"f{i}" for i in range(30)],
        },
    }
    with floor_page(browser, STOPWATCH) as floor, watched_page(browser, [host.origin]) as page:
        page.add_init_script(STOPWATCH)
        bare_page(page, host)
        seen = Timings(floor)
        for _ in range(ROUNDS):
            for name, settings in tables.items():
                figure = mount(page, "playground", threshold=0.3, **settings)
                box = figure.plot(1).bounding_box()
                start = (box["x"] + 0.31 * box["width"], box["y"] + box["height"] / 2)
                seen.add(name, figure.plot(1).evaluate(TIME_DRAG, [start, INPUTS, 40, 4]))
    return [*seen.floor_rows(), *(seen.against_floor(name, 1.5) for name in tables)]


def run_memory(browser, host):
    seen = defaultdict(list)
    for _ in range(3):
        with watched_page(browser, [host.origin]) as page:
            page.add_init_script(STOPWATCH)
            bare_page(page, host)
            figure = mount(page, "playground", n=200, **MODELS["RBF SVM"])
            tools = page.context.new_cdp_session(page)
            for total, more in ((100, 100), (2000, 1900)):
                seen["Time for an input", total].append(_median(drag(figure, more, 0)[-60:]))
                figure.get()
                tools.send("HeapProfiler.collectGarbage")
                heap, held = tools.send("Runtime.getHeapUsage"), census(page)
                seen["Page's memory", total].append(heap["usedSize"] + heap["backingStorageSize"])
                seen["Worker's memory", total].append(held["heap"])
                seen["Python's objects", total].append(held["objects"])
    return [
        ratio_row(f"{name}: after 2,000 inputs / after 100", seen[name, 2000], seen[name, 100], 1.1)
        for name in dict.fromkeys(name for name, _ in seen)
    ]


def _median(timings):
    return median(timing["ms"] for timing in timings)


def _size(image):
    return "no image" if image == NO_IMAGE else "{} × {}".format(*image)


def first_input(figure: Figure):
    """Of its first slider that changes a plot, or else of a point, or else of its first control."""
    for slider in figure.element.locator("[type=range]:visible").all():
        if len(timings := slider.evaluate("timeSlider", INPUTS)) > INPUTS / 2:
            return timings
    ring = figure.element.locator(".ring")
    for plot in figure.element.locator("[data-plot][tabindex]:visible").all():
        plot.press("n")
        plot.press("p")  # The keyboard's ring is now on the first point.
        if ring.is_visible():
            box = ring.bounding_box()
            start = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            return plot.evaluate(TIME_HANDLE, [start, INPUTS])
    return figure.control("controls").evaluate("timePresses", INPUTS)


def drag(figure: Figure, count, rest_ms=40):
    return figure.plot().evaluate(TIME_DRAG, [_middle_point(figure), count, rest_ms])


def _middle_point(figure: Figure):
    """On the screen. Dragged, it crosses the border and so changes the fit."""
    scene = figure.scene()
    fractions = scene.handles[0].xy
    middle = scene.box.from_unit(fractions[np.hypot(*(fractions - 0.5).T).argmin()])[0]
    return figure.on_screen(middle)[0]
