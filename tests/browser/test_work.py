"""A student's work: remembered, saved as a file, restored, and collected by a teacher."""

import json
import re
from base64 import b64decode
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from boundarylab.figure.settings import VERSION
from boundarylab.playground.settings import READING
from support.browsers import (
    NO_STORAGE_IN_FRAMES,
    STORAGE_IN_FRAMES,
    another,
    eventually,
    watched_page,
)
from support.cells import SCRIPT, CellOnPage, cell_html, visit
from support.courses import course_page, run_cell, show
from support.coursework import answer, as_file, class_csv, open_file, question, saved
from support.figures import Figure
from support.hosting import SUB_PATH
from support.playground import upload
from support.storage import leave_behind, sample, set_quota, stored
from support.workbooks import workbook

SAMPLE = sample("work-v1.json")
LESSON = "lessons/decisions.html"


def with_answer(student, text):
    """The sample, with another name and another sentence."""
    work = json.loads(json.dumps(SAMPLE)) | {"student": student}
    (mark,) = (piece for piece in work["pieces"] if piece["id"] == "question-lower-threshold")
    mark["value"] |= {"answer": text, "first": text}
    return work


def test_an_answer_comes_before_the_fold_and_is_there_after_a_reload(page, site):
    page.goto(site + LESSON)
    fold, progress = (
        question(page, "rare-disease").locator(".fold"),
        page.locator("summary .progress"),
    )
    expect(progress).to_have_text("0 of 14 done")
    question(page, "rare-disease").get_by_role("button", name="Check").click()
    expect(question(page, "rare-disease")).to_contain_text("Choose an answer first")
    expect(fold).to_be_hidden()
    expect(answer(page, "rare-disease", "Yes")).to_contain_text("Not quite")
    expect(fold.locator("p")).to_be_visible()
    question(page, "second-look").get_by_role("button", name="I don’t know").click()
    question(page, "lower-threshold").get_by_role("textbox").fill("Half a sent")

    for typed in ("0.2", "0,2", " .2 ", "1/5", "20 %", "2e-1", "0.202"):
        expect(answer(page, "costly-miss", typed)).to_contain_text("Correct")
    for typed, said in [("0.25", "Not quite"), ("a fifth", "such as"), ("1,000", "1000 or 1.000")]:
        expect(answer(page, "costly-miss", typed)).to_contain_text(said)

    other = page.context.new_page()
    other.goto(site + LESSON)
    expect(question(other, "rare-disease").get_by_label("Yes")).to_be_checked()
    expect(question(other, "costly-miss").get_by_role("textbox")).to_have_value("0.25")
    expect(question(other, "lower-threshold").get_by_role("textbox")).to_have_value("Half a sent")
    expect(question(other, "lower-threshold").locator(".fold")).to_be_hidden()
    expect(progress).to_have_text("3 of 14 done")
    summary = page.context.new_page()
    summary.goto(site + "work.html")
    expect(summary.locator("#held li", has_text="Half a sent")).to_contain_text("A draft")
    answer(other, "lower-threshold", "Recall rises.")
    expect(progress).to_have_text("4 of 14 done")


def test_a_lesson_is_started_by_a_draft_and_not_by_a_visit(page, site):
    page.add_init_script("StorageManager.prototype.persist = async () => (window.asked = true)")
    page.goto(site + LESSON)
    expect(page.locator("summary .progress")).to_have_text("0 of 14 done")
    summary = page.context.new_page()
    summary.goto(site + "work.html")
    row = summary.locator('#lessons > [data-page*="decisions"]')
    expect(row).to_contain_text("Not started")
    assert page.evaluate("window.asked") is None
    question(page, "lower-threshold").get_by_role("textbox").fill("Half a sent")
    expect(row).to_contain_text("0 of 14 done")
    assert page.evaluate("window.asked")


def test_on_a_full_disk_a_question_says_so_and_the_file_has_its_answer(page, host, site):
    set_quota(page, host, 1)
    page.goto(site + LESSON)
    expect(answer(page, "costly-miss", "0.2")).to_contain_text("Correct")
    expect(answer(page, "lower-threshold", "Recall rises.")).to_have_text("Not saved.")
    expect(page.locator("body > .notice")).to_contain_text("storage is full")
    page.on("dialog", lambda asking: asking.accept("Student A"))
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my work").click()
    work = json.loads(download.value.path().read_text(encoding="utf-8"))
    texts = {record["value"]["latest"]["text"] for record in work["records"]}
    assert (work["student"], texts) == ("Student A", {"0.2", "Recall rises."})


