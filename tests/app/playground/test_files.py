"""Opening a file in the playground: what the panel shows and asks, corrections, and old work."""

import html
import json
import re
from pathlib import Path

import pytest

from boundarylab.figure.page import links
from boundarylab.playground.settings import plotted
from support.drive import Driver
from support.playground import exported
from support.workbooks import workbook

TREES = "x,y,k\n1.5,20,oak\n2.5,31,elm\n3.5,25,oak\n4.5,30,elm\n"
CYRILLIC = "x,k\n1,я\n2,ж".encode("cp1251")
SHEETS = {
    "Trees": [["mass", "kind"], [1.5, "oak"], [2.5, "elm"], [3.5, "oak"]],
    "Birds": [["A survey"], ["span", "bird"], [30, "gull"], [12, "wren"], [33, "gull"]],
}
SAMPLES = Path(__file__).parents[2] / "samples"
OLD, SECOND = (json.loads((SAMPLES / f"tables-v{n}.json").read_bytes()) for n in (1, 2))


def opened(content, name="mine.csv"):
    driver = Driver("playground")
    content = content.encode() if isinstance(content, str) else content
    assert driver.upload("open_file", name, content) == {}
    return driver


def rows(driver):
    data = driver.widget.data()
    return data.X.tolist(), [data.class_names[k] for k in data.y]


def words(driver):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", driver.state["markup"])).split())


def answers(driver):
    found = re.findall(r'data-action="read_as" value="(.*?)"[^>]*>(.*?)<', driver.state["markup"])
    return {html.unescape(label): json.loads(html.unescape(value)) for value, label in found}


def types(driver):
    menus = r'<select name="type of (.*?)".*? selected>(.*?)<'
    return dict(re.findall(menus, driver.state["markup"]))


def answer(driver, label):
    assert driver.press("read_as", answers(driver)[label]) == {}
    assert label not in answers(driver)


def copies(driver):
    """The same work from its link, its project and its saved settings."""
    linked, loaded = Driver("playground"), Driver("playground")
    fragment = exported(driver, "copy_link").partition("#")[2]
    assert linked.send(kind="address", fragment=fragment) == {}
    assert loaded.upload("open_file", "work.json", exported(driver, "save_project").encode()) == {}
    return linked, loaded, Driver("playground", **driver.widget.settings())


def test_the_first_rows_are_shown_as_they_were_understood():
    driver = opened("Trees\nx;y;k\n1,5;1.200,5;oak\nNA;31;elm\n2;30;elm\n3;9;oak\n9;1270;Total")
    shown = words(driver)
    assert "5 rows, 3 columns Line x y k Type" in shown
    assert "3 1.5 1200.5 oak 4 missing 31" in shown
    assert types(driver) == {"x": "number", "y": "number", "k": "text"}
    assert all(f"{guess} (auto)" in shown for guess in ("Semicolon", "UTF-8", "Line 2", "1 row"))
    assert answers(driver) == {}
    assert "was read" not in words(Driver("playground"))


QUESTIONS = {
    "header": ("7,9,5\n1,2,0\n3,4,1\n5,6,0", "The columns' names", [[1, 2], [3, 4], [5, 6]], "010"),
    "decimal": ("x\tk\n1,250\ta\n2,500\tb", "A comma, as in 1.234,5", [[1.25], [2.5]], "ab"),
    "missing": (
        "x,k\n1,EU\n2,NA\n4,AS",
        "A name like the others",
        [[1], [2], [4]],
        ["EU", "NA", "AS"],
    ),
    "types": ("x,k\n1,a\n2,b\n3+,a\n1,b", "Numbers", [[1], [2], [1]], "abb"),
    "sheet": (workbook(**SHEETS), "Birds", [[30], [12], [33]], ["gull", "wren", "gull"]),
}


@pytest.mark.parametrize("setting", QUESTIONS)
def test_a_doubt_is_a_question_whose_answer_is_kept_and_can_be_undone(setting):
    content, label, X, y = QUESTIONS[setting]
    driver = opened(content)
    guessed = rows(driver)
    answer(driver, label)
    assert rows(driver) == (X, list(y)) != guessed
    for copy in copies(driver):
        assert (rows(copy), answers(copy)) == (rows(driver), {})
    for copy in copies(driver)[1:]:  # A link's table is written afresh.
        assert getattr(copy.widget, setting) == getattr(driver.widget, setting) is not None
    driver.press("undo")
    assert rows(driver) == guessed
    assert label in answers(driver)


def test_letters_in_doubt_are_confirmed_or_corrected():
    driver = opened(CYRILLIC)
    assert "Is “ÿ” spelled as it should be?" in words(driver)
    answer(driver, "Yes")
    driver.set(encoding="cp1251")
    assert rows(driver)[1] == ["я", "ж"]


