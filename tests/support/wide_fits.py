"""Everyday models on tables of many features. Runs in Pyodide too."""

import boundarylab as bl

TABLES = {"Digits": bl.load_digits, "Breast cancer": bl.load_breast_cancer}
MODELS = {
    "linear SVM": bl.SVC(kernel="linear"),
    "RBF SVM": bl.SVC(),
    "neighbours": bl.KNeighborsClassifier(),
    "logistic regression": bl.LogisticRegression(),
}


def each_wide_fit():
    """Its name, an unfitted model, the standardised features and the labels."""
    for table, load in TABLES.items():
        X, y = load(return_X_y=True)
        X = bl.StandardScaler().fit_transform(X)
        for name, model in MODELS.items():
            yield f"{table}, {name}", bl.clone(model), X, y


def timed_use(model, X, y, clock):
    """The ms for a cold fit, and a prediction of the same rows."""
    started = clock()
    model.fit(X, y).predict(X)
    elapsed = 1000 * (clock() - started)
    if not getattr(model, "converged_", True):
        raise RuntimeError(f"{model} did not converge.")
    return elapsed


def answers():
    """Each model's scores for the breast cancer table, as plain data."""
    fits = [fit for fit in each_wide_fit() if fit[0].startswith("Breast cancer")]
    return {name: _scores(model.fit(X, y), X).tolist() for name, model, X, y in fits}


def _scores(model, X):
    return model.decision_function(X) if isinstance(model, bl.SVC) else model.predict_proba(X)
