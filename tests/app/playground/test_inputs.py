"""A model of many inputs: its numbers, its picture and its coefficients."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from boundarylab import load_table
from boundarylab.playground.settings import plotted
from boundarylab.plots import look
from support.drive import Driver
from support.playground import HEART_INPUTS, MODELS, PENGUIN_INPUTS, shown_table, wide_csv

ROWS = load_table("penguins").select(PENGUIN_INPUTS, "species")
ISLAND, LENGTH, DEPTH, MASS, SEX = ROWS.X.T
X = np.column_stack([ISLAND == 1, ISLAND == 2, LENGTH, DEPTH, MASS, SEX == 1])
Y = np.unique(ROWS.y, return_inverse=True)[1]
MANY = {"inputs": PENGUIN_INPUTS, "standardize": True}


def logistic(C=1):
    return make_pipeline(StandardScaler(), LogisticRegression(C=C, solver="newton-cg", tol=1e-10))


def slashes(scene):
    return np.concatenate([mark.xy[mark.shape == look.SLASH] for mark in scene.front.marks])


def assert_hover_gives(driver, place, shares):
    names = driver.results["classes"]
    for name, share in zip(names, shares, strict=True):
        assert f"P({name}) = {share:.2f}" in driver.widget.hover(0, *place)


@pytest.mark.parametrize(
    ("settings", "theirs"),
    [
        ({"C": 0.01}, LogisticRegression(C=0.01, solver="newton-cg", tol=1e-10)),
        ({"model": "svm", "kernel": "rbf", "C": 0.05}, SVC(C=0.05, tol=1e-8, break_ties=True)),
        ({"model": "knn", "k": 41}, KNeighborsClassifier(41)),
        ({"model": "tree", "max_depth": 1}, DecisionTreeClassifier(max_depth=1)),
    ],
    ids=["logistic", "svm", "knn", "tree"],
)
def test_each_model_uses_every_input_as_scikit_learn_would(settings, theirs):
    driver = Driver("playground", **MANY, **settings, test_fraction=0.3)
    data = driver.widget.data()
    predicted = make_pipeline(StandardScaler(), theirs).fit(X[data.train], Y[data.train]).predict(X)
    assert (predicted != Y).any()
    for part, rows in data.parts.items():
        expected = metrics.confusion_matrix(Y[rows], predicted[rows])
        assert driver.results[f"{part}_confusion"] == expected.tolist()


def test_text_becomes_columns_in_its_place_less_its_first_value():
    results, theirs = Driver("playground", **MANY).results, logistic().fit(X, Y)
    assert results["terms"] == [
        "island_Dream",
        "island_Torgersen",
        *PENGUIN_INPUTS[1:4],
        "sex_male",
    ]
    assert np.allclose(results["coef"], theirs[-1].coef_ / theirs[0].scale_, atol=1e-6)


def test_nothing_is_learned_from_a_test_row():
    def opened(rows):
        table = "\n".join(["a,b,colour,kind", *(",".join(map(str, row)) for row in rows)])
        settings = {"inputs": ["a", "b", "colour"], "view": "components", "test_fraction": 0.3}
        return Driver("playground", table=table, x="a", y="b", label="kind", **MANY | settings)

    rows = [[i / 7, i * i % 11, ("red", "tan")[i % 3 == 0], "AB"[i > 17]] for i in range(40)]
    before = opened(rows)
    for row in before.widget.data().test:
        rows[row][0], rows[row][2] = 1000, "blue"
    after = opened(rows)
    assert after.results["terms"] == ["a", "b", "colour_tan"]
    assert after.results["coef"] == before.results["coef"]
    assert after.view.plots[0].x == before.view.plots[0].x  # which has the share of variance


def test_the_curve_and_the_second_model_use_every_input():
    results = Driver("playground", **MANY, cross_validate=True, second_model="tree").results
    curve = results["cross_validation"]
    for C, error in list(zip(curve["values"], curve["error"], strict=True))[:4]:
        assert error == pytest.approx(1 - cross_val_score(logistic(C), X, Y).mean())
    assert results["second"]["train_error"] == pytest.approx(
        1 - DecisionTreeClassifier(max_depth=4, random_state=0).fit(X, Y).score(X, Y)
    )


def test_a_slice_holds_the_other_inputs_where_the_reader_puts_them():
    driver, theirs = Driver("playground", **MANY, C=0.05), logistic(0.05).fit(X, Y)
    assert "slice through 5 inputs" in driver.view.plots[0].title

    def assert_slice_is_at(dream, torgersen, mass, male):
        row = [dream, torgersen, 44, 17, mass, male]
        assert_hover_gives(driver, (44, 17), theirs.predict_proba([row])[0])

    assert_slice_is_at(0, 0, np.median(MASS), 1)
    before, image = driver.results, driver.view.plots[0].image
    driver.set(**{"held-0": "Dream"})
    driver.set(**{"held-3": 3000})
    assert_slice_is_at(1, 0, 3000, 1)
    assert driver.results == before
    assert not np.array_equal(driver.view.plots[0].image, image)
    driver.pointer("tap", X[1, 2:4], "point", 1)
    driver.press("hold_at_picked")
    assert driver.widget.held["island"] == "Torgersen"
    assert_slice_is_at(0, 1, 3800, 0)


def test_the_plane_of_components_is_scikit_learns():
    driver = Driver("playground", **MANY, C=0.05, view="components")
    scene, theirs = driver.view.plots[0], make_pipeline(StandardScaler(), PCA(2)).fit(X)
    assert "Principal components" in scene.title
    assert f"{theirs[-1].explained_variance_ratio_[0]:.0%}" in scene.x.title
    assert np.allclose(scene.box.from_unit(scene.handles[0].xy), theirs.transform(X), atol=1e-4)
    row = theirs.inverse_transform(np.array([[-1, 0.5]]))
    assert_hover_gives(driver, (-1, 0.5), logistic(0.05).fit(X, Y).predict_proba(row)[0])


@pytest.mark.parametrize("view", ["slice", "components"])
def test_the_real_mistakes_are_marked(view):
    scene = Driver("playground", **MANY, C=0.01, view=view).view.plots[0]
    wrong = logistic(0.01).fit(X, Y).predict(X) != Y
    assert wrong.any()
    assert np.allclose(slashes(scene), scene.handles[0].xy[wrong])


def test_the_pair_on_offer_has_the_lowest_wilks_lambda():
    driver = Driver("playground", table=wide_csv(400, 6), inputs=[f"f{i}" for i in range(6)])
    data = driver.widget.data()

    def wilks(pair):
        points = data.X[:, pair]
        within = sum(np.cov(points[data.y == k].T, ddof=0) * np.mean(data.y == k) for k in (0, 1))
        return np.linalg.det(within) / np.linalg.det(np.cov(points.T, ddof=0))

    ranked = sorted(([a, b] for a in range(6) for b in range(a + 1, 6)), key=wilks)
    driver.set(edits=[[0]], selected=4)
    data = driver.widget.data()
    for rank, (across, up) in enumerate(ranked[:3]):
        driver.press("plot_pair", rank)
        assert plotted(driver.widget) == [f"f{across}", f"f{up}"]
    assert driver.widget.data() is data  # another look costs no edit and no fit


def test_points_among_many_inputs_can_be_relabelled_and_removed_but_not_placed():
    driver = Driver("playground", tool="brush")
    driver.set(**MANY)
    assert driver.widget.tool == "move"
    assert "not moved or added" in driver.pointer("drag", (50, 20), "point", 0)["rejected"]
    driver.set(tool="relabel", new_class=2)
    driver.pointer("tap", X[0, 2:4], "point", 0)
    driver.pointer("erase", X[1, 2:4], "point", 1)
    assert driver.widget.edits == [[0, 2], [1]]
    assert np.sum(driver.results["train_confusion"], axis=1).tolist() == [144, 68, 120]


def test_the_axes_and_the_label_follow_the_inputs():
    driver = Driver("playground")
    driver.set(inputs=["bill_depth_mm", "body_mass_g", "sex"])
    assert plotted(driver.widget) == ["body_mass_g", "bill_depth_mm"]
    driver.set(label="sex")
    assert driver.widget.inputs == ["bill_depth_mm", "body_mass_g"]
    assert driver.set(inputs=["island"])["terms"] == ["island_Dream", "island_Torgersen"]
    assert plotted(driver.widget) == ["island"]
    assert driver.set(inputs=[], x="year")["terms"] == ["year"]
    driver.press("undo")
    assert driver.widget.inputs == ["island"]
    assert driver.set(dataset="iris")["n"] == 150


@pytest.mark.parametrize("model", MODELS)
def test_every_model_takes_a_hundred_inputs(model):
    table, inputs = wide_csv(300, 100), [f"f{index}" for index in range(100)]
    driver = Driver("playground", table=table, inputs=inputs, model=model, kernel="rbf")
    assert driver.results["train_error"] < 0.15  # on the two plotted ones it is over 0.2
    assert driver.set(view="components")["converged"]


def test_too_many_extra_features_are_refused_in_words():
    table, inputs = wide_csv(300, 100), [f"f{index}" for index in range(100)]
    results = Driver("playground", table=table, inputs=inputs, features="cubic").results
    assert "limit" in results["warning"]


@pytest.mark.parametrize("standardize", [False, True])
def test_esl_table_4_2(reference, standardize):
    driver = Driver("playground", penalty=False, standardize=standardize)
    driver.upload("open_file", "heart.csv", (reference / "esl_saheart.csv").read_bytes())
    results = driver.set(inputs=HEART_INPUTS, threshold=0.3)
    coef = [-4.1296, 0.0058, 0.0795, 0.1848, 0.9392, -0.0345, 0.0006, 0.0425]
    errors = [0.9642, 0.0056, 0.0262, 0.0574, 0.2249, 0.0291, 0.0045, 0.0102]
    assert results["intercept"] + results["coef"][0] == pytest.approx(coef, abs=5e-5)
    assert results["intercept_std_error"] + results["std_error"][0] == pytest.approx(
        errors, abs=5e-5
    )
    assert results["train_auc"] == pytest.approx(0.78156, abs=5e-6)
    assert results["train_confusion"] == [[189, 113], [34, 126]]


def test_the_table_is_of_the_positive_class_with_errors_from_the_information():
    settings = {"label": "sex", "inputs": ["bill_depth_mm", "body_mass_g"], "penalty": False}
    driver = Driver("playground", **settings, features="products", standardize=True)
    design = np.column_stack([DEPTH, MASS / 1000, DEPTH * MASS / 1000, np.ones(len(SEX))])
    theirs = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12, fit_intercept=False)
    weights = theirs.fit(design, SEX).predict_proba(design).prod(axis=1)
    errors = np.sqrt(np.linalg.inv((design.T * weights) @ design).diagonal()) / (1, 1e3, 1e3, 1)
    order = [driver.results["terms"].index(name) for name in ("bill_depth_mm", "body_mass_g")]
    assert np.take(driver.results["std_error"][0], [*order, 2]) == pytest.approx(errors[:3])
    driver.set(features="none", positive=0)
    weight = -LogisticRegression(C=np.inf, solver="newton-cholesky").fit(X[:, 3:5], SEX).coef_[0, 0]
    row = shown_table(driver.state["markup"], "log-odds of female")["bill_depth_mm"]
    assert row["coefficient"] == f"−{-weight:.2f}"
    per_spread = np.exp(weight * DEPTH.std())
    assert float(row["odds ratio per s.d."]) == pytest.approx(per_spread, rel=1e-3)
    driver.set(standardize=False)
    row = shown_table(driver.state["markup"], "log-odds of female")["bill_depth_mm"]
    assert float(row["odds ratio"]) == pytest.approx(np.exp(weight), rel=1e-3)


@pytest.mark.parametrize(
    "settings",
    [
        {"penalty": True},
        {"class_weight": "balanced"},
        {"model": "svm"},
        {"label": "species"},
        {"dataset": "blobs", "label": "class"},
        {
            "table": "a,b,sex\n"
            + "".join(f"{i}.5,{2 * i + 1},{'fm'[i % 3 > 0]}\n" for i in range(9))
        },
    ],
    ids=["penalty", "weights", "svm", "three classes", "separable", "collinear"],
)
def test_there_are_no_standard_errors_where_they_are_not_valid(settings):
    columns = {"x": "a", "y": "b"} if "table" in settings else {}
    driver = Driver("playground", **{"label": "sex", "penalty": False} | columns | settings)
    assert driver.results["coef"]
    assert driver.results["std_error"] is None
    assert "std. error" not in driver.state["markup"]