def test_each_column_has_a_menu_of_its_type():
    driver = opened(TREES)
    driver.set(**{"type of y": "text"})
    driver.set(**{"type of k": "text"})
    assert driver.widget.types == {"y": "text", "k": "text"}
    for copy in (driver, *copies(driver)):
        assert types(copy) == {"x": "number", "y": "text", "k": "text"}
        assert copy.widget.data().source.categories == {1: ("20", "25", "30", "31")}
    assert "types must be" in driver.refusal(**{"type of y": "date"})


CREDIT = "default,student,balance,income\n" + "".join(
    f"{'NY'[n % 5 == 0]},{'NY'[n % 2]},{n}.5,{n * n}\n" for n in range(30)
)


@pytest.mark.parametrize("label", ["default", "student"])
def test_a_doubtful_label_is_asked_about_once(label):
    driver = opened(CREDIT)
    assert set(answers(driver)) == {"default", "student"}
    answer(driver, label)
    for copy in (driver, *copies(driver)):
        assert (copy.widget.label, answers(copy)) == (label, {})


def test_a_table_of_text_alone_opens():
    driver = opened("age,size,cls\n" + "30-39,0-4,no\n40-49,5-9,yes\n50-59,0-4,yes\n" * 4)
    assert (plotted(driver.widget), driver.widget.label) == (["age", "size"], "cls")
    assert driver.results["train_error"] == 0


def test_our_own_csv_has_a_split_that_all_leaves_out():
    content = exported(Driver("playground", test_fraction=0.3), "save_csv")
    driver = opened(content)
    assert (driver.widget.label, answers(driver)) == ("species", {})
    assert re.findall(r"data-not-in-all>(.*?)<", driver.state["markup"]) == ["split"]


def test_a_correction_keeps_the_columns_and_the_edits():
    driver = opened(TREES)
    driver.set(x="y", y="x")
    driver.set(edits=[[0]])
    driver.set(missing="31")
    assert rows(driver) == ([[25, 3.5], [30, 4.5]], ["oak", "elm"])


def test_a_file_opened_again_has_no_old_edits_or_corrections_until_undo():
    driver = opened(TREES)
    clean = rows(driver)
    driver.set(footer=1)
    driver.set(edits=[[0]], added=[[9, 9, 1]])
    worked = rows(driver)
    driver.upload("open_file", "mine.csv", TREES.encode())
    assert rows(driver) == clean
    driver.press("undo")
    assert rows(driver) == worked
    driver.set(table=TREES + "5,5,oak")
    assert len(rows(driver)[1]) == 5


@pytest.mark.parametrize(
    ("content", "cause", "cure", "y"),
    [
        (b"x:k\n1:a\n2:b", "only one column", {"separator": ":"}, ["a", "b"]),
        (b"x,k\n1,EU\n2,NA", "one class", {"missing": []}, ["EU", "NA"]),
        ("x,k\n1,丂\n2,猫".encode("gbk"), "Give its encoding", {"encoding": "gbk"}, ["丂", "猫"]),
    ],
)
def test_a_file_that_does_not_open_waits_for_a_correction(content, cause, cure, y):
    driver = opened(TREES)
    before = driver.widget.settings()
    assert cause in driver.upload("open_file", "odd.csv", content)["rejected"]
    assert "odd.csv is not open yet" in words(driver)
    assert "missing must be" in driver.refusal(missing=[None])
    assert driver.refusal(footer=0)
    assert driver.widget.settings() == before
    driver.set(**cure)
    assert (rows(driver), driver.widget.table_name) == (([[1], [2]], y), "odd.csv")
    assert "not open yet" not in words(driver)


def test_a_waiting_file_can_be_given_up_and_a_hopeless_one_does_not_wait():
    driver = opened(TREES)
    driver.upload("open_file", "odd.csv", b"x:k\n1:a\n2:b")
    assert "The file begins Line Text 1 x:k 2 1:a" in words(driver)
    driver.press("give_up_file")
    assert "How mine.csv was read" in words(driver)
    for content in (b"%PDF-1.7", b"1 1:0.7 2:1\n-1 1:0.5 2:-1\n"):
        assert driver.upload("open_file", "odd.csv", content)["rejected"]
        assert "How mine.csv was read" in words(driver)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"separator": ";"}, "only one column"),
        ({"header": 0}, "header must be"),
        ({"encoding": "klingon"}, "encoding must be"),
        ({"sheet": "Trees"}, "Only a workbook has sheets"),
        ({"table_bytes": "!"}, "base 64"),
    ],
)
def test_a_correction_that_fails_changes_nothing(settings, cause):
    driver = opened(TREES)
    before = driver.widget.settings()
    assert cause in driver.refusal(**settings)
    assert driver.widget.settings() == before


