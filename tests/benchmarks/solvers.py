"""Our solvers in Pyodide beside LIBSVM in wasm, in one Node process, on the ESL mixture data."""

from statistics import geometric_mean

from benchmarks.measures import figure_row, ratio_row, ratios, target_row
from boundarylab.site import downloads
from support import in_pyodide

DATA = in_pyodide.ROOT.parent / "shared" / "data"
UNCONVERGED = ("linear", 10_000)  # LIBSVM stops at its iteration limit here.


def run():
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
        rows += [figure_row(f"{name}: {who}", ms, " ms") for who, ms in times.items()]
        if (kernel, C) == UNCONVERGED:
            rows.append(ratio_row(f"{name}: cold / libsvm", times["cold"], times["libsvm"], 0.02))
        else:
            warm_ratios.append(ratios(times["warm"], times["libsvm"]))
    means = [geometric_mean(of_round) for of_round in zip(*warm_ratios, strict=True)]
    rows.append(target_row("SVM: warm / libsvm, geometric mean of the other four", means, 0.5))

    for name, times in found["scaling"].items():
        rows += [figure_row(f"{name}, {int(n):,} rows", ms, " ms") for n, ms in times.items()]
        rows.append(ratio_row(f"{name}: 20,000 / 200 rows", times["20000"], times["200"], 100))
    return rows
