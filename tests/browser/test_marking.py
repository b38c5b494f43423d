"""A teacher's own lesson: handed in, marked, commented on, and changed afterwards."""

import json
import re
from contextlib import contextmanager
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from boundarylab.cli import main
from support.authoring import write
from support.browsers import eventually, watched_page
from support.cells import CellOnPage
from support.coursework import answer, as_file, class_csv, open_file, question, saved
from support.hosting import hosted
from support.storage import sample, stored

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="20"/>'
FIGURE = """::: figure A band.
<boundary-lab widget="soft-margin"></boundary-lab>

@task until C < 0.1
Lower C.

@answer C=0.05
So.
:::
"""
QUESTIONS = r"""# Week 1

Lede.

::: question How wide is the band when $w = (1, 2)$?
@choice id=width
- [x] $\frac{2}{\sqrt{5}}$
- [ ] $\frac{2}{5}$
:::

::: question Which is wider?
@choice id=wider
- [ ] ![](a.svg)
- [x] ![](b.svg)
:::

::: question How many?
@number 42 id=count
:::
"""
EXERCISE = """
Find the share.

```cell
share = 0  # of eight, five
# %% check
expect("share", share, 0.625)
# %% solution
share = 5 / 8
```
"""
PLOT = """from boundarylab import make_dataset, plot
data = make_dataset("moons", 40)
plot(None, data.X, data.y)
print("<b>printed</b>")
share = 5 / 8"""


@pytest.fixture
def course(browser, tmp_path):
    """Builds the lesson, and gives a fresh browser for each person."""

    class Course:
        key = tmp_path / "site-key.json"

        def build(self, text, *options):
            files = {"one.md": text, "a.svg": PICTURE.format(20), "b.svg": PICTURE.format(40)}
            folder = write(tmp_path / "mine", files)
            assert main(["build", f"--lessons={folder}", f"--out={host.folder}", *options]) == 0

        @contextmanager
        def person(self, path="lessons/one.html"):
            with watched_page(browser, [host.origin]) as page:
                page.goto(host.url + path)
                yield page
                assert page.faults == []

    with hosted(tmp_path / "site") as host:
        Course.site = host.url
        yield Course()


def pick(page, name, place):
    question(page, name).get_by_role("radio").nth(place).check()
    question(page, name).get_by_role("button").first.click()
    expect(question(page, name).locator(".verdict")).not_to_be_empty()


def cell_of(page):
    page.locator("boundary-cell").scroll_into_view_if_needed()
    return CellOnPage(page.locator("boundary-cell"))


def collect(page, *files):
    page.reload()
    page.set_input_files("#pick-files", [as_file(each) for each in files])
    expect(page.locator("#class tbody tr").first).to_be_visible()


def table(page):
    """Without the time of saving."""
    rows = page.locator("#class tbody tr").all()
    return [row.locator("th, td").all_text_contents()[:-1] for row in rows]


