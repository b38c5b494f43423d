"""The positive class, the threshold and class weights, against scikit-learn."""

import re

import numpy as np
import pytest
from markupsafe import Markup
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import boundarylab
from support.drive import Driver
from support.playground import rare_csv

SPLIT = {"dataset": "overlap", "test_fraction": 0.3}
TIGHT = {"solver": "newton-cg", "tol": 1e-10}
THEIRS = {
    "logistic": lambda **more: LogisticRegression(**TIGHT, **more),
    "svm": lambda **more: SVC(kernel="linear", tol=1e-9, **more),
    "knn": KNeighborsClassifier,
    "tree": lambda **more: DecisionTreeClassifier(max_depth=2, **more),
}


def scores_of(model, X, positive):
    if isinstance(model, SVC):
        return model.decision_function(X) * (2 * positive - 1)
    return model.predict_proba(X)[:, positive]


def plot(driver, role):
    return driver.view.plots[driver.view.roles.index(role)]


@pytest.mark.parametrize("threshold", [None, 0.3])
@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize("model", THEIRS)
def test_every_measure_is_scikit_learns(model, positive, threshold):
    settings = {"model": model, "positive": positive, "threshold": threshold, "max_depth": 2}
    driver = Driver("playground", **SPLIT, **settings)
    data, results = driver.widget.data(), driver.results
    theirs = THEIRS[model]().fit(data.training.X, data.training.y)
    for part, rows in data.parts.items():
        truly, scores = data.y[rows] == positive, scores_of(theirs, data.X[rows], positive)
        called = scores > threshold if threshold else theirs.predict(data.X[rows]) == positive
        assert results[f"{part}_error"] == pytest.approx(np.mean(called != truly))
        assert results[f"{part}_precision"] == pytest.approx(metrics.precision_score(truly, called))
        assert results[f"{part}_recall"] == pytest.approx(metrics.recall_score(truly, called))
        assert results[f"{part}_auc"] == pytest.approx(metrics.roc_auc_score(truly, scores))


def test_among_three_classes_the_positive_one_is_set_against_the_rest():
    driver = Driver("playground", positive=1, threshold=0.05)
    data = driver.widget.data()
    shares = THEIRS["logistic"]().fit(data.X, data.y).predict_proba(data.X)
    predicted = np.where(shares[:, 1] > 0.05, 1, 2 * (shares[:, 2] > shares[:, 0]))
    assert driver.results["train_confusion"] == metrics.confusion_matrix(data.y, predicted).tolist()
    assert driver.results["train_auc"] == pytest.approx(
        metrics.roc_auc_score(data.y == 1, shares[:, 1])
    )


def test_a_drag_moves_everything_together_and_asks_the_model_nothing(monkeypatch):
    driver = Driver("playground", **SPLIT, decide=True)
    data, index = driver.widget.data(), driver.view.roles.index("scores")
    theirs = THEIRS["logistic"]().fit(data.training.X, data.training.y)
    for method in ("fit_steps", "predict_proba", "decision_function"):
        monkeypatch.setattr(boundarylab.LogisticRegression, method, None)
    driver.pointer("grab", driver.place("threshold", plot=index), "threshold", plot=index)
    driver.pointer("drag", (0.8, 0), "threshold", plot=index)

    assert driver.widget.threshold == 0.8
    truly, called = data.y[data.test], theirs.predict_proba(data.X[data.test])[:, 1] > 0.8
    (rejected, alarms), (missed, found) = matrix = metrics.confusion_matrix(truly, called)
    assert driver.results["test_confusion"] == matrix.tolist()
    recall = found / (found + missed)
    for role, point in (
        ("roc", (alarms / (alarms + rejected), recall)),
        ("precision", (recall, found / (found + alarms))),
    ):
        scene = plot(driver, role)
        assert scene.box.from_unit(scene.front.marks[-1].xy)[0] == pytest.approx(point, abs=1e-6)
    assert driver.place("threshold", plot=index)[0] == pytest.approx(0.8)
    scene = plot(driver, "model")
    boundary = scene.box.from_unit(scene.front.lines[-1].xy)
    on_it = theirs.predict_proba(boundary[np.isfinite(boundary).all(axis=1)])[:, 1]
    assert on_it == pytest.approx(0.8, abs=0.002)


