"""Editing, running and surviving mistakes. The tests share one page, and mostly one Python."""

import re
from itertools import count

import pytest
from playwright.sync_api import expect

from support.browsers import watched_page
from support.cells import CellOnPage, cell_html, parse_cell, shipped_cells

EXERCISE = """def double(x):
    return x
# %% check
expect("double(2)", double(2), 4)
# %% hint
Think of `*`.
# %% hint
Times two.
# %% solution
def double(x):
    return 2 * x
"""
_ids = count()


@pytest.fixture(scope="module")
def course(browser, host):
    clipboard = ["clipboard-read", "clipboard-write"]
    with watched_page(browser, [host.origin], permissions=clipboard) as page:
        page.goto(host.page('<script src="embed.js"></script><main></main>', "cells.html"))
        yield page


@pytest.fixture
def add(course):
    """Puts a cell on the page, from the text of a fence."""

    def make(fence="1 + 1"):
        name = f"cell-{next(_ids)}"
        html = cell_html(fence).replace("<boundary-cell", f'<boundary-cell id="{name}"')
        course.evaluate(
            "html => document.querySelector('main').insertAdjacentHTML('beforeend', html)", html
        )
        return CellOnPage(course.locator(f"#{name}"))

    course.faults.clear()
    yield make
    course.evaluate("document.querySelector('main').replaceChildren()")
    assert course.faults == []


@pytest.mark.journey
def test_the_editor_highlights_indents_runs_and_lets_go(add):
    cell = add("")
    cell.editor.press_sequentially("if True:\nprint(6 * 7)")
    assert cell.code == "if True:\n    print(6 * 7)"
    keyword, plain = cell.editor.get_by_text("if", exact=True), cell.editor
    colors = {part.evaluate("node => getComputedStyle(node).color") for part in (keyword, plain)}
    assert len(colors) == 2
    for keys, number in (("Shift+Enter", "42"), ("Control+Enter", "43")):
        cell.editor.press(keys)
        expect(cell.log).to_have_text(number)
        cell.wait_for("idle")
        cell.write("43")
    cell.editor.press("Tab")
    assert cell.code == "    43"
    cell.editor.press("Escape")
    expect(cell.element.get_by_role("button", name="Run")).to_be_focused()


def test_copy_reset_and_undo(add):
    cell = add("start = 1")
    cell.write("mine = 2")
    cell.press("Copy")
    expect(cell.element).to_contain_text("Code copied")
    assert cell.page.evaluate("navigator.clipboard.readText()") == "mine = 2"
    cell.press("Reset")
    assert cell.code == "start = 1"
    cell.press("Undo")
    assert cell.code == "mine = 2"


def test_a_script_can_get_set_and_listen(add):
    cell = add()
    heard = cell.element.evaluate("""async cell => {
        const heard = [];
        cell.addEventListener("change", ({detail}) => heard.push(detail.settings.code));
        await cell.set({code: "print(5)"});
        for (const bad of [{C: 1}, {code: 3}])
            await cell.set(bad).catch(error => heard.push(error.message));
        return heard;
    }""")
    assert heard == ["print(5)", 'A cell has no setting "C". It has: code.', "code must be text."]
    assert cell.status == "asleep"
    cell.run()
    assert cell.element.evaluate("cell => cell.get()")["results"] == {"output": "5\n"}


def test_each_run_is_fresh_and_has_the_whole_library(add):
    cell = add()
    code = """
import csv, decimal, fractions, hashlib, random, statistics, unittest, xml.dom.minidom
import numpy as np, numpy.ma, numpy.polynomial, numpy.testing
x = np.random.default_rng(0).normal(size=4)
print(np.allclose(np.fft.ifft(np.fft.fft(x)), x), np.linalg.det(np.eye(2)), np.unique([2, 2]))
statistics.median([1, 5, 9])"""
    assert cell.run(code).split() == ["True", "1.0", "[2]", "5"]
    assert "name 'x' is not defined" in cell.run("x")


@pytest.mark.journey
def test_a_traceback_marks_the_line_until_it_is_edited(add):
    cell = add("def f():\n    import xgboost\nf()")
    text = cell.run()
    assert 'File "<cell>", line 2, in f' in text
    assert "cannot install more" in text
    expect(cell.element.locator(".failing")).to_have_text("import xgboost")
    cell.editor.press("x")
    expect(cell.element.locator(".failing")).to_have_count(0)


