"""Choosing, opening and editing the playground's data."""

import re
from itertools import permutations

import numpy as np
import pytest

from boundarylab.figure.page.markup import html_of
from support.drive import Driver
from support.playground import MODELS, NASTY_NAMES, blobs_csv, exported, nasty_csv, shown_table

CLEAN = "len,wid,kind\n1.5,2.25,é\n2.5,1.75,é\n3.5,0.5,b\n4.25,3.5,b\n2.75,2.5,b\n"


def sweep(driver, *places):
    driver.pointer("grab", places[0])
    for place in places:
        driver.pointer("drag", place)
    driver.pointer("drop", places[-1])


def test_settings_given_together_hold_in_any_order():
    settings = {"dataset": "iris", "x": "sepal width (cm)", "edits": [[0]], "selected": 1}
    for order in permutations(settings):
        driver = Driver("playground")
        assert driver.set(**{name: settings[name] for name in order})["n"] == 149
        assert settings.items() <= driver.widget.settings().items()
        assert driver.widget.y == "petal width (cm)"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"x": "beak"}, "no column “beak”"),
        ({"x": "island", "inputs": ["year"]}, "an axis only as an input"),
        ({"x": "island", "edits": [[0, 1, 1, 0]]}, "cannot move along it"),
        ({"x": "year", "label": "year"}, "is the label"),
        ({"test_rows": [342]}, "rows below 342"),
        ({"set_aside": {"iris": 1}}, "set_aside must"),
        ({"version": 4}, "version 4"),
        ({"label": "body_mass_g"}, "94 different values"),
        ({"dataset": "file"}, "no table yet"),
        ({"dataset": "moons", "x": "bill_length_mm"}, "no choice of columns"),
        ({"edits": [[342]]}, "Edit 1"),
        ({"edits": [[1], [1]]}, "Edit 2"),
        ({"edits": [[1, 0, 0, 12]]}, "class from 0 to 11"),
        ({"added": [[1, "2", 0]]}, "Point 1"),
        ({"pair": [1, 1]}, "two different classes"),
        ({"pair": [[], {}]}, "two different classes"),
        ({"selected": 10**30}, "no row"),
        ({"inputs": ["beak"]}, "no column “beak”"),
        ({"inputs": ["sex", "sex"]}, "different columns"),
        ({"inputs": [[]]}, "different columns"),
        ({"inputs": ["species"]}, "is the label"),
        ({"inputs": [f"c{index}" for index in range(101)]}, "at most 100"),
        ({"inputs": ["year"], "dataset": "moons"}, "no choice of columns"),
        ({"inputs": ["year", "sex"], "added": [[1, 1, 0]]}, "not moved or added"),
        ({"inputs": ["year", "sex"], "held": {"sex": "other"}}, "held must"),
        ({"positive": 3}, "from 0 to 2"),
        ({"threshold": 1.5}, "from 0 to 1"),
        ({"table": "nothing"}, "one column"),
    ],
)
def test_a_bad_setting_changes_nothing(settings, words):
    driver = Driver("playground", added=[[40, 15, 1]])
    before = driver.widget.settings(), driver.results
    assert words in driver.refusal(C=3, **settings)
    driver.send(kind="redraw")
    assert (driver.widget.settings(), driver.results) == before
    assert not driver.widget.history.past


@pytest.mark.parametrize("settings", [{}, {"dataset": "blank"}, {"dataset": "iris", "y": ""}])
def test_there_is_one_undo_and_redo_is_beside_it(settings):
    driver = Driver("playground", **settings)
    buttons = re.findall(r'data-action="(\w+)"', html_of(driver.widget, driver.view))
    assert (buttons.count("undo"), buttons[-3:]) == (1, ["undo", "redo", "reset"])


def test_drag_add_relabel_and_remove_are_each_one_step_of_undo():
    driver = Driver("playground")
    steps = [driver.widget.data()]
    driver.drag("point", 0, (55, 20))
    steps.append(driver.widget.data())
    driver.set(tool="add", new_class=2)
    driver.pointer("tap", (33, 14))
    steps.append(driver.widget.data())
    driver.set(tool="relabel", new_class=1)
    driver.pointer("tap", (33.1, 14))
    steps.append(driver.widget.data())
    driver.set(tool="remove")
    sweep(driver, (35, 18), (38, 18), (41, 18))
    steps.append(driver.widget.data())

    assert steps[1].X[0].tolist() == [55, 20]
    assert (steps[2].X[-1].tolist(), steps[2].y[-1], steps[3].y[-1]) == ([33, 14], 2, 1)
    assert len(steps[4].y) == driver.results["n"] < 330
    for action, expected in [
        *(("undo", s) for s in steps[-2::-1]),
        *(("redo", s) for s in steps[1:]),
    ]:
        driver.press(action)
        assert np.array_equal(driver.widget.data().X, expected.X)
        assert np.array_equal(driver.widget.data().y, expected.y)


