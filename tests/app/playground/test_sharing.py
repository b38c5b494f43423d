"""What a link or a snippet carries of the reader's own table."""

import json
import zlib
from base64 import urlsafe_b64decode
from urllib.parse import parse_qs

import numpy as np
import pytest

from boundarylab.figure.page import links
from boundarylab.playground.playground import Playground
from support.drive import Driver
from support.playground import exported

ROWS = [(k, 40 + k * 7 % 23, k * k % 13 / 7, "ab"[k % 3 == 0], k % 2) for k in range(30)]
COLUMNS = {"x": "age", "y": "dose", "label": "ill"}
PLAIN = "name,age,dose,ward,ill\n" + "".join(
    f"Pupil {k},{a},{d!r},{w},{i}\n" for k, a, d, w, i in ROWS
)
FILES = {
    "plain": (PLAIN, COLUMNS),
    "decimal commas": (PLAIN.replace(",", ";").replace(".", ","), COLUMNS),
    "a title and a total": (f"Pupil list\n\n{PLAIN}Total,1500,25,,15\n", COLUMNS),
    "gaps": (PLAIN.replace("Pupil 3,61", "Pupil 3,NA").replace("Pupil 5", ""), COLUMNS),
    "a text input": (PLAIN, COLUMNS | {"inputs": ["age", "dose", "ward"], "held": {"ward": "b"}}),
    "a class called NA": (PLAIN.replace(",a,", ",NA,"), COLUMNS | {"label": "ward", "missing": []}),
    "no header": (PLAIN.partition("\n")[2], {}),
    "one feature": (PLAIN, COLUMNS | {"y": ""}),
}


def opened(text=PLAIN, settings=COLUMNS):
    driver = Driver("playground")
    assert driver.upload("open_file", "class.csv", text.encode()) == {}
    driver.set(**settings)
    return driver


def fragment_of(driver):
    return driver.press("copy_link")["effect"]["content"].partition("#")[2]


@pytest.mark.parametrize(("text", "settings"), FILES.values(), ids=list(FILES))
def test_a_link_gives_the_same_fit_without_the_other_columns(text, settings):
    driver = opened(text, settings)
    driver.set(test_fraction=0.3, edits=[[4], [7, 1]])
    fragment, linked = fragment_of(driver), Driver("playground")
    assert "Pupil" not in json.dumps(links.settings_in(fragment, Playground))
    assert linked.send(kind="address", fragment=fragment) == {}
    for name in ("coef", "intercept", "train_error", "test_error"):
        assert np.allclose(linked.results[name], driver.results[name], rtol=1e-9, atol=0)
    assert driver.widget.table == opened(text, settings).widget.table


def test_it_says_what_it_carries_and_all_can_be_asked_for():
    driver = opened()
    assert (
        "A link carries 3 of the 5 columns of “class.csv”, in the 30 rows in use: age, dose, ill."
        in driver.state["markup"]
    )
    assert "Pupil" in driver.press("save_project")["effect"]["content"]
    driver.set(all_columns=True)
    assert "carries every column" in driver.send(kind="share")["shared"]["carries"]
    table = links.settings_in(fragment_of(driver), Playground)["table"]
    assert table == PLAIN.replace(".0,", ",")


SECRET = "SECRET"
PRIVATE_NUMBER = "987.654"
MESSY = (
    f"{SECRET} title\n\n"
    + PLAIN.replace("Pupil 2,54", f"{SECRET} removed,{PRIVATE_NUMBER}")
    .replace("Pupil 3,61", f"{SECRET} left out,")
    .replace("Pupil 9,57", f"Pupil 9,{PRIVATE_NUMBER}")
    + f"Total,1500,25,,15\n{SECRET} footnote\n"
)


@pytest.mark.parametrize("all_columns", [False, True])
def test_nothing_of_the_file_leaves_but_the_rows_in_use_as_they_stand(all_columns):
    driver = Driver("playground", dataset="blank", added=[[float(PRIVATE_NUMBER), 1, 0]])
    driver.upload("open_file", "class.csv", MESSY.encode())
    driver.set(**COLUMNS, all_columns=all_columns, test_fraction=0.3, threshold=0.4)
    driver.set(edits=[[2], [8, 50, 1, 1]], added=[[45, 1, 2]], selected=8)
    assert f"in the {driver.results['n']} rows in use" in driver.state["markup"]
    cell = parse_qs(driver.press("open_in_cell")["effect"]["content"].partition("#")[2])
    exports = [
        json.dumps(links.settings_in(fragment_of(driver), Playground)),
        json.dumps(driver.send(kind="share")),
        *(zlib.decompress(urlsafe_b64decode(cell[p][0] + "==")).decode() for p in ("code", "file")),
        *(exported(driver, action) for action in ("save_csv", "save_script", "save_svg")),
    ]
    for export in exports:
        assert SECRET not in export
        assert PRIVATE_NUMBER not in export
    linked = Driver("playground")
    assert linked.send(kind="address", fragment=fragment_of(driver)) == {}
    assert linked.widget.table.count("\n") == 1 + driver.results["n"] == 30
    for name in ("n", "n_test", "classes", "test_confusion", "train_confusion", "picked"):
        assert linked.results[name] == driver.results[name]
    assert np.allclose(linked.results["coef"], driver.results["coef"], rtol=1e-9, atol=0)


def test_the_positive_class_is_carried_by_its_name():
    text = "a,b,kind\n" + "".join(
        f"{k},{k * k % 7},{('elm', 'fir', 'oak')[k % 3]}\n" for k in range(12)
    )
    driver = opened(text, {"positive": 2, "edits": [[row] for row in range(0, 12, 3)]})
    linked = Driver("playground", **driver.send(kind="share")["shared"]["settings"])
    assert linked.results["classes"] == ["fir", "oak"]
    assert linked.results["classes"][linked.widget.positive] == "oak"


def test_asking_for_all_does_not_pass_to_the_next_file():
    driver = opened(settings={"all_columns": True})
    driver.upload("open_file", "other.csv", PLAIN.replace("Pupil", "Patient").encode())
    assert "Patient" not in json.dumps(driver.send(kind="share"))


def test_a_file_that_is_not_on_show_is_not_carried():
    driver = opened(settings={"dataset": "moons"})
    shared = driver.send(kind="share")["shared"]
    assert (shared["settings"]["table"], shared["carries"]) == (None, "")


def test_no_code_or_data_that_is_taken_away_names_a_row_that_was_removed():
    driver = opened(PLAIN + "Pupil X,50,1,SECRETward,SECRETclass\n", COLUMNS)
    driver.set(inputs=["age", "dose", "ward"], edits=[[30]])
    cell = parse_qs(exported(driver, "open_in_cell").partition("#")[2])
    taken = [
        *(zlib.decompress(urlsafe_b64decode(f"{cell[k][0]}==")).decode() for k in ("code", "file")),
        json.dumps(links.settings_in(fragment_of(driver), Playground)),
        *(exported(driver, action) for action in ("save_script", "save_csv")),
    ]
    assert [("dose" in text, "SECRET" in text) for text in taken] == [(True, False)] * 5


def test_a_link_keeps_test_rows_that_were_named_and_not_drawn():
    driver, linked = opened(), Driver("playground")
    driver.set(test_rows=[1, 2, 9], edits=[[0]])
    assert linked.send(kind="address", fragment=fragment_of(driver)) == {}
    assert linked.widget.data().test.tolist() == [0, 1, 8]
    assert linked.results["test_confusion"] == driver.results["test_confusion"]
