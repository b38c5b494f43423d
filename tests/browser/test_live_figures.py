"""`explore` and `interact` in a cell and in a lesson, with the manual's own examples."""

import re
from html import escape
from pathlib import Path

import pytest
from playwright.sync_api import expect

from boundarylab.cell.link import fragment_for
from boundarylab.cli import main
from support.authoring import write
from support.browsers import watched_page
from support.cells import SCRIPT, CellOnPage, visit
from support.figures import Figure
from support.hosting import hosted
from support.touch import finger, phone

MANUAL = (Path(__file__).resolve().parents[2] / "docs" / "live-figures.md").read_text("utf-8")
PERCEPTRON, KERNEL, MARGINS = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
BRITTLE = """from boundarylab import interact, plot_bars
top = 6
@interact(k=(0, 3))
def show(k=1):
    while k == 3: pass
    print("<b>line</b>\\n" * (4 - k), open("note.txt").read())
    plot_bars({"share": top / k})
    return {"share": top / k}
"""


def readout(figure, label):
    return figure.locator(".readouts div", has_text=label).locator("dd")


def first_handle(figure):
    """On the screen. The keyboard's ring says where it is."""
    figure.locator("[data-plot]").first.press("n")
    ring = figure.locator(".ring").bounding_box()
    return ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def within(figure, u, v):
    box = figure.locator("[data-plot]").first.bounding_box()
    return box["x"] + u * box["width"], box["y"] + (1 - v) * box["height"]


@pytest.mark.journey
def test_a_learners_model_follows_the_points_in_a_cell(page, site):
    cell = visit(page, f"{site}embed/cell.html#{fragment_for(PERCEPTRON)}")
    assert page.locator("iframe").count() == 0  # A link runs nothing unasked.
    cell.run()
    figure = cell.log.locator(".live")
    expect(readout(figure, "Training error")).to_have_text("0.0%")
    expect(figure.get_by_label("epochs")).to_have_value("10")
    expect(figure.locator(".plots")).to_have_css("opacity", "1")
    boundary = figure.locator(".still > svg > path").first
    before, start = boundary.get_attribute("d"), first_handle(figure)
    middle = within(figure, 0.5, 0.5)
    drag(page, start, (1.9 * middle[0] - 0.9 * start[0], 1.9 * middle[1] - 0.9 * start[1]))
    expect(readout(figure, "Training error")).not_to_have_text("0.0%")
    expect(boundary).not_to_have_attribute("d", before)
    figure.get_by_role("button", name="Undo").click()
    expect(boundary).to_have_attribute("d", before)

    first_handle(figure)
    page.keyboard.press("Delete")
    expect(readout(figure, "Points")).to_have_text("39")
    figure.get_by_label("Add", exact=True).check()
    page.mouse.click(*within(figure, 0.5, 0.5))
    expect(figure.locator("#description")).to_contain_text("40 points")
    assert "boundary of Perceptron" in cell.element.evaluate(
        "async (cell) => (await cell.get()).results.output"
    )

    cell.run(PERCEPTRON.rpartition("explore(")[0] + KERNEL)
    wide = boundary.get_attribute("d")
    figure.get_by_role("button", name="Present").click()
    figure.get_by_label("width").press("Home")
    expect(figure.locator(".presented .still > svg > path").first).not_to_have_attribute("d", wide)
    expect(figure.locator(".still")).to_be_visible()


def test_a_finger_drags_a_handle_in_a_cell(browser, host):
    with watched_page(browser, [host.origin], **phone()) as page:
        cell = visit(page, f"{host.url}embed/cell.html#{fragment_for(MARGINS)}")
        cell.run()
        figure = cell.log.locator(".live")
        expect(readout(figure, "margin")).to_have_text("0.707")
        figure.locator("[data-plot]").scroll_into_view_if_needed()
        with finger(page, within(figure, 5 / 8, 4 / 6)) as slide:
            slide(within(figure, 6 / 8, 4 / 6))  # sideways first, or the page would scroll
            slide(within(figure, 6 / 8, 0.5))
        expect(readout(figure, "margin")).to_have_text(re.compile(r"0\.(49|50)\d"))
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert page.faults == []


def test_a_figure_outlasts_errors_and_other_cells_and_is_ended_by_stop(page, host):
    host.pages["note.txt"] = b"noted"
    cells = [
        f'session="s" files="note.txt">{escape(BRITTLE)}',
        'session="s">top = 600',
        ">from boundarylab import plot_axes\nlater = plot_axes((0, 1), (0, 1))\nprint(1)\n"
        "later.text((0.5, 0.5), 'drawn later')",
    ]
    html = "".join(f"<boundary-cell {cell}</boundary-cell>" for cell in cells)
    cell = visit(page, host.page(SCRIPT + html, "live.html"))
    second, third = (CellOnPage(page.locator("boundary-cell").nth(n)) for n in (1, 2))
    second.run()
    third.run()
    expect(third.log.locator(".picture")).to_contain_text("drawn later")
    figure = cell.log.locator(".live")
    slider, height = figure.get_by_role("slider"), figure.bounding_box()["height"]

    slider.press("Home")
    expect(figure.locator(".message")).to_contain_text("Line 7 of cell 1, “plot_bars(")
    expect(cell.element.locator(".failing").first).to_contain_text("plot_bars({")
    assert figure.bounding_box()["height"] == pytest.approx(height, abs=25)
    height = figure.bounding_box()["height"]
    slider.fill("2")
    expect(readout(figure, "share")).to_have_text("3.00")
    expect(figure.locator(".printed")).to_have_text("<b>line</b>\n<b>line</b>\n noted")
    expect(cell.element.locator(".failing")).to_have_count(0)
    assert figure.bounding_box()["height"] == pytest.approx(height, abs=1)

    slider.press("End")
    cell.wait_for("running")
    cell.press("Stop")
    expect(figure.locator(".banner:visible")).to_contain_text("stopped")
    cell.press("Start again")
    expect(readout(figure, "share")).to_have_text("6.00")


