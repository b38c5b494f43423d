"""The parts of a scikit-learn script that are the same for every fit."""

WHOLE = '''\
"""Repeats a fit from the Boundary Lab playground in scikit-learn, on the same rows and split."""

import warnings

import numpy as np
import sklearn
{imports}

FEATURES = {features!r}
# For a feature of text, by its position: the values that its codes 0, 1, ... stand for.
CATEGORIES = {categories!r}
CLASSES = {classes!r}
POSITIVE = {positive}


def main():
    rows = np.loadtxt(ROWS.splitlines(), delimiter=",", ndmin=2)
    X, y, test = rows[:, :-2], rows[:, -2].astype(int), rows[:, -1] == 1
    print("scikit-learn", sklearn.__version__)
    print("Classes:", CLASSES)
    print("Positive class:", CLASSES[POSITIVE])
{body}
{functions}

# The features, the position in CLASSES, and 1 for a test row.
ROWS = """\\
{rows}
"""

if __name__ == "__main__":
    main()
'''

# What a script may import, besides its model.
IMPORTS = {
    "compose": {"make_column_transformer"},
    "dummy": {"DummyClassifier"},
    "exceptions": {"ConvergenceWarning"},
    "metrics": {
        "confusion_matrix",
        "log_loss",
        "precision_score",
        "recall_score",
        "roc_auc_score",
        "zero_one_loss",
    },
    "model_selection": {"PredefinedSplit", "StratifiedKFold"},
    "pipeline": {"make_pipeline"},
    "preprocessing": {
        "FunctionTransformer",
        "OneHotEncoder",
        "PolynomialFeatures",
        "StandardScaler",
    },
}

# A script gets those that it calls.
FUNCTIONS = '''\
def probabilities(model, X):
    """A column for each class."""
    scores = np.zeros((len(X), len(CLASSES)))
    scores[:, model.classes_] = model.predict_proba(X)
    return scores


def margins(model, X):
    """A column for each class. Two classes have the scores -f and f."""
    scores, f = np.full((len(X), len(CLASSES)), -np.inf), model.decision_function(X)
    scores[:, model.classes_] = np.outer(f, [-1, 1]) if f.ndim == 1 else f
    return scores


def logistic_regression(C, **arguments):
    """Solved to the last digit, in the words of whichever scikit-learn this is."""
    version = tuple(map(int, sklearn.__version__.split(".")[:2]))
    arguments.update({"alpha": 1 / C} if version >= (1, 10) else {"C": C})
    solver = "newton-cholesky"
    if version == (1, 8):  # It mistakes C=inf, which it recommends, for a slip.
        warnings.filterwarnings("ignore", "Setting penalty=None")
    if version < (1, 6) and len(CLASSES) > 2:
        solver = "newton-cg"  # Its search for a step ends where only rounding error is left.
        warnings.filterwarnings("ignore", ".*line search")
    return LogisticRegression(solver=solver, tol=1e-8, max_iter=1000, **arguments)


def dummies():
    """A 0/1 column for each value but the first. A value that no training row has is all 0."""
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_pipeline(encoder, FunctionTransformer(lambda X: X[:, 1:]))


def report(scores, y, test, threshold):
    """The largest score wins. Given a threshold, the positive class wins just when above it."""
    own, labels = scores[:, POSITIVE].copy(), np.arange(len(CLASSES))
    if threshold is not None:
        scores[:, POSITIVE] = np.where(own > threshold, np.inf, -np.inf)
    predicted = scores.argmax(axis=1)
    for part, rows in ("Training", ~test), ("Test", test):
        if not rows.any():
            continue
        print(f"{part} error: {np.mean(predicted[rows] != y[rows]):.1%}")
        matrix = confusion_matrix(y[rows], predicted[rows], labels=labels)
        print(f"{part} confusion matrix:", matrix.tolist())
        truly, called = y[rows] == POSITIVE, predicted[rows] == POSITIVE
        if called.any():
            print(f"{part} precision: {precision_score(truly, called):.1%}")
        if truly.any():
            print(f"{part} recall: {recall_score(truly, called):.1%}")
        if truly.any() and not truly.all() and POSITIVE in y[~test]:
            print(f"{part} AUC: {round(float(roc_auc_score(truly, own[rows])), 12):.3f}")


def report_log_loss(shares, y, test):
    for part, rows in ("Training", ~test), ("Test", test):
        if rows.any():
            loss = log_loss(y[rows], shares[rows], labels=np.arange(len(CLASSES)))
            print(f"{part} log loss: {loss:.3f}")


def report_equation(name, model, terms, row, sign, digits):
    """A row of coef_, with any standardising undone. `sign` turns it to favour the class named."""
    coef, intercept = model[-1].coef_[row], model[-1].intercept_[row]
    if scaler := model.named_steps.get("standardscaler"):
        coef = coef / scaler.scale_
        intercept = intercept - coef @ scaler.mean_
    print(name, "=")
    for value, term in zip([*coef, intercept], [*terms, ""]):
        print(f"    {sign * value:+#.{digits}g} {term}".rstrip())


def cross_validate(model, X, y, folds, measure):
    """The mean over the folds. One that has a single class to learn from answers that class."""
    found = []
    for train, held_out in folds.split(X, y):
        learner = model if len(set(y[train])) > 1 else DummyClassifier()
        found.append(measure(learner.fit(X[train], y[train]), X[held_out], y[held_out]))
    return round(float(np.mean(found)), 12)  # so that equals are equal'''

FOREWARNED = """\
with warnings.catch_warnings():  # The solver would only repeat that.
    warnings.simplefilter("ignore", ConvergenceWarning)
    warnings.filterwarnings("ignore", ".*(line search|singular|ill-conditioned|L-BFGS)")
"""

# How a fold is judged, for each scoring.
MEASURES = {
    "accuracy": "zero_one_loss(y, model.predict(X))",
    "roc_auc": "roc_auc_score(y == POSITIVE, {scores}(model, X)[:, POSITIVE])",
    "neg_log_loss": "log_loss(y, {scores}(model, X), labels=range(len(CLASSES)))",
}

CURVE = """\
folds, curve = {folds}, {{}}
for value in {values!r}:
    curve[value] = cross_validate(model_at(value), X[~test], y[~test], folds, measure)
    print(f"{measure} at {name} = {{value:g}}: {{curve[value]{form}}}", flush=True)
best = {choose}(curve, key=curve.get)
print(f"Cross-validation's {best} {measure} is {{curve[best]{form}}}, at {name} = {{best:g}}.")
"""