def test_the_controls_wait_for_the_end_of_a_drag_and_the_numbers_do_not():
    driver = Driver("playground", **SPLIT, decide=True)
    index = driver.view.roles.index("scores")
    driver.pointer("grab", driver.place("threshold", plot=index), "threshold", plot=index)
    driver.pointer("drag", (0.8, 0), "threshold", plot=index)
    draft = driver.state["markup"]

    driver.pointer("drop", (0.8, 0), "threshold", plot=index)
    for changed in ("threshold 0.80", "<table>", "Test recall"):
        assert changed in draft
    assert "<select" not in draft
    assert "<select" in driver.state["markup"]


def test_the_hover_and_the_picked_row_follow_the_threshold():
    driver = Driver("playground", table=rare_csv(), selected=0, threshold=0.001)
    assert driver.results["picked"]["predicted"] == "ill"
    assert "Predicted: ill" in driver.widget.hover(0, 0, 0)
    driver.press("own_rule")
    assert driver.results["picked"]["predicted"] == "fit"
    assert "Predicted: fit" in driver.widget.hover(0, 0, 0)


def test_a_threshold_lasts_only_while_its_scale_does():
    driver = Driver("playground", **SPLIT, threshold=0.3, second_model="svm")
    assert "keeps its own rule" in driver.view.message
    alone = Driver("playground", **SPLIT, model="svm").results
    assert driver.results["second"]["test_confusion"] == alone["test_confusion"]
    for change, threshold in (({"model": "tree"}, 0.3), ({"model": "svm"}, None)):
        driver.set(**change)
        assert driver.widget.threshold == threshold
    driver.set(threshold=-2)
    driver.set(decide=False)
    assert (driver.widget.threshold, driver.view.roles) == (None, ["model", "second"])


def test_a_poor_fit_to_few_of_many_columns_is_told_of_the_others():
    verdict = Driver("playground", dataset="digits", model="tree", max_depth=1).results["verdict"]
    assert verdict.endswith("It sees only 2 of the 64 columns: tick more inputs.")


def test_a_model_that_only_guesses_is_told_so():
    driver = Driver("playground", table=rare_csv(), test_fraction=0.3)
    results = driver.results
    assert results["baseline_error"] == results["test_error"] == pytest.approx(0.06)
    assert (results["test_recall"], results["test_precision"]) == (0, None)
    assert driver.view.message == results["verdict"]
    assert "never finds ill" in results["verdict"]
    assert "no better than always guessing fit (6.0%)" in results["verdict"]
    assert ("Error by guessing", "6.0%", "") in driver.view.readouts
    assert "fair price" in driver.set(class_weight="balanced")["verdict"]
    assert Driver("playground").results["verdict"] is None


@pytest.mark.parametrize("model", ["logistic", "svm", "tree"])
def test_balanced_weights_are_scikit_learns_and_can_be_taken_off(model):
    driver = Driver("playground", table=rare_csv(), model=model, max_depth=2)
    plain, data = driver.results["train_confusion"], driver.widget.data()
    predicted = THEIRS[model](class_weight="balanced").fit(data.X, data.y).predict(data.X)
    weighted = driver.set(class_weight="balanced")["train_confusion"]
    assert weighted == metrics.confusion_matrix(data.y, predicted).tolist() != plain
    assert driver.set(class_weight="none")["train_confusion"] == plain


def test_a_model_without_weights_says_so():
    assert (
        "no class weights"
        in Driver("playground", model="knn", class_weight="balanced").view.message
    )


