"""The playground's exported code: a script for scikit-learn, and a cell."""

import re
import sys
import zlib
from base64 import urlsafe_b64decode
from html import unescape
from urllib.parse import parse_qsl

import numpy as np
import pytest

from support.drive import Driver
from support.playground import MODELS, NASTY_NAMES, PENGUIN_INPUTS, exported, nasty_csv, rare_csv
from support.printouts import (
    assert_scripts_agree,
    case_of,
    compare,
    measures_on_screen,
    random_case,
    run_scripts,
)

SPLIT = {"dataset": "moons", "noise": 2, "test_fraction": 0.3, "added": [[0.1, 0.2, 1]]}
MANY = {"inputs": PENGUIN_INPUTS, "standardize": True, "test_fraction": 0.3}
DECIDE = {"decide": True}
CURVE = {"cross_validate": True, "folds": 4}
FOUR_A_CLASS = [[x, (x * x) % 3, int(x in (2, 4, 6, 7))] for x in range(8)]
SEEDS = range(40, 100)
AGREEING = {
    "the first screen": {},
    "edits": {"test_fraction": 0.25, "edits": [[0], [1, 50, 15, 2]]},
    "standardised": {"standardize": True, "y": "body_mass_g", "C": 0.1},
    "raw units": {"x": "flipper_length_mm", "y": "body_mass_g"},
    "one feature": {"y": ""},
    "text axes": {"x": "island", "y": "sex", "edits": [[0], [1, 2]], "test_fraction": 0.3},
    "the first class is positive": SPLIT | DECIDE | {"positive": 0},
    "a pair of three classes": {"model": "svm", "standardize": True, "pair": [1, 2], "positive": 1},
    "no penalty": SPLIT | {"penalty": False},
    **{name: SPLIT | {"features": name} for name in ("squares", "products", "sum_of_squares")},
    "cubic": SPLIT | {"features": "cubic", "standardize": True},
    "linear SVM": SPLIT | {"model": "svm", "C": 10, "threshold": -0.4, "positive": 0},
    "poly": SPLIT
    | {"model": "svm", "kernel": "poly", "features": "quadratic", "standardize": True},
    "five classes": SPLIT | {"model": "svm", "kernel": "rbf", "dataset": "clusters", "classes": 5},
    "hard margin": {"model": "svm", "dataset": "blobs", "hard_margin": True},
    "text": MANY | {"C": 0.03, "threshold": 0.2, "class_weight": "balanced"},
    "text, SVM": MANY | {"model": "svm", "kernel": "rbf", "C": 0.1, "class_weight": "balanced"},
    "curve of errors": SPLIT | CURVE | {"penalty": False},
    "curve of gamma": SPLIT | CURVE | {"model": "svm", "kernel": "rbf", "tuned": "gamma"},
    "curve of AUC": MANY | CURVE | {"scoring": "roc_auc", "positive": 0},
    "curve of log loss": SPLIT | CURVE | {"scoring": "neg_log_loss"},
    "four rows a class": {"dataset": "blank", "added": FOUR_A_CLASS, "cross_validate": True},
}
# These are warned of, for ties that such data does not have.
AGREEING_WITHOUT_TIES = {
    "neighbours": SPLIT | {"model": "knn", "k": 9, "weights": "distance"},
    "tree": SPLIT | {"model": "tree", "max_depth": 2},
}


def errors_in(output):
    return dict(re.findall(r"^(.* error): (.*)%$", output, re.MULTILINE))


def errors_on_screen(driver):
    shown = measures_on_screen(driver.state["markup"])
    return errors_in("\n".join(f"{name}: {text}" for name, text in shown.items()))


def output_of(code, capsys):
    exec(code, {"__name__": "__main__"})
    return capsys.readouterr().out


