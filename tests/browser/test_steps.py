"""A lesson's steps drive its figures: by scrolling, by Next and Back, and by keyboard."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.browsers import IN_PLACE, eventually, watched_page
from support.figures import Figure
from support.lessons import LESSONS, body, steps_in
from support.storage import leave_behind, sample, stored
from support.touch import phone

PROJECTOR, HANDSET = {"width": 1280, "height": 720}, {"width": 360, "height": 640}
SAMPLES = Path(__file__).parents[1] / "samples"
WALK = (Path(__file__).parents[1] / "support" / "walk_steps.js").read_text()


class Story:
    def __init__(self, block):
        self.block, self.figure = block, Figure(block.locator("boundary-lab"))
        self.steps, self.current = block.locator(".step"), block.locator(".step[aria-current]")
        self.next, self.back = (block.locator(f".stepper [value='{by}']") for by in (1, -1))
        block.evaluate("block => block.scrollIntoView()")
        self.figure.wait()

    def go_on(self, times=1):
        for _ in range(times):
            self.next.click(**IN_PLACE)

    def expect_step(self, number):
        expect(self.block.locator(".count")).to_have_text(f"{number} of {self.steps.count()}")


def story(page, name):
    return Story(page.locator(f"xpath=//*[@id='{name}']/../.."))


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_step_shows_its_state_in_the_window_and_every_answer_meets_its_task(
    page, site, lesson
):
    page.set_viewport_size(PROJECTOR)
    page.goto(f"{site}lessons/{lesson}.html")
    first_plot = page.locator("boundary-lab .area").first
    opens_on_a_figure = body(lesson).startswith('<div class="staged"')
    for size in (HANDSET, PROJECTOR) * opens_on_a_figure:
        page.set_viewport_size(size)
        box = first_plot.bounding_box()
        assert box["y"] + box["height"] < size["height"]

    page.evaluate(WALK)
    assert [step["faults"] for step in page.evaluate("walkSteps(false)") if step["faults"]] == []
    page.set_viewport_size(HANDSET)
    walked = page.evaluate("walkSteps(true)")
    assert [step["faults"] for step in walked if step["faults"]] == []
    for step, written in zip(walked, steps_in(body(lesson)), strict=True):
        assert step["settings"] == written.settings
        assert step["verdicts"] == (["", "✓ Done"] if "data-answer" in written.html else [])


@pytest.mark.journey
def test_on_a_wide_screen_the_reader_scrolls_takes_over_and_comes_back(page, site):
    page.set_viewport_size(PROJECTOR)
    page.goto(f"{site}lessons/boundaries.html")
    bills = story(page, "bills")
    page.mouse.move(200, 400)
    expect(bills.figure.control("weight")).to_be_hidden()
    page.mouse.wheel(0, bills.steps.nth(2).bounding_box()["y"] - 200)
    bills.expect_step(3)
    expect(bills.figure.control("weight")).to_be_visible()
    assert bills.figure.element.bounding_box()["y"] == pytest.approx(12, abs=1)

    bills.current.get_by_role("link", name="large weight").click(**IN_PLACE)
    assert bills.figure.settings["weight"] == 3
    formula = bills.figure.element.locator(".formula")
    expect(formula).to_be_hidden()
    bills.current.get_by_text("Working").click(**IN_PLACE)
    expect(formula).to_be_visible()

    bills.go_on(2)
    assert bills.figure.settings["weight"] == 2
    bills.figure.drag("midpoint", 0, to=(38.8, 0.5))
    bills.figure.get()
    expect(bills.current.locator(".verdict")).to_be_empty()
    bills.figure.drag("weight", 0, to=(41, 0.82))
    expect(bills.current.locator(".verdict")).to_have_text("✓ Done")

    mine = bills.figure.settings
    bills.go_on()
    assert bills.figure.settings["axis"] == "odds"
    bills.back.click(**IN_PLACE)
    assert bills.figure.settings == mine
    expect(bills.figure.control("undo")).to_be_disabled()
    bills.figure.press("Reset", **IN_PLACE)
    assert bills.figure.settings["midpoint"] == 42

    bills.next.focus()
    for number in (6, 7):
        page.keyboard.press("Enter")
        bills.expect_step(number)
    expect(bills.block.locator(".stepper [role=status]")).to_contain_text("natural logarithm")
    page.keyboard.press("Enter")
    expect(page.locator("main > p:focus")).to_contain_text("A classifier answers")


def test_a_task_in_view_counts_on_the_digits_shown_and_outlasts_a_scroll(page, site):
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto(f"{site}lessons/decisions.html")
    tumours = story(page, "tumours")
    task = tumours.block.locator(".task").first
    number = task.locator("xpath=preceding-sibling::*[@data-changes]").count() + 1

    def bring_task_to(top):
        task.evaluate("(task, top) => scrollBy(0, task.getBoundingClientRect().top - top)", top)

    bring_task_to(384)
    tumours.expect_step(number)
    bring_task_to(480)
    tumours.expect_step(number - 1)
    tumours.figure.element.hover(**IN_PLACE)
    tumours.figure.set(threshold=0.17)
    expect(task.locator(".verdict")).to_be_empty()
    tumours.figure.set(threshold=0.15)
    expect(task.locator(".verdict")).to_have_text("✓ Done")
    tumours.expect_step(number)
    expect(tumours.figure.element.locator(".readouts")).to_contain_text("Recall95.0%")
    bring_task_to(200)
    page.evaluate("new Promise(requestAnimationFrame)")
    assert tumours.figure.settings["threshold"] == 0.15
    assert tumours.figure.results["recall"] < 0.95


def test_a_rehearsed_task_is_presented_as_done_only_while_its_goal_is_met(page, site):
    page.goto(f"{site}lessons/decisions.html")
    tumours = story(page, "tumours")
    task = tumours.block.locator(".task").first
    task.evaluate("task => scrollBy(0, task.getBoundingClientRect().top - 200)")
    expect(task).to_have_attribute("aria-current", "step")
    tumours.figure.set(threshold=0.15)
    verdict = task.locator(".verdict")
    expect(verdict).to_have_text("✓ Done")
    tumours.figure.set(threshold=0.5)
    expect(verdict).to_be_visible()
    tumours.figure.press("Present", **IN_PLACE)
    expect(tumours.block.locator("[present] .task[aria-current]")).to_be_visible()
    expect(verdict).to_be_hidden()
    tumours.figure.set(threshold=0.15)
    expect(verdict).to_be_visible()


def test_steps_taken_while_python_wakes_are_not_lost(page, host):
    host.gate.clear()
    try:
        page.goto(f"{host.url}lessons/decisions.html")
        block = page.locator(".staged").first
        for _ in range(2):
            block.get_by_role("button", name="Next").click()
        block.get_by_role("link", name="Lower it").click()
        figure = Figure(block.locator("boundary-lab")).wait("waking")
        notice, plot = (
            figure.element.locator(f).first.bounding_box() for f in (".banner", ".plot")
        )
        assert notice["y"] + notice["height"] <= plot["y"]
    finally:
        host.gate.set()
    settings = figure.wait().settings
    assert (settings["threshold"], "scores" in settings["omit"]) == (0.1, False)

    page.get_by_role("link", name="Open this table in the playground").click()
    page.wait_for_url("**/playground.html*")
    playground = Figure(page.locator("boundary-lab")).wait()
    assert (len(playground.settings["inputs"]), playground.settings["threshold"]) == (30, 0.1)
    assert playground.results["test_error"] < 0.1


def test_on_a_phone_the_quiz_and_the_opened_test_set_outlast_a_reload(browser, host):
    with watched_page(browser, [host.origin], **phone() | {"viewport": HANDSET}) as page:
        leave_behind(page, host, sample("figure-v1.json"))
        page.goto(f"{host.url}lessons/tuning.html")
        folds, places = story(page, "folds"), set()
        for number in range(2, 5):
            folds.next.tap()
            folds.expect_step(number)
            folds.figure.get()
            places.add(round(folds.next.bounding_box()["y"]))
        assert max(places) - min(places) <= 2
        folds.go_on()
        folds.figure.press("Open the test set")
        eventually(lambda: "folds" in [record["id"] for record in stored(page, "step")])

        page.reload()
        folds = story(page, "folds")
        folds.expect_step(5)
        eventually(lambda: folds.figure.results["test_error"] is not None)

        page.goto(f"{host.url}lessons/kernels.html")
        quiz = story(page, "quiz")
        message = quiz.figure.element.locator(".message")
        expect(message).to_contain_text("Which is the simplest")
        choice = quiz.figure.element.get_by_role("button", name="Kernel SVM")
        for part in (message, choice):
            expect(part).to_be_in_viewport(ratio=1)
        eventually(lambda: quiz.figure.results["score"] == {"right": 2, "wrong": 1})
        choice.tap(**IN_PLACE)
        assert sum(quiz.figure.results["score"].values()) == 4
        eventually(lambda: '"answer": "kernel"' in json.dumps(stored(page, "step")))
        for part in (message, quiz.figure.element.get_by_role("button", name="Next question")):
            expect(part).to_be_in_viewport(ratio=1)
        page.evaluate("scrollBy(0, 50)")
        plots = quiz.figure.element.locator(".plots").bounding_box()
        assert message.bounding_box()["y"] >= plots["y"] + plots["height"]
        expect(message).to_contain_text("✓ Right")

        page.goto(f"{host.url}lessons/solver.html")
        with page.expect_popup() as opened:
            story(page, "solver").figure.element.evaluate(
                "figure => figure.removeAttribute('hide')"
            )
            Figure(page.locator("#solver")).press("Read smo.py")
        expect(opened.value.locator(".source")).to_contain_text("def take_step")
        assert page.faults == []
