"""The playground's numbers, against scikit-learn and published results."""

import re

import numpy as np
import param
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from boundarylab import load_table
from boundarylab.figure.controls import Slider
from boundarylab.playground import models, options
from boundarylab.playground.playground import Playground
from support.drive import Driver
from support.playground import MODELS, blobs_csv

X, Y = load_table("penguins").xy(["bill_length_mm", "bill_depth_mm"], "species")
SPIRALS = {"dataset": "spirals", "model": "svm", "kernel": "rbf"}


def test_it_opens_on_the_penguins_with_scikit_learns_numbers():
    driver = Driver("playground")
    theirs = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(X, Y)
    results = driver.results
    assert (results["n"], results["n_left_out"], results["converged"]) == (342, 2, True)
    assert results["train_error"] == pytest.approx(1 - theirs.score(X, Y))
    assert results["train_log_loss"] == pytest.approx(log_loss(Y, theirs.predict_proba(X)))
    assert np.allclose(results["coef"], theirs.coef_, atol=1e-5)
    assert "Horst" in driver.state["markup"]
    assert "shading: probability" in driver.state["markup"]


def test_model_and_c_alone_give_a_linear_svm():
    driver = Driver("playground", model="svm", C=10)
    centred = X - X.mean(axis=0)  # which leaves w alone, and spares LIBSVM's single precision
    theirs = SVC(kernel="linear", C=10, tol=1e-8).fit(centred, Y)
    assert driver.results["train_error"] == pytest.approx(1 - theirs.score(centred, Y))
    assert np.allclose(driver.results["coef"], theirs.coef_, atol=2e-3)
    assert abs(driver.results["n_support"] - len(theirs.support_)) <= 1
    assert "shading: score" in driver.state["markup"]


def test_the_chosen_pair_gives_the_margins_and_the_equation():
    driver = Driver("playground", model="svm")
    before = driver.view.plots[0].lines[1].xy
    driver.set(pair=[2, 0])
    assert not np.array_equal(before, driver.view.plots[0].lines[1].xy, equal_nan=True)
    assert "margins of Adelie and Gentoo" in driver.state["markup"]
    # Gentoo have the longer bills, so their score rises with length.
    assert 'Gentoo over Adelie</sub> = <span class="term">0.' in driver.view.formulas[0]


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({"model": "svm", "C": 10000}, 0.27),
        ({"model": "svm", "kernel": "poly", "degree": 4, "gamma": 1}, 0.18),
        ({"model": "svm", "kernel": "rbf", "gamma": 1}, 0.16),
        ({"model": "knn", "k": 7}, 0.145),
    ],
)
def test_published_training_errors(reference, settings, error):
    driver = Driver("playground", **settings)
    assert driver.upload("open_file", "m.csv", (reference / "esl_mixture.csv").read_bytes()) == {}
    assert driver.results["train_error"] == pytest.approx(error)


@pytest.mark.parametrize("features", ["none", "squares", "sum_of_squares", "cubic"])
def test_the_equation_is_in_the_datas_own_units(features):
    driver = Driver("playground", dataset="body", standardize=True, features=features)
    results, data = driver.results, driver.widget.data()
    a, b = data.X.T
    terms = {
        "none": [a, b],
        "cubic": [a, b, a * a, a * b, b * b, a**3, a * a * b, a * b * b, b**3],
    }.get(features, [a, b, a * a, b * b])
    logits = np.array(results["coef"][0]) @ terms + results["intercept"][0]
    assert log_loss(data.y, 1 / (1 + np.exp(-logits))) == pytest.approx(results["train_log_loss"])


@pytest.mark.parametrize("model", MODELS)
def test_every_model_takes_twelve_classes(model):
    settings = {"dataset": "clusters", "classes": 12, "noise": 0.3, "max_depth": None}
    results = Driver("playground", model=model, **settings).results
    assert len(results["classes"]) == len(results["train_confusion"]) == 12
    assert results["train_error"] < 0.05


def test_the_second_model_has_its_own_settings():
    settings = {"dataset": "ring", "test_fraction": 0.3, "model": "svm"}
    both = Driver("playground", **settings, second_model="svm", second_kernel="rbf", second_C=5)
    alone = Driver("playground", **settings, kernel="rbf", C=5).results
    assert len(both.view.plots) == 2
    assert both.results["second"] == {name: alone[name] for name in both.results["second"]}
    assert both.results["test_error"] > alone["test_error"] + 0.1


def test_the_curve_matches_scikit_learn_and_its_best_can_be_used():
    driver = Driver("playground", dataset="moons", noise=2, model="knn", cross_validate=True)
    curve, data = driver.results["cross_validation"], driver.widget.data()
    scores = [cross_val_score(KNeighborsClassifier(k), data.X, data.y) for k in curve["values"]]
    assert curve["error"] == pytest.approx(1 - np.mean(scores, axis=1))
    assert curve["error"][curve["values"].index(curve["best"])] == pytest.approx(
        min(curve["error"])
    )
    driver.set(k=2)
    driver.press("use_best")
    assert driver.widget.k == curve["best"]