@pytest.fixture
def cell_of(tmp_path, monkeypatch):
    """Gives a playground's cell as code, with its files in the working folder."""
    monkeypatch.chdir(tmp_path)

    def unpacked(packed):
        return zlib.decompress(urlsafe_b64decode(packed + "=="))

    def code(driver):
        fields = dict(parse_qsl(exported(driver, "open_in_cell").removeprefix("embed/cell.html#")))
        if "file" in fields:
            (tmp_path / fields["name"]).write_bytes(unpacked(fields["file"]))
        return unpacked(fields["code"]).decode()

    return code


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", AGREEING)
def test_the_script_prints_what_the_screen_shows(name, capsys):
    case = case_of(AGREEING[name])
    output = output_of(case.script, capsys)
    count, differences = compare(case, output)
    assert (count >= 3, differences) == (True, [])
    assert ("may differ" in output) == (case.settings.get("model") == "svm")


@pytest.mark.parametrize("name", AGREEING_WITHOUT_TIES)
def test_without_ties_a_trees_and_neighbours_numbers_are_the_screens_too(name, capsys):
    case = case_of(AGREEING_WITHOUT_TIES[name])
    lines = output_of(case.script, capsys).splitlines()
    shown = measures_on_screen(case.driver.state["markup"])
    assert len(shown) == 6
    assert {f"{name}: {text}" for name, text in shown.items()} <= set(lines)


def test_scripts_of_random_tables_print_what_the_screen_shows_with_no_warning():
    cases = [random_case(seed) for seed in SEEDS]
    assert_scripts_agree(cases, run_scripts(cases, sys.executable))


def test_a_wrong_sign_or_digit_would_be_noticed(capsys):
    case = case_of(SPLIT | {"positive": 0})
    assert compare(case, output_of(case.script, capsys))[1] == []
    for right, wrong in ("sign=-1", "sign=1"), ("C=1.0", "C=1.01"):
        assert compare(case, output_of(case.script.replace(right, wrong), capsys))[1]


def test_libsvm_is_left_to_finish_a_slow_fit(capsys):
    """It takes over ten million steps. Stopped short of that, its AUC is another."""
    y = np.arange(400) < 14
    X = (np.random.default_rng(0).normal(size=(400, 2)) + 1.2 * y[:, None]) * [30, 2] + [100, 5]
    table = "\n".join(["a,b,ill", *map("{},{},{}".format, *X.T, y)])
    case = case_of({"table": table, "model": "svm", "C": 32, "class_weight": "balanced"} | DECIDE)
    shown = measures_on_screen(case.driver.state["markup"])["Training AUC"]
    assert f"Training AUC: {shown}\n" in output_of(case.script, capsys)


@pytest.mark.filterwarnings("ignore::boundarylab.ConvergenceWarning")
def test_random_cells_print_the_errors_on_screen(capsys, cell_of):
    for seed in SEEDS:
        driver = random_case(seed).driver
        assert errors_in(output_of(cell_of(driver), capsys)) == errors_on_screen(driver), seed


def copied_column_csv():
    return "\n".join(["a,b,twice,y", *(f"{i % 7},{i % 5},{i % 7 * 2},{i % 2}" for i in range(40))])


def salaries_csv():
    random = np.random.default_rng(0)
    age, salary = random.integers(18, 60, 60), random.integers(15, 150, 60) * 1000
    bought = age / 10 + salary / 50_000 + random.normal(size=60) > 5.5
    return "\n".join(["age,salary,bought", *map("{},{},{}".format, age, salary, bought)])


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"model": "svm", "table": salaries_csv()}, "single precision"),
        (
            {"model": "svm", "x": "flipper_length_mm", "y": "body_mass_g", "C": 100},
            "be slow",
        ),
        ({"model": "svm", "table": rare_csv(), "C": 0.1}, "ranks the rows by its own error"),
        (
            {"table": copied_column_csv(), "inputs": ["a", "b", "twice"], "penalty": False},
            "a sum of",
        ),
        ({"dataset": "blank", "added": [[0, 0, 0], [1, 1, 0], [0, 1, 1], [1, 0, 1]]}, "scores tie"),
        ({"dataset": "blobs", "penalty": False}, "no optimum"),
        ({"second_model": "mlp"}, "other first weights"),
    ],
    ids=["salaries", "grams", "flat", "collinear", "tied", "separable", "network"],
)
def test_where_scikit_learn_may_differ_the_page_and_the_script_say_why_first(settings, reason):
    driver = Driver("playground", **settings)
    assert reason in unescape(driver.state["markup"])
    script = exported(driver, "save_script")
    assert script.index(reason) < script.rindex("model.fit(")


