"""The playground on large tables, in the browser: time until drawn, and Python's memory."""

from collections import defaultdict

from benchmarks.measures import figure_row, ratio_row, target_row
from support.browsers import watched_page
from support.figures import Figure, census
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
# A tenth of the kernel matrix where the RBF SVM runs, and otherwise 1 kB a row.
MOST_MEGABYTES = {10_000: 80, 100_000: 100}

TIMED_SET = """async (element, settings) => {
    const start = performance.now();
    await element.set(settings);
    const milliseconds = performance.now() - start;
    return [milliseconds, (await element.get()).results.train_confusion];
}"""


def run(browser, host):
    found = defaultdict(lambda: defaultdict(list))
    for seed in range(ROUNDS):
        for size in SIZES:
            for job, value in _measure(browser, host, size, seed).items():
                found[job][size].append(value)

    rows = []
    for size, megabytes in found.pop(MEMORY).items():
        name, most = f"{size:,} rows: {MEMORY}, MB", MOST_MEGABYTES.get(size)
        rows.append(target_row(name, megabytes, most) if most else figure_row(name, megabytes))
    for job, times in found.items():
        rows += [figure_row(f"{size:,} rows: {job}", ms, " ms") for size, ms in times.items()]
        small, large = list(times)[-2:]
        most = JOBS[job][2] if job in JOBS else 15
        rows.append(
            ratio_row(f"{job}: {large:,} / {small:,} rows", times[large], times[small], most)
        )
    return rows


def _measure(browser, host, size, seed):
    """In a Python of its own, so that its memory is that of this table alone.

    Wasm memory never shrinks, so its size at the end is its peak.
    """
    jobs = {OPEN: {"table": blobs_csv(size, seed).decode()}}
    jobs |= {job: settings for job, (settings, most, _) in JOBS.items() if size <= most}
    with watched_page(browser, [host.origin]) as page:
        page.goto(host.url + "playground.html")
        figure = Figure(page.locator("boundary-lab")).wait()
        figure.get()
        before, found = census(page)["heap"], {}
        for job, settings in jobs.items():
            found[job], confusion = figure.element.evaluate(TIMED_SET, settings)
            assert sum(map(sum, confusion)) == size
        return found | {MEMORY: (census(page)["heap"] - before) / 1e6}