def test_the_curve_never_sees_a_test_row():
    driver = Driver("playground", dataset="overlap", test_fraction=0.3, cross_validate=True)
    before, data = driver.results, driver.widget.data()
    flipped = [[row, *data.X[row].tolist(), 1 - int(data.y[row])] for row in data.test.tolist()]
    after = driver.set(edits=flipped)
    assert after["cross_validation"] == before["cross_validation"]
    assert after["test_error"] == pytest.approx(1 - before["test_error"])


def test_using_the_best_c_ends_a_hard_margin():
    driver = Driver("playground", model="svm", hard_margin=True, cross_validate=True)
    assert driver.results["train_error"] is None
    assert "No hard margin parts Adelie and Chinstrap" in driver.view.message
    assert "inside both hulls" in driver.state["markup"]
    driver.press("use_best")
    assert driver.results["converged"]


def test_a_picked_point_shows_its_row_alpha_and_slack():
    driver = Driver("playground", model="svm", dataset="overlap", C=2, test_fraction=0.2)
    data = driver.widget.data()
    theirs = SVC(kernel="linear", C=2, tol=1e-9).fit(data.training.X, data.training.y)
    margins = theirs.decision_function(data.training.X) * (2 * data.training.y - 1)
    row = int(data.train[margins.argmin()])
    driver.pointer("tap", data.X[row], "point", row)
    picked = driver.results["picked"]
    assert (picked["alpha"], picked["case"]) == (2, "misclassified")
    assert picked["slack"] == pytest.approx(1 - margins.min(), abs=1e-4)
    driver.set(dataset="penguins", selected=3)
    assert "Line 6 of the file" in driver.state["markup"]
    assert "Torgersen" in driver.state["markup"]


@pytest.mark.parametrize("model", MODELS)
def test_hovering_gives_the_prediction(model):
    driver = Driver("playground", model=model, standardize=True, pair=[0, 2])
    assert "Predicted: Gentoo" in driver.widget.hover(0, 48, 14)
    assert "Predicted: Adelie" in driver.widget.hover(0, 36, 19)