def test_shared_work_has_no_other_sheet_but_can_change_its_encoding():
    driver = opened(workbook(**SHEETS))
    shared = json.loads(exported(driver, "save_project"))["settings"]
    assert (shared["table_bytes"], shared["sheet"], "gull" in shared["table"]) == (
        None,
        "Trees",
        False,
    )
    _, loaded, saved = copies(driver)
    assert "Open the workbook" in loaded.refusal(sheet="Birds")
    saved.set(sheet="Birds")
    assert saved.widget.label == "bird"

    for copy in copies(opened(CYRILLIC))[1:]:
        copy.set(encoding="cp1251")
        assert rows(copy)[1] == ["я", "ж"]


def test_an_index_among_the_inputs_is_pointed_out():
    driver = opened(",x,y,k\n0,1.5,20,a\n1,2.5,31,a\n3,3.5,25,b\n4,4.5,30,b")
    assert (plotted(driver.widget), "row number" in words(driver)) == (["x", "y"], False)
    driver.set(inputs=["column 1", "x", "y"])
    assert "“column 1” looks like a row number or an ID" in words(driver)


@pytest.mark.parametrize("kind", OLD)
def test_work_of_version_1_opens_with_the_rows_and_columns_that_it_had(kind):
    """The sample has what that version's own reader made of each file."""
    old = OLD[kind]
    settings, bare = old["settings"], {"table": old["settings"]["table"]}
    saved = Driver("playground")
    saved.set(**settings, version=1)
    assert rows(copies(saved)[0]) == (old["X"], old["y"])
    saved.set(all_columns=True)  # Otherwise a new link has only the columns in use.
    drivers = [saved, Driver("playground", **settings, version=1), *copies(saved)]
    for stored in (settings, bare):
        linked, loaded = Driver("playground"), Driver("playground")
        fragment = links.fragment_for(stored).replace("v=3", "v=1", 1)
        assert linked.send(kind="address", fragment=fragment) == {}
        project = {
            "format": "boundarylab-playground",
            "version": 1,
        }
        project["settings"] = stored | {"dataset": "file"}
        assert loaded.upload("open_file", "work.json", json.dumps(project).encode()) == {}
        drivers += [linked, loaded]
    for driver in drivers:
        assert driver.widget.data().source.table.columns == old["columns"]
        assert rows(driver) == (old["X"], old["y"])


@pytest.mark.parametrize("kind", SECOND)
def test_work_of_version_2_opens_with_the_rows_classes_and_edits_that_it_had(kind):
    """The sample has what that version showed, which is not how today's would read the file."""
    old, linked, loaded = SECOND[kind], Driver("playground"), Driver("playground")
    fragment = links.fragment_for(old["settings"]).replace("v=3", "v=2", 1)
    assert linked.send(kind="address", fragment=fragment) == {}
    project = {"format": "boundarylab-playground", "version": 2, "settings": old["settings"]}
    assert loaded.upload("open_file", "work.json", json.dumps(project).encode()) == {}
    saved = Driver("playground", **old["settings"], version=2)
    for driver in (linked, loaded, saved, *copies(loaded)):
        assert rows(driver) == (old["X"], old["y"])


def test_typed_settings_get_todays_reading():
    total = OLD["a total and an average"]["settings"]["table"]
    assert len(rows(Driver("playground", table=total, x="x", y="y", label="k"))[1]) == 4
    assert len(rows(Driver("playground", table=total, table_name="a.csv", label="k"))[1]) == 4
    table = OLD["names taken for a row"]["settings"]["table"]
    assert len(rows(Driver("playground", table=table, x="0", y="1", label="2"))[1]) == 4
    assert len(rows(Driver("playground", table=table, label="column 3", version=1))[1]) == 5


def test_a_new_file_says_what_is_predicted_and_takes_its_rare_class_as_positive():
    rows = [f"{n};{n % 7};{n % 5},5;{'disease' if n % 10 == 0 else 'healthy'}" for n in range(40)]
    text = "\n".join(["Nr;a;b;state", *rows, "Mittelwert;3;2,5;0,1"])
    figure = Driver("playground")
    figure.upload("open_file", "clinic.csv", text.encode())
    assert figure.results["classes"] == ["disease", "healthy"]
    assert figure.widget.positive == 0
    assert figure.view.readouts[:2] == [("Predicting", "state", ""), ("Inputs", "2 of 3", "")]
    assert figure.state["markup"].count("data-not-in-all>Nr<") == 1
    figure.set(inputs=["Nr", "a"])
    assert figure.view.message.startswith("“Nr” looks like a row number")
