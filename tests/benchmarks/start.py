"""From opening a page to a picture, to a live figure and to a cell's first answer."""

import time
from collections import defaultdict

from benchmarks.measures import figure_row, ratio_row, target_row
from benchmarks.plain_bundle import plain_site
from boundarylab.site.tools import files_in
from support.browsers import watched_page
from support.figures import Figure
from support.hosting import gzipped, hosted

ROUNDS = 7
REST_SECONDS = 1  # for the last page's process to end, which would otherwise slow the next
SLOW_LINK = 20e6 / 8
FIVE = ("soft-margin", "line", "softmax", "margin", "kernel")
# Notes when each figure goes live, on a clock that frames share.
STOPWATCH = """
new MutationObserver((changes) => {
  for (const { target } of changes) {
    const now = performance.timeOrigin + performance.now();
    if (target.getAttribute("status") === "live") target.liveAt ??= now;
  }
}).observe(document, { attributeFilter: ["status"], subtree: true });
"""
FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0].startTime / 1000"
LIVE_AT = """(element) => new Promise((resolve) => {
  const look = () => (element.liveAt ? resolve(element.liveAt) : setTimeout(look, 200));
  look();
})"""


def run(browser, host):
    with hosted(compress=True) as plain:
        plain.pages = plain_site()
        for content in [*plain.pages.values(), *files_in(host.folder).values()]:
            gzipped(content)  # now, not while the clock runs
        seen = defaultdict(list)
        for _ in range(ROUNDS):
            for name, value in _round(browser, host, plain):
                seen[name].append(value)
    return [
        figure_row("Playground: opened → first picture", seen["picture"], " s"),
        figure_row("Playground: opened → live", seen["live"], " s"),
        figure_row("Plain bundle: opened → live", seen["plain"], " s"),
        ratio_row("First picture / plain bundle live", seen["picture"], seen["plain"], 0.05),
        ratio_row("Live / plain bundle live", seen["live"], seen["plain"], 0.35),
        target_row("Download until live, gzipped, MB", seen["megabytes"], 11),
        figure_row("At 20 Mbit/s: first picture", seen["slow picture"], " s"),
        figure_row("At 20 Mbit/s: live", seen["slow live"], " s"),
        figure_row("At 20 Mbit/s: plain bundle live", seen["slow plain"], " s"),
        ratio_row("A lesson's first figure / that figure alone", seen["lesson"], seen["line"], 1.2),
        ratio_row("Five elements / one", seen["five elements"], seen["one elements"], 1.5),
        ratio_row("Five frames / one", seen["five frames"], seen["one frames"], 1.5),
        figure_row("A cell's first Run, with a fit and a plot", seen["cell"], " s"),
        ratio_row("That Run / playground live", seen["cell"], seen["live"], 0.6),
        ratio_row("The same after a figure has loaded", seen["later cell"], seen["live"], 0.6),
    ]


def _round(browser, host, plain):
    for prefix, rate in (("", None), ("slow ", SLOW_LINK)):
        host.bytes_per_second = plain.bytes_per_second = rate
        host.served.clear()
        live, picture = _open(browser, host, host.url + "playground.html")
        yield f"{prefix}megabytes", sum(size for _, size in host.served) / 1e6
        yield f"{prefix}live", live
        yield f"{prefix}picture", picture
        yield f"{prefix}plain", _open(browser, plain, plain.url + "playground.html")[0]
    host.bytes_per_second = None
    yield "lesson", _open(browser, host, host.url + "lessons/boundaries.html")[0]
    yield "line", _open(browser, host, host.url + "embed/line.html")[0]
    for count, names in (("one", FIVE[:1]), ("five", FIVE)):
        elements = "".join(f'<boundary-lab widget="{name}"></boundary-lab>' for name in names)
        frames = "".join(
            f'<iframe src="embed/{name}.html" width="900" height="750"></iframe>' for name in names
        )
        for kind, html in (
            ("elements", f'<script src="embed.js"></script>{elements}'),
            ("frames", frames),
        ):
            yield f"{count} {kind}", _open(browser, host, host.page(html), len(names), 4500)[0]
    yield "cell", _first_run(browser, host)
    yield "later cell", _first_run(browser, host, after="embed/line.html")


def _open(browser, host, address, count=1, height=900):
    """Seconds until the first `count` figures are live, and until the first paint."""
    time.sleep(REST_SECONDS)
    with watched_page(browser, [host.origin], viewport={"width": 1280, "height": height}) as page:
        page.add_init_script(STOPWATCH)
        page.goto(address)
        figures = [
            element for frame in page.frames for element in frame.locator("boundary-lab").all()
        ]
        figures[0].evaluate("element => element.scrollIntoView()")
        last = max(element.evaluate(LIVE_AT) for element in figures[:count])
        opened = page.evaluate("performance.timeOrigin")
        painted = page.evaluate(FIRST_PAINT) if len(page.frames) == 1 else None
        return (last - opened) / 1000, painted


def _first_run(browser, host, after=None):
    """With an empty cache, or with what the figure on the page `after` has downloaded."""
    with watched_page(browser, [host.origin]) as page:
        if after:
            page.goto(host.url + after)
            Figure(page.locator("boundary-lab")).wait()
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