@pytest.mark.parametrize("change", [{"model": "tree"}, {"C": 5}, {"dataset": "moons"}, None])
def test_undo_takes_back_the_whole_of_the_last_change_even_a_reset(change):
    driver = Driver("playground")
    driver.set(model="svm", test_fraction=0.3, positive=2, threshold=0.4)
    driver.drag("point", 0, (55, 20))

    def state():
        return driver.widget.settings(), driver.results["test_confusion"]

    before = state()
    driver.set(**change) if change else driver.press("reset")
    after = state()
    driver.press("undo")
    assert state() == before
    driver.press("redo")
    assert state() == after != before


def test_undo_leaves_the_pick_on_a_point_that_the_reader_picked():
    added = [[0, 0, 0], [1, 0, 0], [2, 2, 1], [3, 2, 1]]
    driver = Driver("playground", dataset="blank", added=added, tool="move")
    driver.set(selected=1)
    assert not driver.widget.history.past
    driver.pointer("erase", (0, 0), "point", 0)
    driver.set(selected=2)
    for action, place in (("undo", [1, 0, 0]), ("redo", [3, 2, 1])):
        driver.press(action)
        assert driver.widget.added[driver.widget.selected] == place


def test_undo_gives_up_a_file_that_waits_and_nothing_else():
    driver = Driver("playground")
    driver.set(model="tree")
    assert driver.upload("open_file", "odd.csv", b"a,b\n1,x\n2,x\n")["rejected"]
    assert "give_up_file" in driver.state["markup"]
    driver.press("undo")
    assert ("give_up_file" in driver.state["markup"], driver.widget.model) == (False, "tree")


def test_the_brush_draws_on_a_blank_page_in_any_class():
    driver = Driver("playground", dataset="blank", tool="brush")
    for new_class, height in ((0, -2), (2, 2)):
        driver.set(new_class=new_class)
        sweep(driver, *((x, height) for x in range(-3, 4)))
    data = driver.widget.data()
    assert driver.results["classes"] == ["A", "B", "C"]
    assert np.bincount(data.y).tolist() == [21, 0, 21]
    assert abs(abs(data.X[:, 1]) - 2).max() < 0.4
    assert driver.results["train_error"] == 0
    driver.press("undo")
    assert driver.results["n"] == 21


def test_edits_do_not_reshuffle_the_split_or_move_the_plot():
    driver = Driver("playground", test_fraction=0.3)
    data, box = driver.widget.data(), driver.view.plots[0].box
    held_out = set(data.ids[data.test].tolist())
    driver.drag("point", int(data.test[0]), (61, 22))
    driver.pointer("erase", data.X[data.train[0]], "point", int(data.train[0]))
    driver.set(tool="relabel", new_class=2)
    sweep(driver, (35, 18), (41, 18))
    driver.set(tool="add")
    driver.pointer("tap", (33, 14))
    after = driver.widget.data()
    assert len(driver.widget.edits) > 5
    assert set(after.ids[after.test].tolist()) == held_out
    assert (
        driver.view.plots[0].box
        == box
        == Driver("playground", **driver.widget.settings()).view.plots[0].box
    )


def test_a_late_second_tap_does_not_remove_the_next_point():
    driver = Driver("playground", dataset="blank", added=[[-2, 0, 0], [2, 0, 1], [2, 1, 1]])
    for _ in range(2):
        driver.pointer("erase", (-2, 0), "point", 0)
    assert driver.widget.added == [[2, 0, 1], [2, 1, 1]]


@pytest.mark.parametrize("change", [{"dataset": "moons"}, {"table": CLEAN}])
def test_undo_brings_back_edits_that_new_data_replaced(change):
    driver = Driver("playground")
    driver.drag("point", 0, (55, 20))
    driver.set(**change)
    assert driver.widget.edits == []
    driver.press("undo")
    assert (driver.widget.x, driver.widget.edits) == ("bill_length_mm", [[0, 55, 20, 0]])


def test_a_drawing_waits_while_other_data_is_shown():
    driver = Driver("playground")
    driver.set(dataset="blank")
    assert driver.widget.tool == "add"
    driver.pointer("tap", (1, 1))
    for dataset, n in (("moons", 200), ("iris", 150), ("blank", 1)):
        assert driver.set(dataset=dataset)["n"] == n
    driver.set(dataset="moons")
    assert Driver("playground", **driver.widget.settings()).set(dataset="blank")["n"] == 1
    assert '"drawing": []' in exported(driver, "save_project")
    driver.press("undo")
    assert (driver.widget.added, driver.widget.drawing) == ([[1, 1, 0]], [])