@pytest.mark.parametrize(
    ("model", "scoring"),
    [("logistic", "roc_auc"), ("svm", "roc_auc"), ("logistic", "neg_log_loss")],
)
def test_the_curve_can_be_of_auc_or_log_loss(model, scoring):
    driver = Driver("playground", dataset="overlap", model=model, cross_validate=True)
    curve, data = driver.set(scoring=scoring)["cross_validation"], driver.widget.data()
    for C, score in list(zip(curve["values"], curve["score"], strict=True))[3:7]:
        theirs = cross_val_score(THEIRS[model](C=C), data.X, data.y, scoring=scoring)
        assert score == pytest.approx(theirs.mean())
    assert curve["score"][curve["values"].index(curve["best"])] == pytest.approx(
        max(curve["score"])
    )


def test_an_svm_has_no_log_loss_to_cross_validate():
    driver = Driver("playground", model="svm", cross_validate=True, scoring="neg_log_loss")
    assert "Judge by AUC" in driver.view.message


@pytest.mark.parametrize("model", ["logistic", "svm"])
def test_the_legend_the_tooltip_and_the_equation_are_of_the_positive_class(model):
    driver, seen = Driver("playground", table=rare_csv(), model=model, class_weight="balanced"), []
    for positive, name in enumerate(["fit", "ill"]):
        driver.set(positive=positive)
        shading = next(key for key in driver.view.legend if key.kind == "shade")
        assert f"of {name}" in shading.label
        assert shading.scale.steps[-1][0] == positive
        left, right = Markup(driver.view.formulas[0]).striptags().split(" = ")
        assert left in (f"log-odds of {name}", f"f{name} over {['ill', 'fit'][positive]}")
        tip = driver.send(kind="hover", plot=0, u=0.9, v=0.9)["tip"].splitlines()[3]
        assert tip.startswith((f"P({name})", f"Score of {name} over"))
        seen.append((right.startswith("−"), "−" in tip or "= 0.0" in tip or "= 0.1" in tip))
    assert seen == [(True, True), (False, False)]  # The ill lie up and to the right.


def test_a_rare_class_that_leaves_no_boundary_brings_advice_to_balance():
    driver = Driver("playground", table=rare_csv(), model="svm")
    assert "the best w is 0" in driver.view.message
    assert "balanced class weights" in driver.view.message


def test_rows_that_tie_on_an_svms_margin_are_not_ranked_by_rounding_error():
    random = np.random.default_rng(5)
    codes = random.integers(4, size=(120, 2))
    y = random.random(120) < 0.15 + 0.2 * codes[:, 0]
    rows = [f"{i},a{a},b{b},{k}" for i, ((a, b), k) in enumerate(zip(codes, y, strict=True))]
    settings = {"model": "svm", "standardize": True, "x": "a", "y": "b", "label": "k"}
    areas = [
        Driver("playground", table="\n".join(["i,a,b,k", *order]), **settings).results["train_auc"]
        for order in (rows, rows[::-1], rows[1::2] + rows[::2])
    ]
    assert areas == pytest.approx([0.7096909] * 3)


def test_the_threshold_and_its_class_are_in_no_folded_group():
    def in_sight():
        controls = driver.state["markup"].partition('class="controls"')[2]
        return re.findall(r'data-control="(\w+)"', controls.partition("<details")[0])

    driver = Driver("playground")
    assert in_sight()[in_sight().index("model") :][:4] == ["model", "C", "decide", "tool"]
    assert driver.state["markup"].count('data-control="positive"') == 1
    driver.set(decide=True)
    assert in_sight()[in_sight().index("decide") :][1:4] == ["threshold", "own_rule", "positive"]
    assert driver.state["markup"].count('data-control="positive"') == 1


@pytest.mark.parametrize("model", ["svm", "logistic"])
def test_among_three_classes_the_handle_waits_where_the_models_own_rule_is(model):
    driver = Driver("playground", model=model, decide=True)
    own, said = driver.results["train_error"], driver.view.message
    (knob,) = [group for group in driver.view.plots[1].handles if group.name == "threshold"]
    at = driver.view.plots[1].box.from_unit(knob.xy)[0][0]
    assert said.startswith("The best score wins.")
    assert driver.set(threshold=round(at, 2))["train_error"] == pytest.approx(own, abs=0.01)
