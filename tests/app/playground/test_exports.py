"""What can be taken away from the playground, and opened again."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from support.drive import Driver
from support.playground import NASTY_NAMES, PENGUIN_INPUTS, exported, nasty_csv, wide_csv

SAMPLES = Path(__file__).parents[2] / "samples"
SVG_TEXT = "{http://www.w3.org/2000/svg}text"


def worked_on():
    driver = Driver("playground", model="svm", kernel="rbf", C=3.7, second_model="tree")
    driver.upload("open_file", "odd.csv", nasty_csv())
    driver.set(test_fraction=0.25, tool="brush", new_class=4)
    driver.pointer("tap", (5, 2))
    driver.drag("point", 3, (1, 1))
    return driver


def test_csv_holds_no_formula_and_reads_back_the_same():
    driver = worked_on()
    text = exported(driver, "save_csv")
    cells = {cell for row in csv.reader(text.lstrip("\ufeff").splitlines()) for cell in row}
    assert "'" + NASTY_NAMES[2] in cells
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    again = Driver("playground")
    assert again.upload("open_file", "again.csv", text.encode()) == {}
    ours, theirs = driver.widget.data(), again.widget.data()
    assert (theirs.source.names, theirs.source.label) == (ours.source.names, ours.source.label)
    assert np.array_equal(theirs.X, ours.X)
    assert np.array_equal(np.take(theirs.class_names, theirs.y), np.take(ours.class_names, ours.y))


def test_csv_has_every_input_and_marks_the_test_rows():
    driver = Driver("playground", inputs=PENGUIN_INPUTS, test_fraction=0.3)
    header, *rows = csv.reader(exported(driver, "save_csv").lstrip("\ufeff").splitlines())
    assert header == ["split", *PENGUIN_INPUTS, "species"]
    assert rows[0][1:] == ["Torgersen", "39.1", "18.7", "3750.0", "male", "Adelie"]
    held_out = [index for index, row in enumerate(rows) if row[0] == "test"]
    assert held_out == driver.widget.data().test.tolist()


def test_numbers_as_labels_stay_numbers_in_csv():
    driver = Driver("playground", table="a,b,label\n-1.5,2,-3\n0.5,1,7\n2,0.25,7\n")
    assert exported(driver, "save_csv").splitlines()[1] == '-1.5,2.0,"-3"'


def test_the_svg_stands_alone_with_axes_legend_and_names_as_text():
    driver = worked_on()
    root = ElementTree.fromstring(exported(driver, "save_svg"))
    texts = [node.text for node in root.iter(SVG_TEXT)]
    assert {*NASTY_NAMES, "(2) Decision tree", "boundary"} <= set(texts)
    assert len(list(root.iter("{http://www.w3.org/2000/svg}image"))) == 2
    assert "var(" not in exported(driver, "save_svg")
    driver.set(table="a\x01,b,c\n1,2,x\n3,5,y\n4,4,y\n")
    ElementTree.fromstring(exported(driver, "save_png"))


def test_a_picture_says_what_it_is_of():
    settings = {"model": "svm", "kernel": "rbf", "C": 3.7, "threshold": 0.5, "positive": 2}
    driver = Driver("playground", inputs=PENGUIN_INPUTS, held={"sex": "female"}, **settings)
    root = ElementTree.fromstring(exported(driver, "save_svg"))
    words = " ".join(node.text or "" for node in root.iter(SVG_TEXT))
    for fact in ("kernel = rbf, C = 3.7", "Gentoo, above 0.5", "sex = female", "ROC", "Horst"):
        assert fact in words


def deciding_on_many_inputs():
    settings = {"class_weight": "balanced", "positive": 2, "threshold": -0.4, "test_fraction": 0.2}
    return Driver(
        "playground", inputs=PENGUIN_INPUTS, held={"sex": "female"}, model="svm", **settings
    )


def named_confusion(driver):
    """A class that was made by hand takes its place among a link's sorted labels."""
    names = driver.results["classes"]
    return {
        (part, true, predicted): count
        for part in ("train", "test")
        for true, row in zip(names, driver.results[f"{part}_confusion"] or [], strict=False)
        for predicted, count in zip(names, row, strict=True)
    }


@pytest.mark.parametrize("make", [worked_on, deciding_on_many_inputs])
def test_a_link_and_a_project_restore_everything(make):
    driver, by_link, by_file = make(), Driver("playground"), Driver("playground", k=3)
    fragment = exported(driver, "copy_link").removeprefix("playground.html")
    assert by_link.send(kind="address", fragment=fragment) == {}
    assert by_file.upload("open_file", "p.json", exported(driver, "save_project").encode()) == {}
    assert by_file.widget.settings() == driver.widget.settings()
    assert by_link.widget.settings() == driver.widget.shared().settings
    for again in (by_link, by_file):
        for name in ("train_error", "test_error", "n_support"):
            assert again.results[name] == driver.results[name]
        assert named_confusion(again) == named_confusion(driver)


def test_a_file_that_is_no_longer_shown_is_not_shared():
    driver = worked_on()
    driver.set(dataset="moons")
    assert "odd.csv" in driver.state["markup"]
    assert "onerror" not in exported(driver, "save_project")
    assert "odd.csv" not in exported(driver, "save_project")


def test_what_is_too_large_for_a_link_or_a_cell_goes_in_a_project():
    driver, again = Driver("playground", table=wide_csv(5000, 60)), Driver("playground")
    driver.set(inputs=[f"f{index}" for index in range(60)])
    assert "Save a project" in driver.press("copy_link")["rejected"]
    assert "attach it to a cell" in driver.press("open_in_cell")["rejected"]
    again.upload("open_file", "renamed.txt", exported(driver, "save_project").encode())
    assert again.results["train_confusion"] == driver.results["train_confusion"]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:-20], "cut short"),
        (lambda text: text.replace('"version": 3', '"version": 4'), "newer"),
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
