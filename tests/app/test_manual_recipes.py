"""Adding a widget and adding a model, with the code that docs/architecture.md gives."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from boundarylab import make_pipeline
from boundarylab.core.estimator import Classifier
from support.drive import Driver

TESTS = Path(__file__).parents[1]
MANUAL = (TESTS.parent / "docs" / "architecture.md").read_text(encoding="utf-8")
WIDGET, MODEL, ENTRY = re.findall(r"(?s)```python\n(.*?)```", MANUAL)

# The playground makes its settings when it is imported, so this needs a Python of its own.
USE_THE_MODEL = """
from sklearn.neighbors import NearestCentroid as Theirs
from support.drive import Driver

driver = Driver("playground", model="centroid", selected=3, test_fraction=0.2)
data = driver.widget.data()
X, y = data.X[data.train], data.y[data.train]
assert abs(driver.results["train_error"] - (1 - Theirs().fit(X, y).score(X, y))) < 1e-12
assert (driver.results["train_log_loss"] is not None) == GIVES_PROBABILITIES
assert "Nearest centroid" in driver.state["markup"] and driver.view.plots[0].lines
assert "Predicted: " in driver.send(kind="hover", plot=0, u=0.5, v=0.5)["tip"]
driver.drag("point", 0, (55, 20))
driver.set(cross_validate=True, second_model="centroid", standardize=True)
assert "no setting to cross-validate" in driver.view.message
assert "scikit-learn has no" in driver.press("save_script")["rejected"]
link = driver.press("copy_link")["effect"]["content"]
again = Driver("playground")
again.send(kind="address", fragment=link.partition("#")[2])
assert again.results == driver.results
driver.set(decide=True)
assert (driver.results["train_auc"] is not None) == GIVES_PROBABILITIES
assert ("roc" in driver.view.roles) == GIVES_PROBABILITIES
assert ("gives only classes" in driver.view.message) != GIVES_PROBABILITIES
"""
ONLY_CLASSES = """
from boundarylab.core.estimator import Classifier

class NearestCentroid(Classifier):
    fit, shares = NearestCentroid.fit, NearestCentroid.predict_proba

    def predict(self, X):
        return self.classes_[self.shares(X).argmax(axis=1)]
"""
PERCEPTRON = """
import numpy as np
from sklearn.metrics import roc_auc_score
from boundarylab.core.estimator import Classifier
from boundarylab.core.validation import check_training_data
from boundarylab.playground.models import MODELS, Model

class Perceptron(Classifier):
    def fit(self, X, y):
        X, self.classes_, codes = check_training_data(X, y)
        rows, count = np.column_stack([X, np.ones(len(X))]), len(self.classes_)
        W = np.zeros((count, rows.shape[1]))
        for row, code in [*zip(rows, codes)] * 3:
            W[[(W @ row).argmax()]] -= row
            W[code] += row
        W = W[1:] - W[0] if count == 2 else W
        self.coef_, self.intercept_, self.n_features_in_ = W[:, :-1], W[:, -1], X.shape[1]
        return self

    def decision_function(self, X):
        scores = self._check_query(X) @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X):
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(1)]

MODELS["perceptron"] = Model("Perceptron", Perceptron, is_linear=lambda spec: True)

from support.drive import Driver

for dataset in ("overlap", "clusters"):
    driver = Driver("playground", dataset=dataset, model="perceptron", decide=True, selected=2)
    X, y = driver.widget.data().X, driver.widget.data().y
    scores = Perceptron().fit(X, y).decision_function(X)
    scores = scores if scores.ndim == 1 else scores[:, 1]
    assert len(set(scores)) > 100
    assert f"<dd>{roc_auc_score(y == 1, scores):.3f}</dd>" in driver.state["markup"]
    assert "score" in driver.view.formulas[0] and "vectors" not in driver.state["markup"]
    assert driver.view.plots[0].image is not None and "roc" in driver.view.roles
    assert "Score of " in driver.send(kind="hover", plot=0, u=0.5, v=0.5)["tip"]
    driver.set(threshold=0.4, second_model="svm")
    assert driver.results["train_recall"] == (scores[y == 1] > 0.4).mean()
"""


def test_a_model_that_is_no_svm_can_give_scores():
    subprocess.run([sys.executable, "-c", PERCEPTRON], cwd=TESTS, check=True)


def test_a_model_with_no_fit_is_told_so():
    class Idle(Classifier):
        predict = None

    with pytest.raises(NotImplementedError, match="Idle needs a method fit"):
        make_pipeline(Idle()).fit([[0], [1]], [0, 1])


def test_the_example_widget_draws_and_follows_a_drag():
    names = {}
    exec(WIDGET, names)
    driver = Driver(names["TwoCircles"])
    assert 'data-control="radius"' in driver.state["markup"]
    assert driver.drag("rim", 0, (5, 0))["area"] == pytest.approx(8 * np.pi)


@pytest.mark.parametrize("variant", ["", ONLY_CLASSES], ids=["probabilities", "only classes"])
def test_the_example_model_works_throughout_the_playground(variant):
    start = "from boundarylab.playground.models import MODELS, Model\n"
    start += f"GIVES_PROBABILITIES = {not variant}\n"
    code = start + MODEL + variant + ENTRY + USE_THE_MODEL
    subprocess.run([sys.executable, "-c", code], cwd=TESTS, check=True)
