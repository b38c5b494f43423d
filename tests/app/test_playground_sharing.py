"""What a link or a snippet carries of the reader's own table."""

import json

import numpy as np
import pytest

from boundarylab.figure.page import links
from boundarylab.playground.playground import Playground
from support.drive import Driver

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
        "A link carries 3 of the 5 columns of “class.csv”: age, dose, ill."
        in driver.state["markup"]
    )
    assert "Pupil" in driver.press("save_project")["effect"]["content"]
    driver.set(all_columns=True)
    assert "carries every column" in driver.send(kind="share")["shared"]["carries"]
    assert links.settings_in(fragment_of(driver), Playground)["table"] == PLAIN


def test_asking_for_all_does_not_pass_to_the_next_file():
    driver = opened(settings={"all_columns": True})
    driver.upload("open_file", "other.csv", PLAIN.replace("Pupil", "Patient").encode())
    assert "Patient" not in json.dumps(driver.send(kind="share"))


def test_a_file_that_is_not_on_show_is_not_carried():
    driver = opened(settings={"dataset": "moons"})
    shared = driver.send(kind="share")["shared"]
    assert (shared["settings"]["table"], shared["carries"]) == (None, "")