@pytest.mark.journey
def test_whole_numbers_do_not_wrap_at_32_bits(add):
    answers = {
        "np.array([52000]) ** 2": "[2704000000]",
        "np.arange(200000).sum()": "19999900000",
        "sum(np.arange(200000))": "19999900000",
        "np.prod(range(1, 16))": "1307674368000",
        "np.power(10, 10)": "10000000000",
        "np.array([3e9]).astype(int)": "[3000000000]",
        "np.bincount(2 * np.array([0, 1, 1]) + 1)": "[0 1 0 2]",
        "repr(np.arange(3) * 2)": "array([0, 2, 4])",
        "np.poly1d([1, 0, 0])(np.array([52000], np.int64) - np.array([1]))": "[2703896001]",
        "(img := np.full((3000, 3000, 3), 200, np.uint8)).sum() / img.size": "200.0",
        "np.square(m := np.array([52000]), out=m), m": "[2704000000] [2704000000]",
        "mine.square(np.array([52000])), mine.SQUARE": "[2704000000] [2704000000]",
        "np.array([3e9]).astype('int')": "[3000000000]",
        "np.einsum('ii->i', a := np.full((2, 2), 7)).fill(0) or a.tolist()": "[[0, 7], [7, 0]]",
        "np.subtract(255, img).dtype": "uint8",
        "b.SVC().fit([[0], [1]], [0, 52000]).predict([[1]]) ** 2": "[2704000000]",
        "b.load_iris().target.dtype, np.random.default_rng(0).permutation(3).dtype": "int64 int64",
    }
    cell = add(
        "import numpy as np, boundarylab as b, mine"
        + "".join(f"\nprint({each})" for each in answers)
    )
    cell.attach(
        "mine.py", b"import numpy\ndef square(m): return m ** 2\nSQUARE = numpy.array([52000]) ** 2"
    )
    expect(cell.element).to_contain_text("mine.py")
    for _ in range(2):
        assert cell.run().splitlines() == list(answers.values())


def test_every_run_shows_a_fits_warning_once(add):
    cell = add("""from boundarylab import MLPClassifier, make_dataset
data = make_dataset("moons", 40)
for _ in range(2):
    MLPClassifier(max_iter=2, random_state=0).fit(data.X, data.y)""")
    for _ in range(2):
        assert re.fullmatch(r"Line 4: ConvergenceWarning: .+", cell.run())
    cell.element.evaluate("cell => cell.style.width = '340px'")
    assert cell.log.locator(".printed").evaluate("text => text.scrollWidth <= text.clientWidth")


def test_printing_behaves_as_in_a_terminal(add):
    cell = add(r"""for k in (9, 10, 11): print(f"epoch {k}", end="\r")
print("\nabc\b\bX", "\033[31mred\033[0m")
[1, 2, 3];""")
    assert cell.run() == "epoch 11\naX red"
    expect(cell.log.locator(".red")).to_have_text("red")


@pytest.mark.journey
def test_plots_reach_the_page_whole(add):
    cell = add("""
from boundarylab import *
data = make_dataset("clusters", 60, classes=12)
class Mine:
    def predict(self, X):
        return [int(a > b) for a, b in X]
two = data.X[data.y < 2], data.y[data.y < 2]
pictures = [
    plot(SVC().fit(*two), *two, title="<b>A</b>"),
    plot(Mine(), data.X, data.y),
    plot_curves([1, 10], dict.fromkeys("abcd", [1, 2]), log_x=True),
]
print(*(picture.html.count(part) for part in ("<path", "<text", "<image") for picture in pictures))
""")
    cell.run()
    pictures = cell.log.locator(".picture").all()
    drawn = [each.locator(tag).count() for tag in ("path", "text", "image") for each in pictures]
    assert cell.log.locator(".printed").inner_text().split() == [str(n) for n in drawn]
    expect(pictures[0]).to_contain_text(re.compile("<b>A</b>.*margin.*support vector"))
    expect(cell.log.get_by_role("img", name="boundary of Mine")).to_be_visible()
    assert cell.log.locator("path:not([d]), image:not([href]), text:not([style])").count() == 0
    label = pictures[0].locator("text").last
    for theme, ink in (("dark", "rgb(233, 236, 242)"), ("light", "rgb(29, 35, 48)")):
        cell.element.evaluate("(cell, theme) => cell.setAttribute('theme', theme)", theme)
        expect(label).to_have_css("fill", ink)