@pytest.mark.journey
def test_all_kinds_of_work_reach_another_device(page, browser, host, site):
    page.goto(f"{site}lessons/margins.html")
    task = page.locator(".task").first
    task.get_by_text("Answer", exact=True).click()
    task.get_by_role("button", name="Show me").click()
    expect(task).to_contain_text("Done")
    cell = page.locator("#classify-by-score")
    cell.get_by_text("Solution", exact=True).click()
    cell.get_by_role("button", name="Put it in the editor").click()
    cell.locator('input[type="file"]').set_input_files(as_file("1,2", "mine.csv"))
    expect(run_cell(cell).locator(".passed")).to_be_visible()
    expect(cell.get_by_role("status")).to_have_text("Passed the check.")
    code = cell.evaluate("cell => cell.get()")["settings"]["code"]
    expect(answer(page, "slack", "How far a point falls short.")).to_have_text("Saved.")
    page.goto(f"{site}lessons/kernels.html")
    quiz = Figure(page.locator("#quiz"))
    quiz.element.scroll_into_view_if_needed()
    quiz.wait().press("Kernel SVM")
    score = quiz.results["score"]
    eventually(lambda: "of 1 right" in json.dumps(stored(page, "goal")))
    page.goto(f"{site}playground.html")
    Figure(page.locator("boundary-lab")).wait().set(dataset="blank", added=[[0.5, 0.25, 1]])
    page.wait_for_function("history.state?.saved")
    work = eventually(lambda: saved(page, site), lambda work: "0.25, 1]" in json.dumps(work))
    assert (work["format"], work["version"]) == ("boundarylab-work", 2)
    assert f"{score['right']} of 1 right" in json.dumps(work)
    assert "/lab/" not in json.dumps(work)

    with watched_page(browser, [host.origin]) as other:
        open_file(other, site, work)
        expect(other.locator("#report")).to_contain_text("Restored")
        again = saved(other, site)
        assert again["records"] == work["records"]
        other.set_input_files("#open", as_file(work))
        expect(other.locator("#report")).to_contain_text("here already")
        other.goto(f"{site}lessons/margins.html")
        expect(other.locator("summary .progress")).to_contain_text("3 of ")
        expect(other.locator(".task").first).to_contain_text("Done")
        cell = other.locator("#classify-by-score.met")
        cell.scroll_into_view_if_needed()
        expect(cell.get_by_role("button", name="mine.csv", exact=True)).to_be_visible()
        assert cell.evaluate("cell => cell.get()")["settings"]["code"] == code
        other.goto(f"{site}lessons/kernels.html")
        quiz = Figure(other.locator("#quiz"))
        quiz.element.scroll_into_view_if_needed()
        eventually(lambda: quiz.wait().results["score"] == score)
        assert other.faults == []

    page.goto(f"{site}teach.html#collect")
    page.set_input_files("#pick-files", as_file(work))
    (row,) = class_csv(page)
    assert {row[name] for name in row if name.endswith("code that passed")} == {code, ""}


def test_a_phones_blanks_erase_nothing_on_the_laptop(page, browser, host, site):
    page.goto(site + LESSON)
    answer(page, "lower-threshold", "Recall rises.")
    expect(answer(page, "costly-miss", "0.2")).to_contain_text("Correct")
    cell = CellOnPage(page.locator("#baseline"))
    cell.write("mine = 1")
    saved(page, site)
    with watched_page(browser, [host.origin]) as phone:
        phone.goto(site + LESSON)
        for text in ("a", ""):
            question(phone, "lower-threshold").get_by_role("textbox").fill(text)
        expect(answer(phone, "costly-miss", "0.9")).to_contain_text("Not quite")
        for key in ("a", "Backspace"):
            CellOnPage(phone.locator("#baseline")).editor.press(key)
        later = saved(phone, site, " student a")
    open_file(page, site, later)
    expect(page.locator("#replaced li")).to_have_text([re.compile("A miss costs.*0.9")])
    lesson = page.context.new_page()
    lesson.goto(site + LESSON)
    expect(question(lesson, "lower-threshold").get_by_role("textbox")).to_have_value(
        "Recall rises."
    )
    expect(question(lesson, "costly-miss")).to_contain_text("Correct")
    assert CellOnPage(lesson.locator("#baseline")).code == "mine = 1"
    page.get_by_role("button", name="Put back").click()
    expect(question(lesson, "costly-miss").get_by_role("textbox")).to_have_value("0.9")
    expect(page.locator("#replaced li")).to_have_text([re.compile("A miss costs.*0.2")])