@pytest.mark.journey
def test_a_class_is_marked_by_a_key_that_the_site_lacks_and_gets_feedback(course):
    course.build(QUESTIONS + EXERCISE, "--no-solutions")
    with course.person() as ann, course.person() as bo, course.person("teach.html#collect") as tab:
        pick(ann, "width", 0)
        early = saved(ann, course.site, "ann")
        for page, places, count in ((ann, (0, 1), "42"), (bo, (1, 0), "41")):
            page.goto(f"{course.site}lessons/one.html")
            for name, place in zip(("width", "wider"), places, strict=True):
                pick(page, name, place)
            expect(answer(page, "count", count)).to_have_text("Saved.")
        assert "Correct" in cell_of(ann).run(PLOT)
        report = cell_of(bo).run("share = 1")
        assert ("Got:    1" in report, "Wanted" in report, "0.625" in report) == (
            True,
            False,
            False,
        )
        files = [early, saved(ann, course.site, "Ann"), saved(bo, course.site, "Bo")]

        collect(tab, *files)
        expect(tab.locator("#collect-report")).to_contain_text("3 files of 2 students")
        expect(tab.locator("#key-needed")).to_contain_text("3 questions cannot be marked")
        tab.set_input_files("#pick-files", course.key)
        expect(tab.locator("#key-needed")).to_be_empty()
        assert table(tab) == [
            ["Ann", "4 of 4", "4 of 4", "✓ 2/(√(5))", "✓ [picture]", "✓ 42", "✓ Solved"],
            ["Bo", "3 of 4", "0 of 4", "✗ 2/5", "✗ [picture]", "✗ 41", "✗ Not solved"],
        ]
        tab.get_by_label("from different students").check()
        assert [row[0] for row in table(tab)] == ["ann", "Ann", "Bo"]

        course.build(QUESTIONS.replace("42", "41") + EXERCISE, "--no-solutions")
        files += [files[2] | {"student": "Cy"}, course.key.read_text()]
        collect(tab, *files)
        assert [row[5] for row in table(tab)] == ["✗ 42", "✓ 41", "✓ 41"]

        reader = tab.locator("#reader")
        tab.get_by_role("button", name="Ann", exact=True).click()
        expect(reader.locator("li", has_text="How wide").locator("p msqrt")).to_have_count(1)
        assert reader.locator("img").evaluate("img => img.decode().then(() => img.width)") == 40
        reader.locator(".drawn").scroll_into_view_if_needed()
        expect(reader.get_by_role("img", name="40 points")).to_be_visible()
        assert reader.locator(".drawn").evaluate("box => box.scrollHeight <= box.clientHeight")
        expect(reader.locator(".output")).to_have_text("<b>printed</b>")
        reader.get_by_role("textbox").last.fill("A clear plot.")
        tab.keyboard.press("Escape")
        tab.get_by_role("button", name="How wide").click()
        reader.get_by_label("Comment for Bo").fill("Take the <i>root</i>.")
        reader.get_by_role("button", name="Give it to 1 other").click()
        expect(reader.get_by_label("Comment for Cy")).to_have_value("Take the <i>root</i>.")
        reader.get_by_label("Comment for Ann").click()
        reader.get_by_role("button", name="Take the").click()
        expect(reader.get_by_label("Comment for Ann")).to_have_value("Take the <i>root</i>.")
        reader.get_by_label("Comment for Ann").fill("")
        tab.keyboard.press("Escape")
        expect(tab.locator("#class .commented")).to_have_count(3)
        eventually(lambda: len(stored(tab, "comment")) == 3)

        collect(tab, *files)
        expect(tab.locator("#comment-count")).to_have_text("3 comments")
        assert [row["Week 1, 4: comment"] for row in class_csv(tab)] == ["A clear plot.", "", ""]
        with tab.expect_download() as download:
            tab.get_by_role("button", name="Save feedback").click()
        with ZipFile(download.value.path()) as archive:
            feedback = {name: archive.read(name).decode() for name in archive.namelist()}
        assert list(feedback) == [f"{name}-feedback.json" for name in ("Ann", "Bo", "Cy")]
        assert "root" not in feedback["Ann-feedback.json"]

        open_file(bo, course.site, feedback["Ann-feedback.json"])
        expect(bo.get_by_role("dialog")).to_contain_text("This feedback is for Ann")
        open_file(bo, course.site, feedback["Bo-feedback.json"])
        bo.locator("#feedback").get_by_role("link", name="See it in the lesson").click()
        expect(bo.locator(".feedback")).to_have_text(["FeedbackTake the <i>root</i>."])
        expect(question(bo, "width").get_by_role("radio").nth(1)).to_be_checked()
        pick(bo, "width", 0)
        expect(question(bo, "width").locator(".feedback")).to_contain_text("an earlier answer")
        open_file(ann, course.site, feedback["Ann-feedback.json"])
        ann.get_by_role("link", name="See it in the lesson").click()
        expect(ann.locator("boundary-cell + .feedback")).to_contain_text("A clear plot.")
        expect(ann.locator("boundary-cell + .feedback")).to_be_in_viewport()

        commented = EXERCISE.replace("share = 0 ", "# Divide one by the other.\nshare = 0 ")
        course.build(QUESTIONS + commented, "--no-solutions")
        collect(tab, *files[:-1])
        assert [row["Week 1, 4: comment"] for row in class_csv(tab)] == ["A clear plot.", "", ""]