@pytest.mark.journey
def test_an_exercise_checks_hints_and_shows_its_solution(add):
    cell = add(EXERCISE)
    assert "expect" not in cell.element.evaluate(
        "cell => cell.textContent + cell.shadowRoot.textContent"
    )
    assert "Tried:  double(2)\nGot:    2\nWanted: 4" in cell.run()
    text = cell.element.get_by_text
    expect(text("Think of")).to_be_hidden()
    expect(text("Hint 2 of 2")).to_be_hidden()
    text("Hint 1 of 2").click()
    expect(text("Think of *.")).to_be_visible()
    expect(text("Times two.")).to_be_hidden()
    text("Hint 2 of 2").click()
    expect(text("Times two.")).to_be_visible()
    text("Solution", exact=True).click()
    cell.press("Put it in the editor")
    assert "Correct" in cell.run()


@pytest.mark.parametrize("fence", [pytest.param(text, id=name) for name, text in shipped_cells()])
def test_a_shipped_cell_works_in_the_browser(add, fence):
    cell, source = add(fence), parse_cell(fence)
    cell.run()
    assert cell.log.locator(".error").count() == 0
    if source.check:
        assert cell.log.locator(".failed").count() == 1
        assert "✓ Correct" in cell.run(source.solution)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("def f(): f()\nf()", "RecursionError"),
        ("import functools\n@functools.cache\ndef f(n): f(n + 1)\nf(0)", "RecursionError"),
        ("import sys; sys.exit()", "ended early"),
        ("input()", "cannot ask for input"),
        ("import builtins, sys\nbuiltins.print = sys.stdout = None\n1", "1"),
        ("kept = []\nwhile True: kept.append(bytes(10**7))", "MemoryError"),
        ("import os; os._exit(1)", "Python crashed"),
    ],
)
def test_the_next_run_works_after(add, code, words):
    cell = add(code)
    assert words in cell.run()
    assert cell.code == code
    assert cell.run("print(6 * 7)") == "42"


def test_reset_mends_a_vandalised_module(add):
    cell = add("import math\nmath.pi")
    cell.run("import math\nmath.pi = 3")
    assert cell.run("import math\nmath.pi") == "3"
    cell.press("Reset")
    assert cell.run() == "3.141592653589793"


def test_output_streams_and_stop_ends_an_endless_loop_while_a_widget_answers(add, course):
    code = (
        "print('begun', end='')\nwhile True:\n    try:\n        while True: pass\n    except: pass"
    )
    cell, other = add(code), add("6 * 7")
    cell.start()
    expect(cell.log).to_have_text("begun")
    course.evaluate("""document.querySelector("main")
        .insertAdjacentHTML("afterbegin", '<boundary-lab widget="softmax"></boundary-lab>')""")
    widget = course.locator("boundary-lab")
    widget.scroll_into_view_if_needed()
    expect(widget).to_have_attribute("status", "live")
    widget.evaluate("widget => widget.set({logits: [0, 0]})")
    assert widget.evaluate("widget => widget.get()")["results"]["probabilities"] == [0.5, 0.5]
    other.start()
    expect(other.element).to_contain_text("Waiting for another cell")
    assert cell.status == "running"
    cell.press("Stop")
    assert (cell.status, cell.code) == ("idle", code)
    expect(cell.log).to_have_text(re.compile(r"begun\s*Stopped"))
    expect(other.log).to_have_text("42")
    assert len(course.frames) == 2  # the page and the new Python's


def test_endless_printing_is_capped_and_can_be_interrupted_from_another_cell(add):
    cell, other = add("while True: print('spam')"), add("6 * 7")
    cell.start()
    expect(cell.log).to_contain_text("limited to 50,000 characters")
    assert len(cell.log.locator(".printed").text_content()) == 50_000
    other.start()
    other.press("Interrupt it")
    assert cell.status == "idle"
    expect(other.log).to_have_text("42")