def test_a_stored_name_does_not_land_in_one_that_is_being_typed(page, site):
    open_file(page, site, SAMPLE)
    expect(page.locator("#report")).to_contain_text("Restored")
    held = []
    page.route("**/lessons/margins.html", lambda route: held.append(route))
    page.reload()
    page.focus("#student")
    eventually(lambda: page.evaluate("1") and held)[0].continue_()
    expect(page.locator("#held")).to_contain_text("answers")
    page.keyboard.type("Student B")
    expect(page.locator("#student")).to_have_value("Student B")


def test_a_file_is_not_mixed_with_anothers_work_unasked(page, site):
    page.goto(site + LESSON)
    expect(answer(page, "second-look", "Left by someone.")).to_have_text("Saved.")
    open_file(page, site, SAMPLE)
    expect(page.get_by_role("dialog")).to_contain_text("work with no name on it")
    page.keyboard.press("Escape")
    expect(page.locator("#held")).to_contain_text(": 1 answer")
    open_file(page, site, SAMPLE)
    page.get_by_role("button", name="Delete what is here").click()
    expect(page.locator("#report")).to_contain_text("Restored")
    expect(page.locator("#student")).to_have_value(SAMPLE["student"])
    assert "Left by someone" not in json.dumps(saved(page, site, SAMPLE["student"]))

    open_file(page, site, with_answer("Student B", "Another's."))
    expect(page.get_by_role("dialog")).to_contain_text("the work of Student B")
    page.get_by_role("button", name="Both are mine").click()
    expect(page.locator("#replaced")).to_contain_text("Another's.")


def test_deleted_work_stays_deleted_whatever_tabs_are_open(page, host, site):
    lesson, playground, course = (page.context.new_page() for _ in range(3))
    lesson.goto(site + LESSON)
    answer(lesson, "lower-threshold", "PRIVATEsentence")
    playground.goto(f"{site}playground.html")
    figure = Figure(playground.locator("boundary-lab")).wait()
    upload(figure, "PRIVATEtable.csv", b"a,b,c\n1,2,x\n2,1,x\n4,5,y\n5,4,y\n")
    cell = visit(course, host.page(SCRIPT + cell_html("1") + cell_html("unedited = 2")))
    cell.write("PRIVATEcode")
    unedited = CellOnPage(course.locator("boundary-cell").last)
    unedited.attach("mine.csv", b"PRIVATEfile and more")
    expect(unedited.element).to_contain_text("It stays in this browser")
    work = saved(page, site, "PRIVATEname", tables=["PRIVATEtable.csv"])
    assert len(marks_in(work)) == 5

    page.get_by_role("button", name="Delete my work").click()
    page.get_by_role("button", name="Delete it").click()
    expect(page.locator("#student")).to_have_value("")
    expect(cell.editor).to_have_text("1")
    expect(unedited.element.get_by_role("button", name="mine.csv")).to_have_count(0)
    cell.editor.press("ControlOrMeta+z")
    cell.editor.press("2")
    expect(question(lesson, "lower-threshold").get_by_role("textbox")).to_have_value("")
    expect(figure.control("dataset")).not_to_contain_text("PRIVATE")
    figure.wait().set(C=3)
    eventually(lambda: len(stored(page)) == 2)
    assert marks_in(stored(page)) == set()


def test_what_is_typed_while_an_answer_is_being_saved_stays(page, site):
    page.goto(site + LESSON)
    asked = answer(page, "costly-miss", "0.2")
    expect(asked).to_contain_text("Correct")
    field = question(page, "costly-miss").get_by_role("textbox")
    field.fill("0.9")
    field.evaluate("field => (field.form.requestSubmit(), field.value = '0.3')")
    expect(asked).to_contain_text("Not quite")
    expect(field).to_have_value("0.3")


