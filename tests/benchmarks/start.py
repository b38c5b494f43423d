"""From opening a page to a picture, an answer and a live figure, beside the last release."""

import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.measures import figure_row, ratio_row, target_row
from boundarylab.toolchain.tools import files_in
from support import engines
from support.browsers import watched_page
from support.hosting import gzipped, hosted
from support.releases import last_release_site

REST_SECONDS = 1  # for the last page's process to end, or for a reader to follow a link
SLOW_LINK = 20e6 / 8
FIVE = ("soft-margin", "line", "softmax", "margin", "kernel")
PLAYGROUND, LESSON = "playground.html", "lessons/boundaries.html"
STOPWATCH = Path(__file__).with_name("visits.js").read_text()
EARLY_INPUT = "window.answered = whenAnswered('C')"
FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0].startTime / 1000"
ENGINES = {"Firefox": engines.firefox, "WebKit": partial(engines.webkit, optimiser=True)}


def run(browser, host):
    with hosted(last_release_site(), compress=True) as release:
        for site in (host, release):
            for content in files_in(site.folder).values():
                gzipped(content)  # now, not while the clock runs
        yield from first_visits(browser, host, release)
        yield from early_answers(browser, host)
        yield from lessons_and_cells(browser, host)
        yield from course_pages(browser, host)
        for name in ENGINES:
            yield from other_engine(name, host, release)


def first_visits(browser, host, release, rounds=7):
    seen = defaultdict(list)
    for _ in range(rounds):
        host.served.clear()
        with _profile(browser, host) as page:
            seen["live"].append(_visit(page, host.url + PLAYGROUND))
            seen["picture"].append(page.evaluate(FIRST_PAINT))
            seen["megabytes"].append(sum(size for _, size in host.served) / 1e6)
            seen["reload"].append(_visit(page))
        seen["release"].append(_first_visit(browser, release, PLAYGROUND))
    return [
        figure_row("Playground: opened → first picture", seen["picture"], " s"),
        figure_row("Opened → live", seen["live"], " s"),
        figure_row("The release: opened → live", seen["release"], " s"),
        ratio_row("Live / the release live", seen["live"], seen["release"], 1),
        target_row("Download until live, gzipped, MB", seen["megabytes"], 8.3),
        ratio_row("A reload / the first visit", seen["reload"], seen["live"], 0.3),
    ]


def early_answers(browser, host, rounds=3):
    seen = defaultdict(list)
    for _ in range(rounds):
        seen["Opened → an input is answered"].append(_first_answer(browser, host))
        host.bytes_per_second = SLOW_LINK
        seen["At 20 Mbit/s: an input is answered"].append(_first_answer(browser, host))
        seen["At 20 Mbit/s: live"].append(_first_visit(browser, host, PLAYGROUND))
        host.bytes_per_second = None
    return [figure_row(name, times, " s") for name, times in seen.items()]


def lessons_and_cells(browser, host, rounds=3):
    seen = defaultdict(list)
    for _ in range(rounds):
        for path in (PLAYGROUND, LESSON):
            seen[path].append(_first_visit(browser, host, path))
        with _profile(browser, host) as page:
            seen["line"].append(_visit(page, host.url + "embed/line.html"))
            seen["later cell"].append(_first_run(page, host))
        with _profile(browser, host) as page:
            seen["cell"].append(_first_run(page, host))
    return [
        ratio_row("A lesson's first figure / that figure alone", seen[LESSON], seen["line"], 1.2),
        figure_row("A cell's first Run, with a fit and a plot", seen["cell"], " s"),
        ratio_row("That Run / playground live", seen["cell"], seen[PLAYGROUND], 0.6),
        ratio_row("The same after a figure has loaded", seen["later cell"], seen[PLAYGROUND], 0.6),
    ]


