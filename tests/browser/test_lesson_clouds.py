"""The figures of `clouds` under a pointer, and those that take a teacher's rows."""

import re

import pytest
from playwright.sync_api import expect

from support.cells import CellOnPage
from support.figures import Figure, bare_page, mount


def test_each_figure_follows_a_drag_and_the_exercise_parts_a_ring(page, site):
    def figure(name):
        page.locator(f"xpath=//*[@id='{name}']/../..").evaluate("block => block.scrollIntoView()")
        return Figure(page.locator(f"#{name}")).wait()

    page.goto(f"{site}lessons/clouds.html")
    bells = figure("two-bells-and-a-prior")
    bells.sweep((41, 0), (36, 0))
    assert bells.settings["bird"][0] == pytest.approx(36, abs=0.1)
    error = figure("the-least-error")
    error.sweep((41.5, 0), (38.8, 0))
    expect(error.element.locator(".readouts")).to_contain_text("23.6%")
    shapes = figure("shapes-of-clouds")
    shapes.sweep((2.9, 2), (2.9, -2))
    assert float(shapes.results["test_error"].removesuffix("%")) > 15
    lines = figure("lda-beside-logistic")
    lines.sweep((1.9, 0.1), (7, 4))
    assert lines.results["degrees_apart"] >= 30

    page.locator("#write-naive-bayes").scroll_into_view_if_needed()
    cell = CellOnPage(page.locator("#write-naive-bayes"))
    cell.run(cell.code.replace("return first", "return prior * first * bell(X[:, 1], cloud[:, 1])"))
    expect(cell.element.locator(".passed")).to_be_visible()
    expect(cell.element.locator(".readouts")).to_contain_text(re.compile(r"Training error[0-2]\."))


def test_the_sigmoid_and_the_decision_are_dragged_in_a_teachers_units(page, host):
    rows = [[1000 * n, 500 * (n * 7 % 11), int(n + n * 7 % 11 + n % 3 * 4 > 18)] for n in range(20)]
    bare_page(page, host)
    names = {"class_names": ["paid", "late"], "feature_names": ["income"]}
    sigmoid = mount(page, "sigmoid", points=[row[::2] for row in rows], **names)
    sigmoid.drag("new", 0, to=(15_000, 0.5))
    assert sigmoid.settings["new_x"] == pytest.approx(15_000, abs=200)
    expect(sigmoid.element.locator(".readouts")).to_contain_text("Probability of late")
    decision = mount(page, "decision", points=rows, class_names=names["class_names"])
    decision.drag("boundary", 0, to=(3000, 800))
    assert decision.settings["threshold"] < 0.1
    expect(decision.element.locator(".plot-title").nth(2)).to_have_text("Of 20 cases")
