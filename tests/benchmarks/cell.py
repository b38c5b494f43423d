"""What a cell's 64-bit integers cost: code in a cell, beside the same code in plain Pyodide."""

import tempfile

from benchmarks.measures import figure_row, ratio_row, ratios
from support import in_pyodide

ROUNDS = 7
START = "import numpy as np, boundarylab as b\nx = np.ones(10)\n"
PLAIN = "A loop of plain Python"
PROGRAMS = {
    PLAIN: "total = 0\nfor k in range(200_000): total += k * k - k",
    "Operators on 10 numbers": "for _ in range(10_000): x = x * 0.5 + x / 2 - 0.0",
    "NumPy's functions on 10 numbers": "for _ in range(5000): np.dot(x, x) + np.sum(np.exp(x))",
    "Gradient descent on 1,000 × 10": (
        "X = np.ones((1000, 10))\nfor _ in range(500): x -= 1e-5 * X.T @ (np.tanh(X @ x) - 0.5)"
    ),
    "Fitting a network": "d = b.make_dataset('moons', 200)\nb.MLPClassifier().fit(d.X, d.y);",
}
# A cell's first run changes NumPy's types for good, so the plain side comes first. Each time is
# taken beside a fixed loop's, because the machine's speed drifts between the two sides.
TIMING = """
from time import perf_counter
from boundarylab.cell.runner import Runner

def seconds(work, code):
    start = perf_counter()
    work(code)
    return perf_counter() - start

def plain(code):
    exec(code, {"__name__": "plain"})

def times(work, programs, rounds):
    gauge = "for k in range(200_000): k * k"
    return [
        [seconds(work, code) / seconds(plain, gauge) for _ in range(rounds + 1)][1:]
        for code in programs
    ]

def listen(kind, text, line):
    assert kind != "error", text
"""


def run():
    given = f"{[START + code for code in PROGRAMS.values()]!r}, {ROUNDS}"
    with tempfile.TemporaryDirectory() as folder:
        plain, cell = in_pyodide.evaluate(
            TIMING, f"[times(work, {given}) for work in (plain, Runner(listen).run)]", data=folder
        )
    return [
        ratio_row(name, ours, theirs, 1.1)
        if name == PLAIN
        else figure_row(name, ratios(ours, theirs))
        for name, ours, theirs in zip(PROGRAMS, cell, plain, strict=True)
    ]