def course_pages(browser, host, rounds=5):
    """The frames are in a course on another site. To a browser, "localhost" is one."""

    def elements(names):
        tags = "".join(f'<boundary-lab widget="{name}"></boundary-lab>' for name in names)
        return host.page(f'<script src="embed.js"></script>{tags}')

    def frames(names):
        frame = '<iframe src="{}embed/{}.html" width="900" height="750"></iframe>'
        tags = "".join(frame.format(host.url, name) for name in names)
        return host.page(tags, f"{'-'.join(names)}.html").replace("127.0.0.1", "localhost")

    seen = defaultdict(list)
    for _ in range(rounds):
        for kind in (elements, frames):
            for count in (1, 5):
                with _profile(browser, host, height=4500) as page:
                    seen[kind, count].append(_visit(page, kind(FIVE[:count]), count))
                    if (kind, count) == (frames, 1):
                        seen["next"].append(_visit(page, frames(FIVE[-1:])))
    return [
        ratio_row(
            "The next course page with a frame / the first", seen["next"], seen[frames, 1], 0.3
        ),
        ratio_row("Five frames / one", seen[frames, 5], seen[frames, 1], 1.3),
        ratio_row("Five elements / one", seen[elements, 5], seen[elements, 1], 1.5),
    ]


def other_engine(name, host, release, rounds=3):
    """One browser makes every visit. A new port is a new origin, for which it has kept nothing."""

    def seconds(site):
        with hosted(site.folder, compress=True) as fresh:
            fresh.missing.add("service-worker")
            head = f"<head><meta charset=utf-8><script>{STOPWATCH}</script>".encode()
            fresh.pages[PLAYGROUND] = site.content(PLAYGROUND).replace(b"<head>", head, 1)
            engine.open("about:blank")
            time.sleep(REST_SECONDS)
            engine.open(fresh.url + PLAYGROUND)
            live = "whenLive(document.querySelector('boundary-lab'))"
            return engine.evaluate(f"{live}.then((at) => (at - performance.timeOrigin) / 1000)")

    with tempfile.TemporaryDirectory() as folder, ENGINES[name](Path(folder)) as engine:
        ours, released = zip(
            *((seconds(host), seconds(release)) for _ in range(rounds)), strict=True
        )
    return [
        figure_row(f"{name}: opened → live", ours, " s"),
        ratio_row(f"{name}: live / the release live", ours, released, 1),
    ]


@contextmanager
def _profile(browser, host, height=900):
    with watched_page(browser, [host.origin], viewport={"width": 1280, "height": height}) as page:
        page.add_init_script(STOPWATCH)
        yield page


def _visit(page, address=None, count=1):
    """Seconds until the first `count` figures are live. With no address, the page is reloaded."""
    time.sleep(REST_SECONDS)
    if address:
        page.goto(address)
    else:
        page.reload()
    figures = [element for frame in page.frames for element in frame.locator("boundary-lab").all()]
    figures[0].evaluate("element => element.scrollIntoView()")
    return _since_opening(page, max(one.evaluate("whenLive") for one in figures[:count]))


def _first_visit(browser, host, path):
    with _profile(browser, host) as page:
        return _visit(page, host.url + path)


def _first_answer(browser, host):
    with _profile(browser, host) as page:
        page.add_init_script(EARLY_INPUT)
        _visit(page, host.url + PLAYGROUND)
        return _since_opening(page, page.evaluate("answered"))


def _since_opening(page, milliseconds):
    return (milliseconds - page.evaluate("performance.timeOrigin")) / 1000


def _first_run(page, host):
    time.sleep(REST_SECONDS)
    page.goto(host.url + "embed/cell.html")
    return page.get_by_role("button", name="Run").evaluate(
        """(run) => new Promise((resolve) => {
            const [cell, start] = [document.querySelector("boundary-cell"), performance.now()];
            new MutationObserver(() => {
                const seconds = (performance.now() - start) / 1000;
                if (cell.getAttribute("status") === "idle") resolve(seconds);
            }).observe(cell, { attributes: true });
            run.click();
        })"""
    )