def test_the_same_file_opened_again_is_as_it_was_saved():
    driver = Driver("playground")
    driver.upload("open_file", "leaves.csv", CLEAN.encode())
    driver.set(edits=[[0]])
    driver.upload("open_file", "leaves.csv", CLEAN.encode())
    assert driver.results["n"] == 5
    driver.press("undo")
    assert driver.results["n"] == 4


def test_a_menu_shows_the_choice_that_is_in_effect():
    points = [[0, 0, 1], [1, 1, 2]]
    driver = Driver("playground", dataset="blank", added=points, model="svm", kernel="poly")
    assert "selected>B and C</option>" in driver.state["markup"]
    assert "A and B" not in driver.state["markup"]
    driver.set(dataset="moons", cross_validate=True, tuned="degree")
    driver.set(kernel="rbf")
    assert "selected>Cost C</option>" in driver.state["markup"]


def test_long_class_names_are_told_apart():
    stem = "Pygoscelis of the Palmer Archipelago, on the island of "
    rows = (f'{i},{i % 3}.5,"{stem}{("Dream", "Biscoe")[i > 3]}"' for i in range(8))
    driver = Driver("playground", table="\n".join(["a,b,kind", *rows]))
    assert [key.label for key in driver.view.legend[:2]] == ["…Biscoe", "…Dream"]
    assert list(shown_table(driver.state["markup"], "Training")) == ["…Biscoe", "…Dream"]


def test_an_edit_does_not_send_the_table_again():
    driver = Driver("playground", table=blobs_csv(3000).decode())
    driver.pointer("drag", (0, 0), "point", 7)
    assert set(driver.state["settings"]) == {"edits"}
    assert driver.widget.data().X[driver.widget.data().drawn[7]].tolist() == [0, 0]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        ("My leaves\n\n" + CLEAN.replace(",", " , ") + "NA,1,b\n").encode("utf-8-sig"),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(content):
    driver, clean = Driver("playground"), Driver("playground", table=CLEAN).results
    assert driver.upload("open_file", "leaves.csv", content) == {}
    assert driver.results | {"n_left_out": 0} == clean
    assert (driver.widget.x, driver.widget.y, driver.widget.label) == ("len", "wid", "kind")


def test_rows_left_out_are_counted_with_the_reason():
    driver = Driver("playground", table=CLEAN + "NA,1,b\n1,2,\n")
    assert "2 rows left out: 1 with no value for “len” (line 7)" in driver.state["markup"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"PK\x03\x04 and so on", "workbook"),
        (b"a,b\n" + b"".join(b"%d kg,%d\n" % (n, n % 2) for n in range(60)), "any units"),
        ("\n".join(["a,b,c", *(f"{i},{i * i},n{i}" for i in range(300))]).encode(), "label"),
        (b"", "empty"),
        (b"a,b,c\n" + b"1,2,x\n3,4,y\n" * 50_001, "100,000"),
    ],
    ids=["workbook", "words", "labels", "empty", "long"],
)
def test_an_unusable_file_is_named_and_the_work_stays(content, words):
    driver = Driver("playground", table=CLEAN, added=[[1, 1, 0]])
    before = driver.widget.settings()
    assert words in driver.upload("open_file", "bad.csv", content)["rejected"]
    assert driver.widget.settings() == before


@pytest.mark.parametrize("model", ["logistic", "svm"])
def test_names_stay_text_in_the_page(model):
    driver = Driver("playground", model=model, tool="add", features="quadratic")
    driver.upload("open_file", "<img>.csv", nasty_csv())
    driver.set(selected=0)
    assert "<img" not in driver.state["markup"]
    assert "&lt;img src=x onerror=alert(1)&gt;" in driver.view.formulas[0]
    assert NASTY_NAMES[1] in driver.view.formulas[0]


@pytest.mark.parametrize("scale", [1e-320, 1e-9, 1e9, 1e99])
@pytest.mark.parametrize("model", MODELS)
def test_extreme_units_give_a_fit_or_a_reason(model, scale):
    rows = (f"{(i + 0.5) * scale!r},5,{'AB'[i > 3]}" for i in range(8))
    table = "\n".join(["a,b,label", *rows])
    driver = Driver("playground", table=table, model=model, features="cubic", added=[[1, 1, 0]])
    assert driver.results["train_error"] is not None or driver.results["warning"]
    if scale > 1e-100:
        assert driver.set(added=[], standardize=True, k=1)["train_error"] == 0
