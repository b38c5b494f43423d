"""The teachers' page: what it hands out must open as the figure was arranged."""

import json
import re
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from boundarylab.figure.page import links
from boundarylab.lessons.posters import poster
from boundarylab.lessons.reading import read_lesson
from boundarylab.widgets.catalog import NAMES, widget_class
from support.browsers import eventually, watched_page
from support.courses import course_page, framed, run_cell, show
from support.figures import Figure, pick
from support.playground import blobs_csv

TABLE = (
    'size "in" cm,l\'été & <b>,kind\n1,2,a+b\n2,1,a+b\n1.5,1,a+b\n4,5,100% #1\n5,4,100% #1\n'
    "5,5,100% #1\n"
)
ON_SHOW = """element => [...element.shadowRoot.querySelectorAll("[data-control]")]
    .filter((part) => part.checkVisibility()).map((part) => part.dataset.control)"""

FILL_STORAGE = """() => {
    for (let size = 2 ** 23, key = 0; size >= 1; size /= 2)
        try { for (;;) sessionStorage.setItem(key++, "x".repeat(size)); } catch {}
}"""


@pytest.fixture(scope="module")
def pages(browser, site_folder):
    """The teachers' page, and a course page to paste into. Both keep their Python."""
    with course_page(
        browser, site_folder, permissions=["clipboard-read", "clipboard-write"]
    ) as course:
        show(course, '<main></main><iframe src="SITE/embed/line.html"></iframe>')
        teach = course.context.new_page()
        teach.goto(f"{course.lab.url}teach.html")
        yield teach, course
        assert course.faults == []


def choose(teach, name):
    pick(teach, name)
    teach.locator("#theme").select_option("")
    teach.get_by_role("button", name="Start again").click()
    figure = Figure(teach.locator("#stage boundary-lab"))
    figure.get()
    return figure


def snippet(teach, kind):
    expect(teach.locator("#snippets")).not_to_have_attribute("aria-busy", "true")
    return teach.input_value(f"#snippet-{kind}")


def tick(teach, name):
    teach.locator("#hiding").evaluate("fold => fold.open = true")
    teach.locator(f'#hideable [value="{name}"]').check()


def paste(course, html):
    course.evaluate(
        """html => document.querySelector("main")
            .replaceChildren(document.createRange().createContextualFragment(html))""",
        html,
    )


def copies(teach, course):
    """The figures that the frame and the element give, in turn."""
    frame, element = (snippet(teach, kind) for kind in ("frame", "element"))
    paste(course, frame)
    link = course.locator("main iframe").get_attribute("src")
    assert link == snippet(teach, "link")
    yield framed(course, "main iframe").wait()
    paste(course, element)
    yield Figure(course.locator("boundary-lab")).wait()


def assert_reproduced(figure, teach, course):
    arranged = figure.settings
    for copy in copies(teach, course):
        assert copy.settings == arranged


def test_an_arrangement_with_own_points_hidden_controls_and_a_theme(pages):
    teach, course = pages
    figure = choose(teach, "soft-margin")
    assert snippet(teach, "link") == f"{course.lab.url}embed/soft-margin.html"
    figure.slide("C", 0.8)
    figure.drag("point", 3, to=(0.1, 0.2))
    figure.set(class_names=['it\'s "A" & <b>', "100% +é #2"])
    teach.locator("#theme").select_option("dark")
    for name in ("dataset", "formula"):
        tick(teach, name)
    arranged, shown = figure.get(), figure.element.evaluate(ON_SHOW)
    assert {"C", "dataset", "formula"} & set(shown) == {"C"}

    for copy in copies(teach, course):
        assert copy.settings == arranged["settings"]
        assert copy.results["w"] == pytest.approx(arranged["results"]["w"], abs=0.01)
        assert copy.element.evaluate(ON_SHOW) == shown
        expect(copy.element.locator(".root")).to_have_css("color-scheme", "dark")

    teach.locator('[data-copies="snippet-frame"]').click()
    expect(teach.locator('[data-copies="snippet-frame"]')).to_have_text("Copied")
    assert teach.evaluate("navigator.clipboard.readText()") == snippet(teach, "frame")


