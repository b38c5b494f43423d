"""The part of the solver benchmark that runs inside Pyodide. Times are in ms.

Each figure is a list with one median a round. An uncounted first round lets Node compile the
wasm of both sides, and the sides take turns, so that a busy machine slows them alike.
"""

import json
import random
from statistics import median
from time import perf_counter

import boundarylab as bl
from support.mixture import read_numbers
from support.wide_fits import each_wide_fit, timed_use

ROUNDS = 5
PROBLEMS = [("linear", 1), ("linear", 100), ("rbf", 1), ("rbf", 100), ("linear", 10_000)]
SIZES = (200, 2_000, 20_000)
DRAG = 0.05  # About 1% of the plot's width.


def timed_fit(model, X, y):
    started = perf_counter()
    model.fit(X, y)
    elapsed = 1000 * (perf_counter() - started)
    if not model.converged_:
        raise RuntimeError(f"{model} did not converge.")
    return elapsed


def in_rounds(measure, repeats):
    """`measure()` gives some named times. Returns each name's median in each round."""
    rounds = [[measure() for _ in range(repeats)] for _ in range(ROUNDS + 1)][1:]
    return {name: [median(t[name] for t in times) for times in rounds] for name in rounds[0][0]}


def compare(libsvm, kernel, C):
    """Move a support vector, since moving any other point changes nothing, and fit three ways."""
    X, y = read_numbers("/data", "esl_mixture.csv")
    cold = bl.SVC(C, kernel=kernel, gamma=1)
    warm = bl.clone(cold).set_params(warm_start=True).fit(X, y)
    chance = random.Random(0)

    def measure():
        X[chance.choice(warm.support_.tolist())] += chance.gauss(0, DRAG), chance.gauss(0, DRAG)
        problem = {"kernel": kernel, "C": C, "gamma": 1, "X": X.tolist(), "y": y.tolist()}
        return {
            "libsvm": libsvm(json.dumps(problem)),
            "cold": timed_fit(cold, X, y),
            "warm": timed_fit(warm, X, y),
        }

    return in_rounds(measure, 1 if C == 10_000 else 21)


def scale(model):
    sets = {n: bl.make_dataset("overlap", n) for n in SIZES}
    return in_rounds(lambda: {n: timed_fit(model, d.X, d.y) for n, d in sets.items()}, 3)


def time_wide_fits():
    jobs = list(each_wide_fit())

    def measure():
        return {name: timed_use(*job, perf_counter) for name, *job in jobs}

    return in_rounds(measure, 1)


def measure_all(libsvm):
    return {
        "problems": [[kernel, C, compare(libsvm, kernel, C)] for kernel, C in PROBLEMS],
        "wide": time_wide_fits(),
        "scaling": {
            "Linear SVM": scale(bl.SVC(kernel="linear")),
            "Logistic regression": scale(bl.LogisticRegression()),
        },
    }