def test_a_teacher_sees_which_answers_were_right_only_on_a_later_try(page, site):
    page.goto(site + LESSON)
    for typed, said in (("0.9", "Not quite"), ("0.2", "Correct")):
        expect(answer(page, "costly-miss", typed)).to_contain_text(said)
    late = saved(page, site, "Late")
    page.goto(f"{site}teach.html#collect")
    page.set_input_files("#pick-files", [as_file(late), as_file(SAMPLE)])
    heading = page.locator("#class th", has_text="A miss costs four")
    expect(heading).to_contain_text("1 of 2 right, and 1 on a later try")
    expect(page.locator("#class tbody tr", has_text="Late")).to_contain_text("(✓) 0.2")
    rows = class_csv(page)
    column = next(name for name in rows[0] if "A miss costs four" in name).split(":")[0]
    marks = [(row[f"{column}: right"], row[f"{column}: right at first"]) for row in rows]
    assert marks == [("1", "0"), ("1", "1")]


def test_code_from_the_first_release_is_saved_restored_and_can_be_deleted(page, host, site):
    codes = sample("cells-v1.json")
    leave_behind(page, host, {key.replace("{site}", SUB_PATH): code for key, code in codes.items()})
    work = saved(page, site)
    assert sorted(each["value"]["code"] for each in work["records"]) == sorted(codes.values())
    page.get_by_role("button", name="Delete my work").click()
    page.get_by_role("button", name="Delete it").click()
    expect(page.locator("#report")).to_contain_text("deleted")
    assert (page.evaluate("localStorage.length"), stored(page)) == (0, [])

    open_file(page, site, work)
    expect(page.locator("#report")).to_contain_text(f"Restored {len(codes)} ")
    page.goto(f"{site}lessons/margins.html")
    cell = page.locator("#classify-by-score")
    cell.scroll_into_view_if_needed()
    assert CellOnPage(cell).code == "margins = 0"


def test_what_the_second_release_stored_is_all_there(page, host, site):
    old = sample("be7f8a1/browser.json")
    leave_behind(page, host, old["localStorage"], old["databases"])
    page.goto(site + LESSON)
    expect(page.locator("summary .progress")).to_have_text("4 of 14 done")
    expect(question(page, "rare-disease").get_by_label("Yes")).to_be_checked()
    expect(question(page, "costly-miss")).to_contain_text("Correct")
    expect(question(page, "lower-threshold").get_by_role("textbox")).to_have_value("Half a sent")
    page.locator("#baseline").scroll_into_view_if_needed()
    assert CellOnPage(page.locator("#baseline.met")).code == 'edited = "after it passed"'
    assert CellOnPage(page.locator("#standardise")).saved_by("mine.csv") == ("mine.csv", b"1,2")
    cell = visit(page, host.page(SCRIPT + cell_html("# Mend it.\ndef relu(z):\n    return z")))
    assert (cell.code, cell.earlier) == ("mine = 2", ["mine = 1"])
    assert cell.saved_by("notes.txt")[1] == b"notes"
    assert visit(page, f"{site}embed/cell.html#v=1&code=eNozU9BSMAcAAogA2A").code == "link = 1"
    page.goto(f"{site}teach.html#present")
    expect(page.get_by_label("Caption of slide 1")).to_have_value("A soft margin")
    open_file(page, site, sample("be7f8a1/work.json"))
    expect(page.locator("#report")).to_contain_text("here already")
    expect(page.locator("#student")).to_have_value("Student A")
    page.goto(f"{site}playground.html")
    page.get_by_role("button", name="Resume trees.csv").click()
    expect(page.locator("boundary-lab .readouts")).to_contain_text("Rows5")