def test_the_playground_with_a_teachers_table(pages):
    teach, course = pages
    figure = choose(teach, "playground")
    file = {"name": "Ann's.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
    figure.element.locator('input[type="file"]').first.set_input_files(file)
    expect(figure.element.locator(".legend")).to_contain_text("100% #1")
    figure.set(model="knn", k=3)
    # The rows are written afresh, so the copy is told how to read them.
    reading = {"header": 1, "footer": 0, "separator": ",", "decimal": ".", "missing": []}
    reading["types"] = {'size "in" cm': "number", "l'été & <b>": "number", "kind": "text"}
    reading["table"] = TABLE.replace('size "in" cm', '"size ""in"" cm"')
    arranged = figure.get()
    for copy in copies(teach, course):
        assert copy.settings == arranged["settings"] | reading
        assert copy.results == arranged["results"]

    figure.set(dataset="moons")
    for kind in ("frame", "element", "link"):
        assert "Ann" not in snippet(teach, kind)
        assert "table" not in snippet(teach, kind)


@pytest.mark.parametrize("name", ["line", "softmax", "quiz", "playground"])
def test_a_widget_comes_out_as_arranged(pages, name):
    teach, course = pages
    figure = choose(teach, name)
    opening = figure.settings
    for menu in figure.element.locator("select:visible").all()[:1]:
        menu.select_option(index=1)
        figure.get()
    for slider in figure.element.get_by_role("slider").all()[:2]:
        slider.press("PageUp")
        figure.get()
    if figure.settings == opening:
        figure.element.get_by_role("button").first.click()
    assert figure.settings != opening
    # A tick for something that cannot be hidden would make the copy fail.
    teach.locator("#hideable input").evaluate_all("boxes => boxes.forEach((box) => box.click())")
    assert_reproduced(figure, teach, course)


@pytest.mark.parametrize("name", NAMES)
def test_whatever_can_be_ticked_can_be_hidden(name):
    offered = re.findall(r'data-control="(\w+)"', poster(name)["markup"])
    assert "reset" in widget_class(name).checked_hide(offered)


def test_the_reference_lists_every_setting(pages):
    teach, _ = pages
    for name in NAMES:
        kind, entry = widget_class(name), teach.locator(f"#reference-{name}")
        assert entry.locator("dt").all_text_contents() == kind.setting_names()
        meanings = entry.locator("dd").all_text_contents()
        for setting, meaning in zip(kind.setting_names(), meanings, strict=True):
            assert meaning.startswith(kind.parameter(setting).doc)


def test_the_teachers_quiz_score_is_not_handed_out(pages):
    teach, course = pages
    figure = choose(teach, "quiz")
    figure.press("Kernel SVM")
    figure.press("Next question")
    assert sum(figure.results["score"].values()) == 1
    assert snippet(teach, "link") == f"{course.lab.url}embed/quiz.html#seed=1"


def test_an_arrangement_outlasts_another_figure_a_reload_and_back(pages):
    teach, course = pages
    figure = choose(teach, "kernel")
    figure.drag("point", 3, to=(0.1, 0.2))
    teach.locator("#theme").select_option("dark")
    tick(teach, "legend")
    arranged, element = figure.settings, snippet(teach, "element")

    def assert_as_arranged():
        expect(teach.locator("#snippet-element")).to_have_value(element)
        expect(teach.locator('#hideable [value="legend"]')).to_be_checked()
        assert figure.wait().settings == arranged

    pick(teach, "line")
    pick(teach, "kernel")
    assert_as_arranged()
    teach.reload()
    teach.goto("about:blank")
    teach.go_back()
    assert_as_arranged()

    assert choose(teach, "kernel").settings != arranged
    assert snippet(teach, "link") == f"{course.lab.url}embed/kernel.html"


def test_with_storage_full_the_arrangement_is_offered_as_a_file(pages):
    teach, _ = pages
    figure = choose(teach, "soft-margin")
    teach.evaluate(FILL_STORAGE)
    figure.set(C=12.3456)
    expect(teach.locator("body > .notice")).to_contain_text("storage is full")
    assert "12.3456" in snippet(teach, "element")
    with teach.expect_download() as download:
        teach.get_by_role("button", name="Save file").click()
    assert '{"C":12.3456}' in download.value.path().read_text()
    teach.evaluate("sessionStorage.clear()")
    teach.get_by_role("button", name="OK", exact=True).click()


def table_in(link):
    return links.settings_in(link.partition("#")[2], widget_class("playground"))["table"]


@pytest.mark.journey
def test_a_snippet_carries_the_columns_in_use_until_all_are_asked_for(pages):
    teach, course = pages
    figure = choose(teach, "playground")
    rows = "".join(f"Pupil {k},{k % 7},{k * k % 11},{'ab'[k % 2]}\n" for k in range(20))
    figure.set(table=f"name,hours,score,group\n{rows}", table_name="class.csv")
    figure.set(edits=[[5]], test_fraction=0.3)
    expect(teach.locator("#carries")).to_contain_text(
        "3 of the 4 columns of “class.csv”, in the 19 rows in use: hours, score, group."
    )
    assert "Pupil" not in snippet(teach, "element") + table_in(snippet(teach, "link"))
    for copy in copies(teach, course):
        assert copy.results["coef"][0] == pytest.approx(figure.results["coef"][0], rel=1e-12)

    teach.get_by_label("Carry every column", exact=True).check()
    expect(teach.locator("#carries")).to_contain_text("every column of “class.csv”, in the 19")
    for text in (snippet(teach, "element"), table_in(snippet(teach, "link"))):
        assert ("Pupil 4" in text, "Pupil 5" in text) == (True, False)


def test_a_long_link_is_said_to_be_long_and_does_not_open_if_it_is_cut(pages):
    teach, course = pages
    choose(teach, "playground").set(table=blobs_csv(1200).decode())
    expect(teach.locator("#carries")).to_contain_text("Mail programs may cut")
    course.goto(snippet(teach, "link")[:8192])
    cut = Figure(course.locator("boundary-lab")).wait()
    expect(cut.element).to_contain_text("it may have been cut short")
    assert cut.settings["table"] is None


def test_a_frame_holds_its_figure_on_a_phone_and_on_a_laptop(pages, browser):
    teach, course = pages
    choose(teach, "compare")
    teach.locator("#theme").select_option("dark")
    frame = snippet(teach, "frame")
    address = course.course.page(f'<meta name="viewport" content="width=device-width">{frame}')
    with watched_page(browser, course.origins, has_touch=True) as page:
        page.goto(address)
        figure = framed(page, "iframe").wait()
        for width in (1280, 768, 600, 360):
            page.set_viewport_size({"width": width, "height": 800})
            eventually(
                lambda width=width: figure.element.evaluate("() => innerWidth") == width - 16
            )
            spare = figure.element.evaluate(
                "own => innerHeight - own.getBoundingClientRect().bottom"
            )
            assert 0 <= spare < 350
        # Below a dark figure, the course's own white shows through.
        picture = Image.open(BytesIO(page.locator("iframe").screenshot())).convert("RGB")
        assert picture.getpixel((100, picture.height - 4)) == (255, 255, 255)


def test_a_cell_comes_out_with_its_code_and_its_file(pages):
    teach, course = pages
    pick(teach, "cell")
    cell = teach.locator("#stage boundary-cell")
    code = 'print(open("a b.txt").read() if 1 < 2 else "</pre> &amp;")'
    cell.get_by_role("textbox").fill(code)
    file = {"name": "a b.txt", "mimeType": "text/plain", "buffer": b"from the file"}
    cell.locator('input[type="file"]').set_input_files(file)
    expect(teach.locator("#carries")).to_contain_text("all of a b.txt")

    paste(course, snippet(teach, "frame"))
    in_frame = course.frame_locator("main iframe").locator("boundary-cell")
    expect(run_cell(in_frame)).to_contain_text("from the file")
    paste(course, snippet(teach, "element"))
    element = course.locator("boundary-cell")
    expect(element).to_have_attribute("status", "asleep")
    assert element.evaluate("cell => cell.get()")["settings"] == {"code": code}
    expect(element.get_by_role("button", name="a b.txt")).to_be_visible()

    teach.get_by_role("button", name="Start again").click()
    expect(cell.get_by_role("textbox")).to_contain_text("make_dataset")
    eventually(lambda: snippet(teach, "link"), lambda link: "code=" in link and "file=" not in link)
    expect(cell.get_by_role("button", name="a b.txt")).to_have_count(0)
    teach.locator(".notice").get_by_role("button", name="Undo").click()
    expect(cell.get_by_role("button", name="Remove a b.txt")).to_be_visible()
    assert cell.evaluate("cell => cell.get()")["settings"] == {"code": code}


def test_starting_again_can_be_undone(pages):
    teach, _ = pages
    choose(teach, "soft-margin").set(C=7)
    tick(teach, "legend")
    figure = choose(teach, "soft-margin")
    assert figure.settings["C"] == 1
    figure.set(C=2)
    for C, has_legend in ((7, False), (2, True)):
        teach.locator(".notice").get_by_role("button", name="Undo").click()
        eventually(lambda C=C: figure.settings["C"] == C)
        expect(figure.element.locator(".legend")).to_be_visible(visible=has_legend)


def test_an_old_link_to_the_reference_unfolds_it(pages):
    teach, course = pages
    teach.goto(f"{course.lab.url}teach.html#reference-kernel")
    expect(teach.locator("#reference-kernel dt").first).to_be_in_viewport()


def test_a_lessons_own_figure_is_handed_out_and_presented(pages):
    teach, course = pages
    teach.goto(f"{course.lab.url}teach.html#embed")
    teach.get_by_text("More figures, from the lessons").click()
    expect(teach.get_by_text("More figures, from the lessons")).to_be_in_viewport()
    figure = choose(teach, "scaling-the-weights")
    figure.set(length=2)
    eventually(lambda: snippet(teach, "link"), lambda link: link.endswith("weights.html#length=2"))
    assert_reproduced(figure, teach, course)
    teach.locator(".jobs").get_by_role("link", name="Present").click()
    teach.locator("#add-slide").get_by_role("button").click()
    teach.click("#present-slides")
    assert Figure(teach.locator("boundary-lab[present]")).settings["length"] == 2


def test_the_gallery_has_its_pictures_and_the_first_lesson_builds(pages, tmp_path):
    teach, course = pages
    teach.goto(f"{course.lab.url}teach.html#embed")
    drawn = """(all) => Promise.all(all.map((picture) => {
        picture.loading = "eager";
        return picture.decode().then(() => picture.naturalWidth > 0);
    }))"""
    own = json.loads(course.lab.content("embed/figures.json"))
    assert teach.locator("#gallery img").evaluate_all(drawn) == [True] * (len(NAMES) + len(own))
    teach.get_by_role("link", name="Write a lesson").click()
    (tmp_path / "week-1.md").write_text(teach.inner_text("#first-lesson"), encoding="utf-8")
    body = read_lesson(tmp_path / "week-1.md").body
    assert all(part in body for part in ('class="step task"', 'class="asked"', "<boundary-cell"))
