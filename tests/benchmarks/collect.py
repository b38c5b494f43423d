"""Collect with a class of 500, beside only reading and parsing the same files."""

import json
import tempfile
from pathlib import Path

from benchmarks.measures import figure_row, ratio_row
from support.browsers import watched_page
from support.cells import run as run_cell
from support.cells import text_of
from support.storage import sample

STUDENTS, ROUNDS = 500, 3
CELLS = ("baseline", "standardise", "precision-and-recall", "decide")
PLOT = """from boundarylab import SVC, make_dataset, plot
data = make_dataset("moons", 100)
plot(SVC(kernel="rbf", C=10).fit(data.X, data.y), data.X, data.y)"""
# Each ends once the browser has painted what it waited for.
TIMERS = """() => {
    const until = async (selector, start) => {
        while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
        await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
        return (performance.now() - start) / 1000;
    };
    const pick = (event) => {
        window.files = [...event.target.files];
        window.table = until("#class tbody tr", performance.now());
    };
    addEventListener("change", pick, { capture: true, once: true });
    window.column = () => {
        const start = performance.now();
        document.querySelector("#class button[title^=baseline]").click();
        return until("#reader .drawn svg", start);
    };
    window.floor = async () => {
        const start = performance.now();
        await Promise.all(files.map(async (file) => JSON.parse(await file.text())));
        return (performance.now() - start) / 1000;
    };
}"""


def write_class(folder):
    work = sample("work-v2.json")
    code, output = (
        next(each for each in work["records"] if each["kind"] == kind)
        for kind in ("code", "output")
    )
    output["value"]["parts"] = [{"kind": "plot", "text": text_of(run_cell(PLOT), "plot")}]
    others = [each for each in work["records"] if each["kind"] not in ("code", "output")]
    cells = [each | {"id": f"cell-{name}"} for name in CELLS for each in (code, output)]
    for number in range(STUDENTS):
        own = work | {"student": f"Student {number}", "records": others + cells}
        (folder / f"{number}.json").write_text(json.dumps(own), encoding="utf-8")
    return sum(path.stat().st_size for path in folder.iterdir())


def run(browser, host):
    rounds = []
    with tempfile.TemporaryDirectory() as folder:
        size = write_class(Path(folder))
        for _ in range(ROUNDS):
            with watched_page(browser, [host.origin]) as page:
                page.goto(f"{host.url}teach.html#collect")
                page.evaluate(TIMERS)
                page.set_input_files("#pick-folder", folder)
                page.wait_for_function("'table' in window")
                rounds.append([page.evaluate(step) for step in ("table", "column()", "floor()")])
                assert page.locator("#class tbody tr").count() == STUDENTS
    table, column, floor = zip(*rounds, strict=True)
    files = f"{STUDENTS} files with {len(CELLS)} plots each, {size / 1e6:.0f} MB"
    return [
        figure_row(f"{files}, to the table", table, " s"),
        ratio_row("The same, over only reading and parsing them", table, floor, 5),
        figure_row("Every answer to one exercise, to the first plot", column, " s"),
    ]