def test_a_releases_links_and_work_follow_their_parts_to_the_new_lessons(page, browser, host, site):
    old, work = sample("be7f8a1/browser.json"), sample("be7f8a1/work.json")
    leave_behind(page, host, old["localStorage"], old["databases"])
    page.goto(site)
    expect(page.locator('[data-tally="decisions"]')).to_have_text(re.compile(r"^4 of \d+ done"))
    expect(page.locator('[data-tally="margins"]')).to_be_empty()
    page.goto(f"{site}lessons/margins.html#quiz", wait_until="commit")
    page.wait_for_url("**/kernels.html#quiz")
    quiz = Figure(page.locator("#quiz"))
    expect(quiz.element).to_be_in_viewport()
    eventually(lambda: quiz.wait().settings["answer"] == "kernel")
    pages = {record["page"] for record in stored(page) if "quiz" in record["id"]}
    assert pages == {f"{SUB_PATH}lessons/kernels"}
    answer(page, "kernel", "A shortcut.")
    page.locator(".onward").scroll_into_view_if_needed()
    expect(page.locator(".onward [aria-current] [data-tally]")).to_contain_text("1 of ")
    page.locator(".next").click()
    page.wait_for_url("**/decisions.html")
    page.evaluate("location.hash = 'glossary'")
    page.wait_for_url("**/glossary.html#glossary")

    with watched_page(browser, [host.origin]) as other:
        open_file(other, site, work)
        held = other.locator('#held > [id$="lessons/kernels"]')
        expect(held).to_contain_text("0 of 1 right")
        expect(other.locator('#lessons > [data-page$="margins"]')).to_contain_text("Not started")
        other.goto(f"{site}teach.html#collect")
        other.set_input_files("#pick-files", as_file(work))
        (row,) = class_csv(other)
        (column,) = (name for name in row if row[name] == "0 of 1 right")
        assert re.match(r"Kernels.*Choose a classifier", column)


