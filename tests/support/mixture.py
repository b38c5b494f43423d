"""The mixture example of The Elements of Statistical Learning. Runs in Pyodide too."""

from pathlib import Path

import numpy as np

import boundarylab as bl

# Each model, with the training and test errors that scikit-learn gives for the book's figure.
# At C = 10000 it stops short of the optimum, with 0.2877: see test_published.py.
FIGURES = {
    "12.2, linear, C = 10000": (bl.SVC(10_000, kernel="linear"), 0.270, 0.2878),
    "12.2, linear, C = 0.01": (bl.SVC(0.01, kernel="linear"), 0.260, 0.2999),
    "12.3, polynomial": (bl.SVC(kernel="poly", degree=4, gamma=1, coef0=1), 0.180, 0.2454),
    "12.3, RBF": (bl.SVC(gamma=1), 0.160, 0.2182),
    "13.4, 7 neighbours": (bl.KNeighborsClassifier(7), 0.145, 0.2245),
}


def read_numbers(folder, name):
    """The features and the last column of a reference file."""
    table = np.loadtxt(Path(folder) / name, delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1]


def reproduce(folder):
    """What each figure's model gives, as plain data."""
    X, y = read_numbers(folder, "esl_mixture.csv")
    lattice, probability = read_numbers(folder, "esl_mixture_lattice.csv")
    results = {}
    for figure, (recipe, _, _) in FIGURES.items():
        model = bl.clone(recipe).fit(X, y)
        risk = np.where(model.predict(lattice[:, :2]) == 1, 1 - probability, probability)
        results[figure] = {
            "train": 1 - model.score(X, y),
            "test": float(lattice[:, 2] @ risk),
            "converged": model.converged_,
            "n_support": len(getattr(model, "support_", ())),
            "line": [*model.coef_[0], *model.intercept_] if hasattr(model, "coef_") else None,
        }
    return results


def check(results):
    """Fail unless the results are the known ones, to their last digit."""
    for figure, (_, train, test) in FIGURES.items():
        found = results[figure]
        errors = round(found["train"], 3), round(found["test"], 4)
        assert (*errors, found["converged"]) == (train, test, True), (figure, found)
    line = results["12.2, linear, C = 0.01"]["line"]
    np.testing.assert_allclose(line, [-0.177783, 0.522307, -0.274607], rtol=0, atol=5e-7)
    assert results["12.3, RBF"]["n_support"] == 116
