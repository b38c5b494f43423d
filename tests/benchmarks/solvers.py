"""Our solvers in Pyodide beside LIBSVM in wasm, in one Node process, on the ESL mixture data."""

from statistics import geometric_mean, median

from boundarylab.site import downloads
from support import in_pyodide

DATA = in_pyodide.ROOT.parent / "shared" / "data"
UNCONVERGED = ("linear", 10_000)  # LIBSVM stops at its iteration limit here.

Row = tuple[str, str, str, bool]


def run() -> list[Row]:
    """Rows of (measure, median of the rounds with their range, target, whether it is met)."""
    if not DATA.is_dir():
        raise FileNotFoundError("The solver benchmark needs the reference data in ../shared/data.")
    loader = str(in_pyodide.ROOT / "tests" / "benchmarks" / "libsvm.cjs")
    package = str(downloads.dev_node_modules() / "libsvm-js")
    found = in_pyodide.evaluate(
        "import node; from support.solver_timings import measure_all",
        f"measure_all(await node.require({loader!r})({package!r}))",
        data=DATA,
    )

    rows, warm_ratios = [], []
    for kernel, C, times in found["problems"]:
        name = f"SVM, {kernel}, C = {C:,}"
        rows += [(f"{name}: {who}, ms", _spread(ms), "", True) for who, ms in times.items()]
        if (kernel, C) == UNCONVERGED:
            rows.append(_target(f"{name}: cold / libsvm", _over(times, "cold", "libsvm"), 0.02))
        else:
            warm_ratios.append(_over(times, "warm", "libsvm"))
    means = [geometric_mean(ratios) for ratios in zip(*warm_ratios, strict=True)]
    rows.append(_target("SVM: warm / libsvm, geometric mean of the other four", means, 0.5))

    for name, times in found["scaling"].items():
        rows += [(f"{name}, {int(n):,} rows, ms", _spread(ms), "", True) for n, ms in times.items()]
        rows.append(_target(f"{name}: 20,000 rows / 200 rows", _over(times, "20000", "200"), 100))
    return rows


def _over(times: dict[str, list[float]], top: str, bottom: str) -> list[float]:
    return [a / b for a, b in zip(times[top], times[bottom], strict=True)]


def _spread(values: list[float]) -> str:
    middle, low, high = (f"{float(f'{f(values):.3g}'):g}" for f in (median, min, max))
    return f"{middle} ({low}–{high})"


def _target(measure: str, ratios: list[float], most: float) -> Row:
    return measure, _spread(ratios), f"≤ {most:g}", median(ratios) <= most