def marks_in(work):
    """The words that begin with PRIVATE, in plain text or in base 64. Any workbook counts too."""
    text = json.dumps(work)
    runs = re.findall(r"[A-Za-z0-9+/]{12,}", text)
    text += "".join(b64decode(run[: len(run) // 4 * 4]).decode("latin-1") for run in runs)
    return set(re.findall(r"PRIVATE[a-z]+|xl/worksheets", text))


def settings_in(work):
    return [record["value"]["settings"] for record in work["records"]]


def rows_marked(mark):
    return [[f"{mark}", "y", "kind"], *([n, n % 5, mark if n < 4 else "b"] for n in range(9))]


def test_a_table_is_handed_in_only_if_ticked_and_can_be_deleted_by_name(page, browser, host, site):
    page.goto(f"{site}playground.html#dataset=blank")
    figure = Figure(page.locator("boundary-lab")).wait()
    sheets = {"First": rows_marked("PRIVATEshown"), "PRIVATEtitle": rows_marked("PRIVATEsheet")}
    upload(figure, "grades.xlsx", workbook(**sheets))
    figure.set(edits=[[0]])
    (weights,) = figure.results["coef"]
    text = "\n".join(",".join(map(str, row)) for row in rows_marked("PRIVATEriding"))
    upload(figure, "PRIVATEname.csv", text.encode("utf-16"))
    figure.set(edits=[[1, 777.125, 1, 0]], test_fraction=0.25, test_rows=[2, 6])
    figure.set(dataset="penguins", C=3)
    assert marks_in(figure.settings["set_aside"]) == {"PRIVATEriding"}
    page.get_by_role("button", name="Earlier work").click()
    expect(page.locator("#works li", has_text="PRIVATEname.csv")).to_contain_text("penguins")

    work = saved(page, site)
    assert marks_in(work) == set()
    (penguins,) = settings_in(work)
    assert (penguins["C"], penguins["version"], penguins["test_rows"]) == (3, VERSION, None)
    assert "777.125" not in json.dumps(work)
    expect(page.locator("#report")).to_contain_text("It leaves out grades.xlsx")
    expect(page.get_by_role("checkbox", name="PRIVATEname.csv")).to_be_disabled()
    work = saved(page, site, tables=["grades.xlsx"])
    assert marks_in(work) == {"PRIVATEshown"}
    expect(page.locator("#others")).to_contain_text("every row and column: grades.xlsx.")
    page.set_input_files("#open", as_file(work))
    expect(page.locator("#report")).to_contain_text("here already")
    assert marks_in(saved(page, site)) == set()  # a tick lasts for one visit

    with watched_page(browser, [host.origin]) as other:
        open_file(other, site, work)
        expect(other.locator("#report")).to_contain_text("Restored")
        other.goto(f"{site}playground.html")
        other.get_by_role("button", name="Earlier work").click()
        other.get_by_role("button", name="Open grades.xlsx").click()
        expect(other.locator("boundary-lab .readouts")).to_contain_text("Rows8")
        assert Figure(other.locator("boundary-lab")).wait().results["coef"] == [
            pytest.approx(weights)
        ]
        summary = other.context.new_page()
        summary.goto(f"{site}work.html")
        summary.get_by_role("button", name="Delete grades.xlsx").click()
        summary.get_by_role("button", name="Delete it").click()
        expect(summary.locator("#report")).to_contain_text("open in another tab")

    for name in ("PRIVATEname.csv", "grades.xlsx"):
        page.get_by_role("button", name=f"Delete {name}").click()
        page.get_by_role("button", name="Delete it").click()
        expect(page.locator("#report")).to_contain_text(f"{name} is deleted")
    expect(page.locator("#tables")).to_be_hidden()
    assert marks_in(stored(page)) == set()
    assert 3 in [each["C"] for each in settings_in(saved(page, site))]


def test_an_older_file_opens_whole_and_of_what_it_set_aside_only_points_travel(page, site):
    (drawing,) = (piece for piece in SAMPLE["pieces"] if piece["shelf"] == "playground")
    hidden = dict.fromkeys((*READING, "table", "table_name"), "PRIVATEtable") | {
        "table_bytes": "UFJJVkFURWJ5dGVz",
        "set_aside": {"file": {"label": "PRIVATEaside"}, "moons": {"added": [[0, 1, 0]]}},
    }
    settings = drawing["value"] | hidden | {"version": 2, "drawing": [[1, 2, 0]]}
    step = {"shelf": "step", "page": "lessons/own", "id": "figure", "time": 1}
    pieces = [drawing | {"value": settings}, step | {"value": hidden | {"dataset": "file"}}]
    open_file(page, site, SAMPLE | {"pieces": pieces})
    expect(page.locator("#report")).to_contain_text("Restored 2 pieces")
    assert len(marks_in(stored(page))) == 3
    step, piece = settings_in(saved(page, site))
    assert step == {"dataset": "moons", "added": [[0, 1, 0]], "set_aside": {}, "drawing": []}
    carried = {name: settings[name] for name in settings.keys() - hidden.keys()}
    assert piece == carried | {"set_aside": {"moons": {"added": [[0, 1, 0]]}}}


@pytest.fixture
def collecting(page, site):
    page.goto(f"{site}teach.html#collect")
    return page


def test_a_folder_of_500_becomes_a_table_and_its_damaged_files_are_named(collecting, tmp_path):
    page, text = collecting, json.dumps(SAMPLE)
    for number in range(500):
        (folder := tmp_path / f"hand-in {number}").mkdir()
        work = with_answer(f"Student {number}", f"Answer {number}")
        (folder / "work.json").write_text("\ufeff" * (number == 7) + json.dumps(work), "utf-8")
    damaged = {
        "cut.json": (text[:-50], "cut short"),
        "empty.json": ("", "empty"),
        "essay.docx": ("PK\3\4", "not a file that"),
        "all.zip": ("PK\3\4", "Unpack it"),
        "newer.json": (json.dumps(SAMPLE | {"version": 3}), "newer version"),
        "altered.json": (json.dumps(SAMPLE | {"pieces": [{"shelf": "cell"}]}), "damaged"),
    }
    for name, (content, _) in (damaged | {".DS_Store": ("", "")}).items():
        (tmp_path / name).write_text(content)
    page.set_input_files("#pick-folder", tmp_path)

    expect(page.locator("#collect-report")).to_contain_text("500 files of 500 students. 6 files")
    for name, (_, cause) in damaged.items():
        expect(page.locator("#unread li", has_text=name)).to_contain_text(cause)
    names = page.locator("#class tbody th").all_text_contents()
    assert names == [f"Student {number}" for number in range(500)]
    expect(page.locator("#class th", has_text="A miss costs four")).to_contain_text(
        "500 of 500 right"
    )
    page.locator("#class tbody th").last.scroll_into_view_if_needed()
    page.locator("#collected .scroller").scroll_into_view_if_needed()
    expect(page.locator("#class thead th").first).to_be_in_viewport()
    page.locator("#class th button", has_text="You lower the threshold").click()
    expect(page.locator("#reader li").nth(499)).to_have_text("Student 499Answer 499")


def test_answers_to_a_lesson_that_the_site_lacks_are_read_and_commented_on(collecting):
    page, text = collecting, json.dumps(with_answer("Student A", "More alarms"))
    page.set_input_files("#pick-files", as_file(text.replace("lessons/", "lessons/gone-")))
    page.get_by_role("button", name="Student A").click()
    passage = page.locator("#reader li", has_text="You lower the threshold")
    expect(passage).to_contain_text("More alarms")
    passage.get_by_role("textbox").fill("Why?")
    page.keyboard.press("Escape")
    assert "Why?" in class_csv(page)[0].values()


def test_a_students_text_stays_text_on_the_page_and_in_the_csv(collecting):
    page = collecting
    texts = ['<img src=x onerror="window.ran=1">', "=1+1", "@A1", " +cmd", 'é, "b"\nc', "-0.5"]
    page.set_input_files("#pick-files", [as_file(with_answer(text, text)) for text in texts])
    page.get_by_role("button", name=texts[0]).click()
    expect(page.locator("#reader p", has_text=texts[0])).to_be_visible()
    expect(page.locator("#reader pre").first).to_contain_text("my own code")
    assert page.locator("#collecting img").count() == 0
    page.keyboard.press("Escape")

    rows = class_csv(page)
    (column,) = (name for name in rows[0] if "You lower the threshold" in name)
    guarded = {texts[0], "'=1+1", "'@A1", "' +cmd", texts[4], "-0.5"}
    assert {row[column] for row in rows} == guarded
    assert {row["Student"] for row in rows} == guarded - {"' +cmd"} | {"'+cmd"}
    (miss,) = (name.partition(":")[0] for name in rows[0] if "A miss costs four" in name)
    assert {row[f"{miss}: right"] for row in rows} == {"1"}


@contextmanager
def course_on_another_site(browser, site_folder):
    with course_page(browser, site_folder) as page:
        # By another name the course is another site, so its frames have storage of their own.
        elsewhere = page.course.origin.replace("127.0.0.1", "localhost")
        page.origins.add(elsewhere)
        page.course.url = elsewhere + SUB_PATH
        yield page
        assert page.faults == []


def framed_page(page, path):
    show(page, f'<iframe src="SITE/{path}" width="700" height="700"></iframe>')
    return page.frame_locator("iframe")


def press_save(work):
    work.locator("#student").fill("Student A")
    work.get_by_role("button", name="Save my work").click()
    return work.locator("#report")


def test_a_framed_cells_code_is_saved_from_a_frame_of_the_same_course(browser, site_folder):
    with (
        another(browser, STORAGE_IN_FRAMES) as own,
        course_on_another_site(own, site_folder) as page,
    ):
        expect(press_save(framed_page(page, "work.html"))).to_contain_text("No file was saved")
        framed_page(page, "embed/cell.html").get_by_role("textbox").fill("mine = 42")
        with page.expect_download() as download:
            press_save(framed_page(page, "work.html"))
        assert "mine = 42" in download.value.path().read_text(encoding="utf-8")
        page.goto(f"{page.lab.url}work.html")
        expect(press_save(page)).to_contain_text("No file was saved")


def test_a_frame_with_no_storage_saves_no_empty_file_and_says_what_to_do(browser, site_folder):
    with course_on_another_site(browser, site_folder) as page:
        page.add_init_script(NO_STORAGE_IN_FRAMES)
        cell = framed_page(page, "embed/cell.html")
        cell.get_by_role("textbox").fill("mine = 42")
        with page.expect_download() as download:
            cell.get_by_role("button", name="Save as a file").click()
        assert download.value.path().read_text(encoding="utf-8") == "mine = 42"
        downloads = []
        page.on("download", lambda download: downloads.append(download))
        work = framed_page(page, "work.html")
        expect(work.locator("#temporary")).to_contain_text("no storage")
        expect(press_save(work)).to_contain_text(re.compile("No file was saved.*Save as a file"))
        assert downloads == []
