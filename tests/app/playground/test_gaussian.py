"""LDA, QDA and naive Bayes in the playground."""

import sys

import pytest

from support.drive import Driver
from support.playground import PENGUIN_INPUTS
from support.printouts import NARROW, case_of, compare, run_scripts

MODELS = ["lda", "qda", "naive_bayes"]
SPLIT = {"dataset": "moons", "noise": 2, "test_fraction": 0.3, "decide": True}
ONE_OF_C = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [3, 3, 1], [4, 3, 1], [3, 4, 1], [0, 4, 2]]


def test_scripts_print_what_the_screen_shows(monkeypatch):
    setups = [{"decide": True}, SPLIT | {"threshold": 0.3, "cross_validate": True}]
    cases = [case_of(setup | {"model": model}) for model in MODELS for setup in setups]
    cases.append(case_of({"model": "qda", "dataset": "breast_cancer", "x": "mean smoothness"}))
    cases.append(case_of({"model": "qda", "inputs": PENGUIN_INPUTS, "reg_param": 0.1}))
    # This release of scikit-learn is not one of those that the script warns of.
    caveat = cases[0].driver.widget._renderer.model_views[0].fit.model.sklearn_caveat
    monkeypatch.setattr("support.printouts.NARROW", NARROW | {caveat})
    for case, (output, warnings) in zip(cases, run_scripts(cases, sys.executable), strict=True):
        count, differences = compare(case, output)
        assert (count > 2, differences, warnings) == (True, [], []), case.settings


@pytest.mark.parametrize("model", MODELS)
def test_each_draws_and_predicts(model):
    driver = Driver("playground", model=model, cross_validate=True, second_model="logistic")
    assert (driver.results["warning"], "coef" in driver.results) == (None, model == "lda")
    assert driver.results["train_error"] < 0.08
    assert "Predicted: Gentoo" in driver.widget.hover(0, 48, 14)
    assert driver.set(dataset="clusters", classes=12, noise=0.3)["train_error"] < 0.05


def test_flat_classes_are_explained_by_name():
    driver = Driver("playground", model="qda", dataset="blank", added=ONE_OF_C)
    assert "cannot fit a cloud to C," in driver.view.message
    assert driver.set(reg_param=0.1)["train_error"] == 0
    assert "one value among the training rows of C," in driver.set(model="naive_bayes")["warning"]
    assert driver.set(model="lda")["warning"] is None
    level = [[x, y, y] for x in range(3) for y in range(2)]
    assert "LDA leaves that direction out" in driver.set(added=level)["warning"]
    assert "no spread" in driver.set(added=level[:2])["warning"]
