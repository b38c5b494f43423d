"""What can be taken away from the playground, and opened again."""

import ast
import csv
import json
import zlib
from base64 import urlsafe_b64decode
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from support.drive import Driver
from support.playground import MODELS, NASTY_NAMES, blobs_csv, exported, nasty_csv

SAMPLES = Path(__file__).parents[1] / "samples"
SPLIT = {"dataset": "moons", "noise": 2, "test_fraction": 0.3, "added": [[0.1, 0.2, 1]]}


def printed_by(code, capsys):
    """Run exported code, and read back each "name: value" that it prints, in order."""
    exec(code, {"__name__": "__main__"})
    found = {}
    for name, _, value in (line.partition(": ") for line in capsys.readouterr().out.splitlines()):
        if value and name.isidentifier():
            found.setdefault(name, []).append(ast.literal_eval(value))
    return found


def cell_code(driver):
    packed = exported(driver, "open_in_cell").removeprefix("embed/cell.html#v=1&code=")
    return zlib.decompress(urlsafe_b64decode(packed + "==")).decode()


def worked_on():
    driver = Driver("playground", model="svm", kernel="rbf", C=3.7, second_model="tree")
    driver.upload("open_file", "odd.csv", nasty_csv())
    driver.set(test_fraction=0.25, tool="brush", new_class=4)
    driver.pointer("tap", (5, 2))
    driver.drag("point", 3, (1, 1))
    return driver


@pytest.mark.parametrize(
    "settings",
    [
        {"test_fraction": 0.25, "edits": [[0], [1, 50, 15, 2]]},
        {"standardize": True, "y": "body_mass_g", "C": 0.1},
        {"y": ""},
        SPLIT | {"penalty": False},
        *(SPLIT | {"features": name} for name in ("squares", "products", "sum_of_squares")),
        SPLIT | {"features": "cubic", "standardize": True},
        SPLIT | {"model": "svm", "C": 10},
        SPLIT | {"model": "svm", "kernel": "poly", "features": "quadratic", "standardize": True},
        SPLIT | {"model": "svm", "kernel": "rbf", "dataset": "clusters", "classes": 5},
        {"model": "svm", "dataset": "blobs", "hard_margin": True},
        SPLIT | {"model": "knn", "k": 9, "weights": "distance"},
        SPLIT | {"model": "tree", "max_depth": 2},
    ],
    ids=str,
)
def test_the_script_reproduces_the_numbers(settings, capsys):
    driver = Driver("playground", **settings)
    theirs = printed_by(exported(driver, "save_script"), capsys)
    assert {"train_error", "train_confusion"} <= set(theirs)
    assert ("test_error" in theirs) == ("test_fraction" in settings)
    for name, (value,) in theirs.items():
        if name in ("coef", "intercept") or name.endswith("log_loss"):
            assert np.allclose(value, driver.results[name], rtol=1e-3, atol=1e-6), name
        else:
            assert value == driver.results[name], name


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
    theirs = printed_by(exported(driver, "save_script"), capsys)
    for name in ("train_error", "test_error"):
        assert theirs[name][0] == pytest.approx(driver.results[name], abs=0.03)


@pytest.mark.parametrize("settings", [{"penalty": False}, {"model": "svm", "tuned": "gamma"}])
def test_the_script_has_the_curve_and_the_second_model(settings, capsys):
    more = {"kernel": "rbf", "cross_validate": True, "folds": 4, "second_model": "knn"}
    driver = Driver("playground", **SPLIT, **more, **settings)
    theirs, ours = printed_by(exported(driver, "save_script"), capsys), driver.results
    assert theirs["cv_error"][0] == pytest.approx(ours["cross_validation"]["error"])
    assert theirs["test_error"] == pytest.approx([ours["test_error"], ours["second"]["test_error"]])


@pytest.mark.parametrize(
    "settings",
    [
        *({"model": model, "test_fraction": 0.2, "standardize": True} for model in MODELS),
        {"dataset": "clusters", "classes": 4, "seed": 3, "test_fraction": 0.4, "split_seed": 2},
        SPLIT | {"features": "squares", "penalty": False},
        SPLIT | {"features": "cubic", "model": "svm"},
        {"y": "", "test_fraction": 0.5, "edits": [[4]]},
    ],
    ids=str,
)
def test_the_cell_reproduces_the_errors(settings, capsys):
    driver = Driver("playground", **settings)
    code = cell_code(driver)
    theirs = printed_by(code, capsys)
    assert "sklearn" not in code
    for name in ("train_error", "test_error"):
        assert theirs[name][0] == pytest.approx(driver.results[name])


def test_names_stay_text_in_code(capsys):
    driver = Driver("playground", table=nasty_csv().decode())
    theirs = printed_by(exported(driver, "save_script"), capsys)
    assert (theirs["terms"], theirs["classes"]) == ([NASTY_NAMES[:2]], [sorted(NASTY_NAMES[2:])])
    variables = {}
    exec(cell_code(driver), variables)
    assert set(variables["y"]) == set(NASTY_NAMES[2:])


