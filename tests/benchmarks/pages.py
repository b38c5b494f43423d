"""From a click on a link to the next page's live figure, and what many such pages leave behind."""

import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from types import SimpleNamespace

from benchmarks.measures import figure_row, ratio_row
from benchmarks.start import ENGINES, REST_SECONDS, STOPWATCH
from support.browsers import watched_page
from support.figures import census
from support.hosting import hosted
from support.lessons import LESSONS

# Each links to the next, and the last to the first.
ROUND_TRIP = {
    "index.html": "the front page",
    "lessons/boundaries.html": "the first lesson",
    "lessons/margins.html": "the longest lesson",
    "playground.html": "the playground",
}
READING_SECONDS = 3
FIRST_FIGURE = "document.querySelector('boundary-lab')"
OPENED = f"whenLive({FIRST_FIGURE}).then((at) => (at - performance.timeOrigin) / 1000)"
FOLLOW = f"""(async (path) => {{
    const [before, start] = [document.body, performance.timeOrigin + performance.now()];
    document.querySelector(`a[href$="/${{path}}"]`).click();
    while (document.body === before) await new Promise((resume) => setTimeout(resume, 50));
    return (await whenLive({FIRST_FIGURE}) - start) / 1000;
}})"""


def run(browser, host):
    with watched_page(browser, []) as page:
        yield from next_pages(
            "Chromium", SimpleNamespace(open=page.goto, evaluate=page.evaluate), host
        )
    for name, start in ENGINES.items():
        with tempfile.TemporaryDirectory() as folder, start(Path(folder)) as engine:
            yield from next_pages(name, engine, host)
    yield from memory(browser, host)


def next_pages(name, engine, host, rounds=3):
    """Neither the first page nor the next has been fetched before."""
    first, following = defaultdict(list), defaultdict(list)
    paths = list(ROUND_TRIP)
    for path, then in list(zip(paths, [*paths[1:], paths[0]], strict=True)) * rounds:
        with _new_origin(host, path) as address:
            engine.open("about:blank")
            time.sleep(REST_SECONDS)
            engine.open(address)
            first[path].append(engine.evaluate(OPENED))
            time.sleep(READING_SECONDS)
            following[then].append(engine.evaluate(f"{FOLLOW}('{then}')"))
    for path, words in ROUND_TRIP.items():
        yield figure_row(f"{name}: {words}, by a link", following[path], " s")
        yield ratio_row("That / as a first visit", following[path], first[path], 0.2)


@contextmanager
def _new_origin(host, path):
    with hosted(host.folder, compress=True) as fresh:
        fresh.missing.add("service-worker")
        head = f"<head><meta charset=utf-8><script>{STOPWATCH}</script>".encode()
        fresh.pages[path] = host.content(path).replace(b"<head>", head, 1)
        yield fresh.url + path


def memory(browser, host, rounds=2):
    """The course has nine lessons, so both counts end on the same pages."""
    seen = defaultdict(list)
    for _ in range(rounds):
        with watched_page(browser, [host.origin]) as page:
            page.add_init_script(STOPWATCH)
            page.goto(f"{host.url}lessons/{LESSONS[0]}.html")
            page.evaluate(OPENED)
            tools = page.context.new_cdp_session(page)
            for changes, name in enumerate(islice(cycle(LESSONS), 1, 31), 1):
                page.evaluate(FOLLOW, f"lessons/{name}.html")
                if changes not in (3, 30):
                    continue
                time.sleep(READING_SECONDS)
                tools.send("HeapProfiler.collectGarbage")
                heap, held = tools.send("Runtime.getHeapUsage"), census(page)
                own = heap["usedSize"] + heap["embedderHeapUsedSize"] + heap["backingStorageSize"]
                seen["The page's memory", changes].append(own)
                seen["Python's memory", changes].append(held["heap"])
                seen["Python's objects", changes].append(held["objects"])
    for name in dict.fromkeys(name for name, _ in seen):
        yield ratio_row(f"{name}: after 30 pages / after 3", seen[name, 30], seen[name, 3], 1.2)