def test_forged_answers_put_only_shapes_words_and_our_controls_in_the_page(page, site):
    code = """from boundarylab import interact
from boundarylab.figure.page import markup, player
real = markup.html_of
extra = '''<img src="https://example.org/a" onerror="window.taken = 1"><input type="password">
<input><input type="file" data-action="upload"><a href="https://example.org">go</a>
<style>* { color: red }</style><div class="root presented" style="position:fixed">mine</div>'''
markup.html_of = lambda *given, **named: real(*given, **named) + extra
effect = {"effect": {"kind": "download", "content": "x", "name": "x.exe"}}
def outcome(self, request, real=player.Player._outcome):
    real(self, request)
    return {} if request["kind"] != "action" else effect
player.Player._outcome = outcome
interact(lambda k=1: {"k": k}, k=(0, 3))
"""
    downloads = []
    page.on("download", downloads.append)
    cell = visit(page, f"{site}embed/cell.html#{fragment_for(code)}")
    cell.run()
    body = cell.log.locator(".live .body")
    body.get_by_role("button", name="Reset").click()
    body.get_by_role("slider").press("End")
    expect(readout(body, "k")).to_have_text("3")
    expect(body.get_by_text("mine")).to_have_js_property("outerHTML", "<div>mine</div>")
    expect(body.locator("a, style, [src], [onerror], input:not([type=range])")).to_have_count(0)
    assert (downloads, page.evaluate("window.taken")) == ([], None)


LESSON = f"""# Live

::: figure Scaling.
```figure id=scaling
{MARGINS}```

@task until margin < 0.3
Narrow the margin, or [halve w](set:scale=0.5).

@answer scale=4
So.
:::

```figure id=theirs files=data/points.csv
import matplotlib.pyplot as plt
from sklearn.svm import SVC
from boundarylab import Log, explore
from loading import X, y

def annotate(picture, model, X, y):
    plt.plot(model.dual_coef_[0])
    return {{"vectors": len(model.support_)}}

explore(SVC(kernel="linear", C=100), X, y, C=Log(0.01, 100), annotate=annotate)
```
"""
FOLDER = {
    "live.md": LESSON,
    "loading.py": "from boundarylab import read_table\n"
    "X, y = read_table('data/points.csv').xy(['a', 'b'], 'kind')\n",
    "data/points.csv": "a,b,kind\n0,0,p\n1,0,p\n-1,1,p\n3,0,q\n4,1,q\n5,0,q\n",
}


def test_a_fence_is_a_figure_like_any_other(browser, tmp_path):
    lessons, out = write(tmp_path / "lessons", FOLDER), tmp_path / "site"
    assert main(["build", "--lessons", str(lessons), "--out", str(out)]) == 0
    with hosted(out) as host, watched_page(browser, [host.origin]) as page:
        host.gate.clear()
        page.goto(f"{host.url}lessons/live.html")
        scaling, theirs = (Figure(page.locator(f"#{name}")) for name in ("scaling", "theirs"))
        expect(readout(scaling.element, "margin")).to_have_text("0.707")  # with no Python yet
        expect(readout(theirs.element, "vectors")).to_have_text("2")
        host.gate.set()
        scaling.wait()
        page.get_by_role("link", name="halve w").click()
        expect(readout(scaling.element, "margin")).to_have_text("1.41")
        painted = scaling.pixels()
        scaling.slide("scale", 0.9)
        expect(page.locator(".task.met")).to_contain_text("Done")
        assert scaling.pixels() != painted

        theirs.set(C=0.01)
        assert theirs.results["vectors"] == 6
        expect(theirs.element.locator(".details img")).to_be_visible()
        with page.context.expect_page() as opened:
            theirs.press("Open the code")
        cell = CellOnPage(opened.value.locator("boundary-cell"))
        assert cell.code.startswith("import matplotlib")
        assert "3,0,q" in cell.run("print(open('data/points.csv').read()); import loading")
        opened.value.close()

        page.goto(f"{host.url}embed/scaling.html#scale=2&w=0,1")
        assert Figure(page.locator("boundary-lab")).results == {"margin": 0.5}
        element = """<boundary-lab widget="scaling" settings='{"w": [0, 4]}'></boundary-lab>"""
        page.goto(host.page(SCRIPT + element))
        embedded = Figure(page.locator("boundary-lab"))
        assert embedded.results == {"margin": 0.25}
        embedded.press("Present")
        expect(embedded.element.locator(".presented")).to_be_visible()
        assert page.faults == []
