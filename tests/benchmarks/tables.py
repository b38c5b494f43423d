"""The playground on large tables, in the browser: time until drawn, and Python's memory."""

from collections import defaultdict
from statistics import median

from boundarylab.core.solvers.kernel_rows import CACHE_VALUES
from support.browsers import watched_page
from support.figures import Figure
from support.playground import blobs_csv

ROUNDS = 3
SIZES = (1_000, 10_000, 100_000)
# For each job: its settings, the most rows, and how much longer ten times the rows may take.
JOBS = {
    "linear SVM": ({"model": "svm", "kernel": "linear"}, 100_000, 15),
    "RBF SVM": ({"model": "svm", "kernel": "rbf"}, 10_000, 100),  # rows × support vectors
    "nearest neighbours": ({"model": "knn"}, 10_000, 15),
    "tree": ({"model": "tree"}, 10_000, 15),
    "network": ({"model": "mlp"}, 10_000, 15),
}
OPEN, MEMORY = "open, and logistic regression", "growth of Python's memory"
# 1 kB a row, plus the kernel SVM's fixed cache where it runs. All of its matrix would be 800 MB.
MOST_MEGABYTES = {10_000: 10 + CACHE_VALUES * 8 // 10**6, 100_000: 100}

TIMED_SET = """async (element, settings) => {
    const start = performance.now();
    await element.set(settings);
    const milliseconds = performance.now() - start;
    return [milliseconds, (await element.get()).results.train_confusion];
}"""
# The worker answers a census to its page. This listens in. Wasm memory never shrinks.
PEAK_HEAP = """() => new Promise((resolve) => {
    const post = postMessage;
    self.postMessage = ({result}) => { self.postMessage = post; resolve(result.heap); };
    onmessage({data: {method: "census"}});
})"""

Row = tuple[str, str, str, bool]


def run(browser, host, rounds=ROUNDS) -> list[Row]:
    found = defaultdict(lambda: defaultdict(list))
    for seed in range(rounds):
        for size in SIZES:
            for job, value in _measure(browser, host, size, seed).items():
                found[job][size].append(value)

    rows = []
    for size, values in found.pop(MEMORY).items():
        most = MOST_MEGABYTES.get(size)
        target, met = (f"≤ {most}", median(values) <= most) if most else ("", True)
        rows.append((f"{size:,} rows: {MEMORY}, MB", _spread(values), target, met))
    for job, times in found.items():
        rows += [(f"{size:,} rows: {job}, ms", _spread(ms), "", True) for size, ms in times.items()]
        small, large = list(times)[-2:]
        ratios = [a / b for a, b in zip(times[large], times[small], strict=True)]
        most = JOBS[job][2] if job in JOBS else 15
        name = f"{job}: {large:,} rows / {small:,} rows"
        rows.append((name, _spread(ratios), f"≤ {most}", median(ratios) <= most))
    return rows


def _measure(browser, host, size, seed):
    """In a Python of its own, so that its memory is that of this table alone."""
    jobs = {OPEN: {"table": blobs_csv(size, seed).decode()}}
    jobs |= {job: settings for job, (settings, most, _) in JOBS.items() if size <= most}
    with watched_page(browser, [host.origin]) as page:
        page.goto(host.url + "playground.html")
        figure = Figure(page.locator("boundary-lab")).wait()
        figure.get()
        before, found = page.workers[0].evaluate(PEAK_HEAP), {}
        for job, settings in jobs.items():
            found[job], confusion = figure.element.evaluate(TIMED_SET, settings)
            assert sum(map(sum, confusion)) == size
        return found | {MEMORY: (page.workers[0].evaluate(PEAK_HEAP) - before) / 1e6}


def _spread(values):
    return f"{median(values):,.1f} ({min(values):,.1f}–{max(values):,.1f})"
