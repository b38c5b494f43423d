"""A whole lesson as slides, and the grid that it is read on."""

import re

import pytest
from playwright.sync_api import expect

from boundarylab.cli import main
from support.browsers import eventually, watched_page
from support.courses import run_cell
from support.figures import Figure
from support.hosting import hosted
from support.shows import assert_fits, text_on_show

HD = {"width": 1280, "height": 720}
ITEMS = [f"Rule {number} of thumb." for number in range(1, 17)]
LIST = "\n".join(f"1. {item}" for item in ITEMS)
LESSON = rf"""# Week one

One figure, and all round it.

## Scores

A score is a weighted sum:

$$z = w^\top x + b$$

@skip
An aside for home.

@slide
![A tall tree](tree.svg)

::: figure A band.
<boundary-lab id="band" widget="soft-margin"></boundary-lab>

@step show=band,readouts
First step.

@step skip C=10
Skipped step.

@step show=C
Third step.
:::

::: question Which is larger?
@choice
- [ ] One
- [x] Two
:::

Try it.

```cell
print(6 * 7)
```

@skip
## Homework

### For Monday

Not for the room.

## Rules

{LIST}
"""
TREE = '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="2000"/>'


@pytest.fixture(scope="module")
def own_site(tmp_path_factory):
    folder, out = tmp_path_factory.mktemp("lessons"), tmp_path_factory.mktemp("site")
    (folder / "week-1.md").write_text(LESSON, encoding="utf-8")
    (folder / "tree.svg").write_text(TREE)
    assert main(["build", "--lessons", str(folder), "--out", str(out)]) == 0
    with hosted(out) as host:
        yield host


def test_a_teachers_lesson_is_presented_whole(browser, own_site):
    with watched_page(browser, [own_site.origin], viewport=HD) as page:
        count, figure = page.locator(".turner [role=status]"), Figure(page.locator("#band"))

        def turn(key, number):
            page.keyboard.press(key)
            expect(count).to_have_text(f"{number} of 9")

        page.goto(f"{own_site.url}lessons/week-1.html#present=true")
        figure.get()  # A lone figure must not take the address for its own.
        assert text_on_show(page) == ["Week one", "One figure, and all round it."]
        turn("Space", 2)
        assert text_on_show(page)[:2] == ["Scores", "A score is a weighted sum:"]
        expect(page.locator("main .katex-display")).to_be_in_viewport(ratio=1)
        expect(page.get_by_text("An aside")).to_be_hidden()
        turn("Space", 3)
        expect(page.get_by_alt_text("A tall tree")).to_be_in_viewport(ratio=1)

        turn("Space", 4)
        assert_fits(figure)
        expect(page.locator("#band > p")).to_be_in_viewport(ratio=1)  # its caption
        readouts = figure.element.locator(".readouts")
        top = readouts.bounding_box()["y"]
        turn("Space", 5)
        expect(page.locator(".step:visible")).to_have_text("Third step.")
        eventually(lambda: figure.settings["C"] == 10)
        assert_fits(figure)
        assert readouts.bounding_box()["y"] == pytest.approx(top, abs=1)

        turn("Space", 6)
        page.get_by_label("Two").check()
        page.keyboard.press("Tab")
        turn("Space", 6)  # presses Check
        expect(page.get_by_text("Correct")).to_be_in_viewport()
        page.reload()
        expect(count).to_have_text("6 of 9")
        expect(page.locator(".verdict.right")).to_have_count(1)
        expect(page.locator(".verdict.right")).to_be_hidden()  # from the next class

        turn("PageDown", 7)
        cell = page.locator("boundary-cell")
        cell.get_by_role("textbox").click()
        for key in ("End", "ArrowLeft", "Space", "+", "1", "Escape"):
            turn(key, 7)
        expect(cell.get_by_role("textbox")).to_have_text("print(6 * 7 +1)")
        expect(run_cell(cell)).to_contain_text("43")
        expect(cell).to_be_in_viewport(ratio=1)
        assert text_on_show(page)[1] == "Try it."

        turn("Space", 8)  # though the mouse left Run in focus
        first = text_on_show(page)
        turn("End", 9)
        second = text_on_show(page)
        assert (first[0], second[0], first[1:] + second[1:]) == ("Rules", "Rules", ITEMS)
        turn("Shift+Space", 8)
        page.keyboard.press("Escape")
        expect(page.get_by_text(ITEMS[0])).to_be_in_viewport()
        expect(page.get_by_text("Not for the room")).to_be_visible()
        assert "present" not in page.url

        figure.press("Present")
        expect(count).to_have_text(re.compile("^[45] of 9"))  # whichever step the scroll reached
        figure.press("Exit")
        page.get_by_role("button", name="Present the lesson").click()
        expect(count).to_have_text("1 of 9")
        assert page.faults == []


def test_a_lesson_has_one_left_edge_and_sideways_a_slider_is_beside_its_plot(browser, own_site):
    with watched_page(browser, [own_site.origin], viewport={"width": 1366, "height": 768}) as page:
        page.goto(f"{own_site.url}lessons/week-1.html")
        parts = (".brand", "h1", "#scores", ".step p", ".stepper button", "boundary-cell")
        assert len({page.locator(part).first.bounding_box()["x"] for part in parts}) == 1

        figure = Figure(page.locator("#band"))
        page.set_viewport_size({"width": 720, "height": 390})
        page.reload()
        for _ in range(2):
            page.locator(".stepper .primary").click()
        figure.get()
        page.locator(".staged").evaluate("block => block.scrollIntoView()")
        for part in (figure.plot(), figure.control("C")):
            expect(part).to_be_in_viewport(ratio=1)