@pytest.mark.parametrize("model", MODELS)
def test_after_a_drag_the_fit_is_that_of_a_fresh_start(model):
    driver = Driver("playground", dataset="moons", model=model, kernel="rbf")
    dragged = driver.drag("point", 5, (0.1, 0.1))
    fresh = Driver("playground", **driver.widget.settings()).results
    assert dragged["train_confusion"] == fresh["train_confusion"]
    assert dragged["train_log_loss"] == pytest.approx(fresh["train_log_loss"])
    assert dragged.get("n_support") == fresh.get("n_support")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"dataset": "blank"}, "Add points of two classes"),
        ({"dataset": "blank", "added": [[0, 0, 0]]}, "Add a point of class B"),
        ({"dataset": "blobs", "penalty": False}, "grow for ever"),
        (SPIRALS | {"gamma": 0.01, "hard_margin": True}, "too close to tell apart"),
        ({"model": "knn", "k": 400}, "only 342 rows"),
        ({"model": "knn", "y": "body_mass_g"}, "standardising"),
        ({"dataset": "moons", "model": "mlp", "learning_rate": 1e5}, "diverged"),
        ({"dataset": "moons", "model": "mlp", "epochs": 2}, "before it had converged"),
    ],
)
def test_trouble_is_put_into_words(settings, words):
    driver = Driver("playground", **settings)
    assert words in driver.view.message
    assert words in driver.results["warning"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("degree", [7, 8])
def test_a_steep_kernel_on_raw_units_gives_a_fit_or_its_trouble_first(degree):
    raw = {"x": "flipper_length_mm", "y": "body_mass_g"}
    driver = Driver("playground", model="svm", kernel="poly", degree=degree, gamma=1, **raw)
    message = driver.view.message
    assert "Singular" not in message
    assert "tandardis" in message
    if not driver.results["converged"]:
        assert message.startswith(("The fit did not converge", "The numbers in this fit"))


@pytest.mark.parametrize("error", [np.linalg.LinAlgError, FloatingPointError, MemoryError])
def test_numpys_errors_never_reach_the_reader(error, monkeypatch):
    def fail(*_):
        raise error("Singular matrix")

    monkeypatch.setattr("boundarylab.LogisticRegression.fit_steps", fail)
    message = Driver("playground", cross_validate=True).view.message
    assert "Singular" not in message
    assert message.count("Try ") == 2  # for the fit, and for the curve


def test_one_feature_is_fitted_as_one():
    table = "x,label\n" + "\n".join(f"{x}0000,{k}" for x, k in enumerate("AABABB", start=1))
    results = Driver("playground", table=table, model="svm", C=1000).results
    assert results["intercept"] == pytest.approx([-7 / 3])
    assert -results["intercept"][0] / results["coef"][0][0] == pytest.approx(35000)
    driver = Driver("playground", table="x,label\n0,A\n1,A\n3,B\n4,B", model="svm", kernel="rbf")
    assert "Score of B over A: 0.593" in driver.widget.hover(0, 2.5, 0)


@pytest.mark.parametrize("model", MODELS)
def test_ten_thousand_rows_are_all_fitted_though_a_sample_is_drawn(model):
    table = blobs_csv(10_000).decode()
    driver = Driver("playground", table=table, model=model, kernel="rbf", epochs=3)
    assert np.sum(driver.results["train_confusion"]) == driver.results["n"] == 10_000
    assert driver.results["train_error"] < 0.09  # the best possible is 0.079
    assert len(driver.view.plots[0].handles[0].xy) == 2000
    assert "a sample of 2,000 of the 10,000 rows" in driver.state["markup"]


def test_past_the_limit_a_model_is_refused_and_the_table_stays():
    driver = Driver("playground", model="knn", table=blobs_csv(100_000).decode())
    assert "at most 20,000 rows" in driver.view.message
    for model in ("logistic", "svm"):
        results = driver.set(model=model)
        assert np.sum(results["train_confusion"]) == 100_000
        assert results["converged"]


def test_every_setting_is_documented():
    assert all(Playground.param[name].doc for name in Playground.setting_names())


def timestamps_csv():
    """Seconds since 1970, and a tiny concentration, which alone decides the class."""
    random = np.random.default_rng(0)
    rows = np.column_stack([1.7e9 + random.integers(0, 900, 80), random.uniform(1e-7, 3e-7, 80)])
    lines = (f"{time:.0f},{share!r},{share > 2e-7}" for time, share in rows.tolist())
    return rows, "\n".join(["time,share,high", *lines])


@pytest.mark.parametrize("model", ["logistic", "svm"])
def test_a_linear_model_that_a_tiny_scale_holds_back_says_so(model):
    driver = Driver("playground", table=timestamps_csv()[1], model=model)
    assert "standardising" in driver.results["warning"]
    assert "“share” varies too little" in driver.results["warning"]
    assert not driver.set(standardize=True)["warning"]
    assert not Driver("playground", model=model, y="body_mass_g", C=0.01).results["warning"]


def test_a_feature_that_is_held_back_is_named_past_text_and_constant_columns():
    header, *lines = timestamps_csv()[1].splitlines()
    rows = (f"{'abc'[index % 3]},7,{line}" for index, line in enumerate(lines))
    table = "\n".join([f"site,batch,{header}", *rows])
    inputs = ["site", "batch", "time", "share"]
    driver = Driver("playground", table=table, x="time", y="share", inputs=inputs)
    assert "“share” varies too little" in driver.results["warning"]


def test_the_printed_equation_gives_the_models_scores_far_from_zero():
    rows, table = timestamps_csv()
    driver = Driver("playground", table=table, standardize=True)
    terms = re.findall(r'class="term">(−?)[ +]*([\d.]+)(?:×10(\S+))?', driver.view.formulas[0])
    plain = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-")
    printed = [float(f"{s}{size}e{power or 0}".translate(plain)) for s, size, power in terms]
    exact = rows @ driver.results["coef"][0] + driver.results["intercept"][0]
    assert rows @ printed[:2] + printed[2] == pytest.approx(exact, abs=0.02)


def test_a_pair_with_no_boundary_is_named():
    points = [[-1, 0, 0], [1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [5, 5, 2], [6, 5, 2]]
    results = Driver("playground", dataset="blank", added=points, model="svm").results
    assert "no boundary between A and B" in results["warning"]


def test_with_one_feature_each_class_has_a_row_that_no_model_sees():
    driver = Driver("playground", y="")
    scene = driver.view.plots[0]
    heights = scene.box.from_unit(scene.handles[0].xy)[:, 1].round(6)
    first, second, third = (heights[name == Y] for name in np.unique(Y))
    assert first.min() > second.max() > second.min() > third.max()
    theirs = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(X[:, :1], Y)
    assert driver.results["train_error"] == pytest.approx(1 - theirs.score(X[:, :1], Y))


def test_a_pure_value_of_a_text_input_is_named():
    rows = [f"{i % 7},{i % 5},{'clay' if i % 3 else 'loam'},{'ab'[i % 2]}" for i in range(40)]
    table = "\n".join(["u,v,soil,crop", *rows, "1,2,sand,b", "3,1,sand,b"])
    driver = Driver("playground", table=table, inputs=["u", "v", "soil"], penalty=False)
    assert "Every training row whose “soil” is “sand” is b, so with no" in driver.view.message
    assert "separable" not in driver.view.message


@pytest.mark.parametrize(
    ("name", "owner"), [("alpha", "Neural network"), ("features", "every model")]
)
def test_a_new_models_option_cannot_take_over_anothers(name, owner, monkeypatch):
    taken = options.Option(param.Number(5.0), Slider)
    monkeypatch.setitem(models.MODELS, "new", models.Model("Ridge", object, {name: taken}))
    with pytest.raises(ValueError, match=f"Ridge and {owner} both declare an option '{name}'"):
        models.options_of("new")
    models.MODELS["new"] = models.Model("Ridge", object, {"alpha": options.NETWORK["alpha"]})
    assert "alpha" in models.options_of("new")