@pytest.mark.parametrize(
    "settings",
    [
        SPLIT | {"model": "mlp", "n": 600},
        {"model": "svm", "C": 10, "test_fraction": 0.3},
        {"model": "knn", "test_fraction": 0.3},
        {"model": "tree", "max_depth": None, "test_fraction": 0.3},
    ],
    ids=["random start", "single precision", "tied distances", "tied splits"],
)
def test_where_scikit_learn_chooses_otherwise_errors_agree_to_three_points(settings, capsys):
    driver = Driver("playground", **settings)
    theirs = errors_in(output_of(exported(driver, "save_script"), capsys))
    for name in ("Training error", "Test error"):
        assert float(theirs[name]) == pytest.approx(float(errors_on_screen(driver)[name]), abs=3)


def test_a_hard_margin_that_does_not_exist_is_not_fitted(capsys, cell_of):
    driver = Driver("playground", model="svm", hard_margin=True, second_model="knn")
    for code in (exported(driver, "save_script"), cell_of(driver)):
        output = output_of(code, capsys)
        assert "There is no fit. No hard margin parts Adelie and Chinstrap" in output
        (error,) = map(float, errors_in(output).values())
        assert error == pytest.approx(100 * driver.results["second"]["train_error"], abs=1)


@pytest.mark.parametrize(
    "settings",
    [
        *({"model": model, "test_fraction": 0.2, "standardize": True} for model in MODELS),
        *({"model": model, "test_fraction": 0.2} for model in ("lda", "qda", "naive_bayes")),
        {"dataset": "clusters", "classes": 4, "seed": 3, "test_fraction": 0.4, "split_seed": 2},
        SPLIT | {"features": "squares", "penalty": False},
        SPLIT | {"features": "cubic", "model": "svm", "threshold": 0.7},
        {"y": "", "test_fraction": 0.5, "edits": [[4]]},
        MANY | {"C": 0.01, "threshold": 0.2},
        MANY | {"C": 0.01, "edits": [[0, 2]]},
        {"x": "island", "y": "sex", "test_fraction": 0.3},
        {"x": "island", "y": "bill_depth_mm", "test_fraction": 0.3, "edits": [[0, 2], [5]]},
        {"table": rare_csv(), "class_weight": "balanced", "test_fraction": 0.3},
    ],
    ids=lambda settings: str(settings)[:80],
)
def test_the_cell_reproduces_the_errors_in_a_dozen_lines_or_so(settings, capsys, cell_of):
    driver = Driver("playground", **settings)
    code = cell_of(driver)
    assert "sklearn" not in code
    assert len(list(filter(None, code.splitlines()))) <= (13 if "threshold" in settings else 11)
    theirs = errors_in(output_of(code, capsys))
    assert (len(theirs), theirs) == (2, errors_on_screen(driver))


def test_a_class_added_by_hand_keeps_its_place_in_a_cell(cell_of):
    """Its name, A, would sort before the penguins', and so take their colour and win their ties."""
    driver = Driver("playground", model="knn", k=2, added=[[40, 18, 3], [45, 15, 3]])
    variables = {}
    exec(cell_of(driver), variables)
    assert "class_names=['Adelie', 'Chinstrap', 'Gentoo', 'A']" in cell_of(driver)
    assert variables["y"].tolist() == driver.widget.data().y.tolist()
    assert np.mean(variables["predicted"] != variables["y"]) == driver.results["train_error"]


def test_names_stay_text_in_code(capsys, cell_of):
    driver = Driver("playground", table=nasty_csv().decode(), table_name="../'x\".csv")
    output = output_of(exported(driver, "save_script"), capsys)
    assert f"Classes: {sorted(NASTY_NAMES[2:])}" in output
    assert all(f" {name}\n" in output for name in NASTY_NAMES[:2])
    variables = {}
    exec(cell_of(driver), variables)
    assert set(variables["y"]) == set(NASTY_NAMES[2:])
