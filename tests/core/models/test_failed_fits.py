"""A fit that fails warns, by whatever road it is reached, and one that is nonsense raises."""

import pickle
import warnings

import numpy as np
import pytest
from sklearn import exceptions

import boundarylab as bl
from boundarylab.core.convergence import collect_failures
from boundarylab.core.steps import finish

pytestmark = pytest.mark.filterwarnings("error")
MOONS, BLOBS = bl.make_dataset("moons", 60), bl.make_dataset("blobs", 60)
PENGUINS = bl.load_table("penguins").xy(["flipper_length_mm", "body_mass_g"], "species")
FAILING = {
    "still learning": (bl.MLPClassifier(random_state=0), MOONS.X, MOONS.y),
    "diverged": (bl.MLPClassifier(learning_rate_init=1e3, random_state=0), MOONS.X, MOONS.y),
    "no optimum": (bl.LogisticRegression(np.inf), BLOBS.X, BLOBS.y),
    "max_iter=1": (bl.SVC(max_iter=1), MOONS.X, MOONS.y),
}
ROADS = {
    "fit": lambda model, X, y: model.fit(X, y),
    "steps": lambda model, X, y: list(model.fit_steps(X, y)),
    "pipeline": lambda model, X, y: bl.make_pipeline(bl.StandardScaler(), model).fit(X, y),
    "scores": lambda model, X, y: bl.cross_val_score(model, X, y, cv=2),
    "predictions": lambda model, X, y: bl.cross_val_predict(model, X, y, cv=2),
    "path": lambda model, X, y: bl.validation_path(model, X, y, "random_state", [0], cv=2),
    "search": lambda model, X, y: bl.GridSearchCV(model, {}, cv=2, refit=False).fit(X, y),
}


@pytest.mark.parametrize("road", ROADS)
@pytest.mark.parametrize("cause", FAILING)
def test_a_failed_fit_warns_at_the_callers_line(cause, road):
    model, X, y = FAILING[cause]
    with pytest.warns(bl.ConvergenceWarning, match=cause) as caught:
        ROADS[road](bl.clone(model), X, y)
    assert {warning.filename for warning in caught} == {__file__}


def test_the_warning_is_scikit_learns_too_and_can_cross_processes():
    with pytest.raises(exceptions.ConvergenceWarning) as caught:
        bl.SVC(kernel="poly", degree=10, gamma=1, coef0=1).fit(*PENGUINS)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), bl.ConvergenceWarning)


def test_a_model_keeps_the_words_until_a_fit_succeeds():
    model = bl.GridSearchCV(bl.make_pipeline(bl.SVC()), {"svc__max_iter": [1]})
    with pytest.warns(bl.ConvergenceWarning) as caught:
        model.fit(MOONS.X, MOONS.y)
    assert model.failure_ == str(caught[-1].message)
    assert "did not converge" in bl.plot(model, MOONS.X, MOONS.y).html
    model = model.best_estimator_.set_params(svc__max_iter=None).fit(MOONS.X, MOONS.y)
    assert model.failure_ == ""
    assert "converge" not in bl.plot(model, MOONS.X, MOONS.y).html


def test_a_network_that_is_stepped_warns_only_if_it_diverges():
    network = bl.MLPClassifier(random_state=0).start(MOONS.X, MOONS.y).step(3)
    with pytest.warns(bl.ConvergenceWarning, match="diverged"):
        network.set_params(learning_rate_init=1e3).step(20)


def test_collecting_one_fits_failure_does_not_silence_another():
    paused = collect_failures(bl.SVC(max_iter=1).fit_steps(MOONS.X, MOONS.y))
    next(paused)
    with pytest.warns(bl.ConvergenceWarning, match="max_iter=2"):
        bl.SVC(max_iter=2).fit(MOONS.X, MOONS.y)
    model, failures = finish(paused)
    assert failures == [model.failure_]


def test_a_steep_kernel_is_right_or_warns_or_raises_by_how_far_off_it_is():
    outcomes = set()
    for seed in range(12):
        random, y = np.random.default_rng(seed), np.arange(24) % 2
        X = random.normal(5, size=(24, 3)) * 10.0 ** random.integers(0, 3, 3)
        model = bl.SVC(kernel="poly", degree=8, gamma=1, coef0=1)
        with warnings.catch_warnings(record=True, action="always") as caught:
            try:
                model.fit(X, y)
            except ValueError as error:
                outcomes.add(str(error).partition(". ")[2])
                continue
        margins, alpha = (2 * y - 1) * model.decision_function(X), model.machines_[0, 1].alpha
        off = max([0, *(1 - margins[alpha < 1]), *(margins[alpha > 0] - 1)])
        assert off <= (1 if caught else 1e-3)
        assert model.converged_ != bool(caught)
        outcomes.add(model.converged_)
    assert outcomes == {True, False, "Standardise the features, or lower C, gamma or the degree."}


@pytest.mark.parametrize(
    ("cause", "flag"), [("no optimum", "separable_"), ("diverged", "diverged_")]
)
def test_a_pipeline_and_a_search_say_why_their_model_failed(cause, flag):
    model, X, y = FAILING[cause]
    for outer in bl.make_pipeline(bl.clone(model)), bl.GridSearchCV(model, {}, cv=2):
        with pytest.warns(bl.ConvergenceWarning, match=cause):
            assert getattr(outer.fit(X, y), flag)