def test_work_outlasts_a_teachers_edits_and_help_is_seen(course):
    course.build(f"{QUESTIONS}\n{FIGURE}{EXERCISE}")
    with course.person() as ann, course.person() as bo, course.person("teach.html#collect") as tab:
        pick(ann, "width", 1)
        expect(question(ann, "width")).to_contain_text("Not quite")
        ann.locator(".task").get_by_text("Answer", exact=True).click()
        ann.get_by_role("button", name="Show me").click()
        expect(ann.locator(".task")).to_contain_text("Done")
        cell = cell_of(ann)
        cell.attach("mine.csv", b"1,2")
        cell.element.get_by_text("Solution", exact=True).click()
        cell.press("Put it in the editor")
        assert "Correct" in cell.run()
        assert "Wanted: 0.625" in cell_of(bo).run()
        assert "Correct" in cell_of(bo).run("share = 0.625")
        files = [saved(ann, course.site, "Ann"), saved(bo, course.site, "Bo")]

        corrected = QUESTIONS.replace("[x] $", "[X] $").replace("[ ] $", "[x] $")
        numbered = "::: figure A picture.\n![A bar](a.svg)\n:::\n"
        commented = EXERCISE.replace("share = 0 ", "# Divide one by the other.\nshare = 0 ")
        course.build(f"{corrected.replace('[X]', '[ ]')}\n{numbered}\n{FIGURE}{commented}")
        ann.goto(f"{course.site}lessons/one.html")
        expect(ann.locator("main > .progress")).to_contain_text("3 of 5 done")
        expect(question(ann, "width")).to_contain_text("Correct")
        assert (cell_of(ann).code, cell.saved_by("mine.csv")[1]) == ("share = 5 / 8", b"1,2")
        collect(tab, *files, saved(ann, course.site, "Ann again"))
        anns = ["3 of 5", "1 of 4 (+1)", "✓ 2/5", "", "", "“Show me”", "(✓) Saw solution"]
        assert table(tab) == [
            ["Ann", *anns],
            ["Ann again", *anns],
            ["Bo", "1 of 5", "0 of 4 (+1)", "", "", "", "", "(✓) Saw value"],
        ]

        ann.goto(f"{course.site}lessons/one.html")
        assert "Correct" in cell_of(ann).run("share = 10 / 16")
        course.build(f"{QUESTIONS}\n{FIGURE}{EXERCISE}")  # The teacher undoes it all.
        ann.reload()
        expect(ann.locator("main > .progress")).to_contain_text("3 of 5 done")
        eventually(lambda: cell_of(ann).code == "share = 10 / 16")


def test_a_plot_in_a_students_file_is_only_a_picture(page, host, site):
    probe, work = host.page("", "probe.html"), sample("work-v2.json")
    markup = f"""<img src="{probe}" onerror="window.ran = 1"><style>* {{display: none}}</style>
        <a href="{probe}">a</a><div id="class" style="position:fixed" onclick="0">kept</div>
        <svg onload="ran = 1"><image href="{probe}"/></svg>"""
    (output,) = (each for each in work["records"] if each["kind"] == "output")
    output["value"]["parts"] = [{"kind": kind, "text": markup} for kind in ("plot", "html")]
    page.goto(f"{site}teach.html#collect")
    collect(page, work)
    page.get_by_role("button", name=work["student"]).click()
    page.locator("#reader .drawn").scroll_into_view_if_needed()
    expect(page.locator("#reader .drawn")).to_contain_text("kept")
    rebuilt = "".join(page.locator("#reader .drawn").inner_html().split())
    assert rebuilt == "<img><div>kept</div><svg><image></image></svg>"
    assert page.locator("#reader .output").text_content() == markup
    assert page.evaluate("window.ran") is None
    assert "probe.html" not in dict(host.served)


def test_a_cell_keeps_its_last_output_within_its_size(page, site):
    page.goto(f"{site}embed/cell.html")
    cell = cell_of(page)
    cell.run("print('an earlier run')")
    cell.run(
        "from boundarylab import make_dataset, plot\ndata = make_dataset('moons', 2000)\n"
        "for _ in range(8): plot(None, data.X, data.y)\nprint('x' * 30_000, 'the end')"
    )
    stored(page)  # which waits for the page's writes
    (output,) = (each for each in saved(page, site)["records"] if each["kind"] == "output")
    plot, *others, described, printed = (part["text"] for part in output["value"]["parts"])
    assert (plot[:4], printed[-7:]) == ("<div", "the end")
    assert described.startswith("A plot too large to keep: 2,000 points")
    assert len(printed) <= 10_000 < len("".join([plot, *others, described, printed])) <= 2_000_000


def test_the_samples_of_a_key_and_of_feedback_open(page, site):
    work, lesson = sample("work-v2.json"), f"{site}lessons/decisions.html"
    open_file(page, site, work)
    expect(page.locator("#report")).to_contain_text("Restored")
    open_file(page, site, sample("feedback-v1.json"))
    expect(page.locator("#report")).to_contain_text("Opened 2 comments")
    page.goto(lesson)
    expect(question(page, "lower-threshold").locator(".feedback")).to_contain_text("precision")

    # On a site that lacks the lesson, the key marks it still.
    page.route(lesson, lambda route: route.fulfill(body=""))
    page.goto(f"{site}teach.html#collect")
    untold = re.sub(r'"right": (true|false)', '"right": null', json.dumps(work))
    collect(page, untold, sample("key-v1.json"))
    assert [text[0] for text in table(page)[0] if re.search("1/5|Yes", text)] == ["✗", "✓"]
