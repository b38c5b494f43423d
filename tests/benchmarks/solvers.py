"""Our solvers in Pyodide beside LIBSVM in wasm, and on wide tables natively beside scikit-learn."""

from statistics import geometric_mean
from time import process_time

from sklearn import linear_model, neighbors, svm
from threadpoolctl import threadpool_limits

from benchmarks.measures import figure_row, ratio_row, ratios, target_row
from boundarylab.toolchain import downloads
from support import in_pyodide
from support.solver_timings import in_rounds
from support.wide_fits import each_wide_fit, timed_use

DATA = in_pyodide.ROOT.parent / "shared" / "data"
UNCONVERGED = ("linear", 10_000)  # LIBSVM stops at its iteration limit here.
PEERS = {
    "linear SVM": svm.SVC(kernel="linear"),
    "RBF SVM": svm.SVC(),
    "neighbours": neighbors.KNeighborsClassifier(),
    "logistic regression": linear_model.LogisticRegression(),
}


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

    rows, cold_ratios, warm_ratios = [], [], []
    for kernel, C, times in found["problems"]:
        name = f"SVM, {kernel}, C = {C:,}"
        rows += [figure_row(f"{name}: {who}", ms, " ms") for who, ms in times.items()]
        cold_ratios.append(ratios(times["cold"], times["libsvm"]))
        if (kernel, C) == UNCONVERGED:
            rows.append(ratio_row(f"{name}: cold / libsvm", times["cold"], times["libsvm"], 0.02))
        else:
            warm_ratios.append(ratios(times["warm"], times["libsvm"]))
    worst, means = _by_round(max, cold_ratios), _by_round(geometric_mean, warm_ratios)
    rows.append(target_row("SVM: cold / libsvm, worst of the five", worst, 3))
    rows.append(target_row("SVM: warm / libsvm, geometric mean of the other four", means, 0.5))

    for name, times in found["scaling"].items():
        rows += [figure_row(f"{name}, {int(n):,} rows", ms, " ms") for n, ms in times.items()]
        rows.append(ratio_row(f"{name}: 20,000 / 200 rows", times["20000"], times["200"], 100))
    return rows + _wide_rows(found["wide"])


def _wide_rows(pyodide_times):
    """CPU time on one thread, with each side at its default tolerance."""
    rows, all_ratios = [], []
    for name, ours, X, y in each_wide_fit():
        sides = {"ours": ours, "scikit-learn": PEERS[name.split(", ")[1]]}
        times = _native_times(sides, X, y)
        all_ratios.append(ratios(times["ours"], times["scikit-learn"]))
        times["ours in Pyodide"] = pyodide_times[name]
        rows += [figure_row(f"{name}: {who}", ms, " ms") for who, ms in times.items()]
        rows.append(figure_row(f"{name}: ours / scikit-learn", all_ratios[-1]))
    measure = "Wide fits: ours / scikit-learn"
    return [
        *rows,
        target_row(f"{measure}, geometric mean", _by_round(geometric_mean, all_ratios), 3),
        target_row(f"{measure}, worst of the eight", _by_round(max, all_ratios), 8),
    ]


def _native_times(sides, X, y):
    def measure():
        return {who: timed_use(model, X, y, process_time) for who, model in sides.items()}

    with threadpool_limits(1):
        return in_rounds(measure, 3)


def _by_round(summarise, series):
    return [summarise(of_round) for of_round in zip(*series, strict=True)]