def test_csv_holds_no_formula_and_reads_back_the_same():
    driver = worked_on()
    text = exported(driver, "save_csv")
    cells = {cell for row in csv.reader(text.lstrip("\ufeff").splitlines()) for cell in row}
    assert "'" + NASTY_NAMES[2] in cells
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    again = Driver("playground")
    assert again.upload("open_file", "again.csv", text.encode()) == {}
    ours, theirs = driver.widget.data(), again.widget.data()
    assert theirs.source.columns == ours.source.columns
    assert np.array_equal(theirs.X, ours.X)
    assert np.array_equal(np.take(theirs.class_names, theirs.y), np.take(ours.class_names, ours.y))


def test_numbers_as_labels_stay_numbers_in_csv():
    driver = Driver("playground", table="a,b,label\n-1.5,2,-3\n0.5,1,7\n2,0.25,7\n")
    assert exported(driver, "save_csv").splitlines()[1] == '-1.5,2.0,"-3"'


def test_the_svg_stands_alone_with_axes_legend_and_names_as_text():
    driver = worked_on()
    root = ElementTree.fromstring(exported(driver, "save_svg"))
    texts = [node.text for node in root.iter("{http://www.w3.org/2000/svg}text")]
    assert {*NASTY_NAMES, "(2) Decision tree", "boundary"} <= set(texts)
    assert len(list(root.iter("{http://www.w3.org/2000/svg}image"))) == 2
    assert "light-dark" not in exported(driver, "save_svg")
    driver.set(table="a\x01,b,c\n1,2,x\n3,5,y\n4,4,y\n")
    ElementTree.fromstring(exported(driver, "save_png"))


def test_a_link_and_a_project_restore_everything():
    driver, by_link, by_file = worked_on(), Driver("playground"), Driver("playground", k=3)
    fragment = exported(driver, "copy_link").removeprefix("playground.html")
    assert by_link.send(kind="address", fragment=fragment) == {}
    assert by_file.upload("open_file", "p.json", exported(driver, "save_project").encode()) == {}
    for again in (by_link, by_file):
        assert again.widget.settings() == driver.widget.settings()
        for name in ("train_confusion", "test_confusion", "n_support"):
            assert again.results[name] == driver.results[name]


def test_a_file_that_is_no_longer_shown_is_not_shared():
    driver = worked_on()
    driver.set(dataset="moons")
    assert "odd.csv" in driver.state["markup"]
    assert "onerror" not in exported(driver, "save_project")
    assert "odd.csv" not in exported(driver, "save_project")


def test_what_is_too_large_for_a_link_or_a_cell_goes_in_a_project():
    driver, again = Driver("playground", table=blobs_csv(5000).decode()), Driver("playground")
    assert "Save a project" in driver.press("copy_link")["rejected"]
    assert "at most 2,000 rows" in driver.press("open_in_cell")["rejected"]
    again.upload("open_file", "renamed.txt", exported(driver, "save_project").encode())
    assert again.results["train_confusion"] == driver.results["train_confusion"]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:-20], "cut short"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer"),
        (lambda text: text.replace('"settings"', '"other"'), "damaged"),
        (lambda text: text.replace('"k": 5', '"k": -5'), "k must be"),
        (lambda text: text.replace('"k": 5', '"k": NaN'), "k must be"),
        (lambda text: '{"a": 1}', "not a playground project"),
    ],
)
def test_a_damaged_project_is_named_and_the_work_stays(damage, words):
    text, driver = exported(Driver("playground"), "save_project"), Driver("playground", C=7)
    assert words in driver.upload("open_file", "p.json", damage(text).encode())["rejected"]
    assert driver.widget.C == 7


def test_the_version_1_link_still_opens():
    driver = Driver("playground")
    fragment = (SAMPLES / "playground-v1.link").read_text().strip().partition("#")[2]
    assert driver.send(kind="address", fragment=fragment) == {}
    assert driver.widget.added == [[0.5, 0.25, 1], [-1, 1, 2]]
    assert driver.results["n_support"] == 43
    assert driver.results["train_confusion"] == [[42, 3, 0], [2, 44, 0], [1, 0, 0]]
    assert driver.results["test_confusion"] == [[14, 1, 0], [0, 14, 0], [0, 0, 0]]


def test_the_version_1_project_still_opens():
    driver, content = Driver("playground"), (SAMPLES / "playground-v1.json").read_bytes()
    assert driver.upload("open_file", "playground-v1.json", content) == {}
    assert json.loads(content)["settings"].items() <= driver.widget.settings().items()
    assert driver.results["classes"] == ["chêne", "orme"]
    assert driver.results["n_left_out"] == 1
    assert driver.results["train_confusion"] == [[7, 2], [2, 7]]
    assert driver.results["test_confusion"] == [[0, 2], [2, 2]]
