"""A figure answers in SVG while Panel loads, and Bokeh then takes over unnoticed."""

import numpy as np
import pytest
from playwright.sync_api import expect

from boundarylab.figure.page.player import final_view
from boundarylab.widgets.catalog import NAMES, widget
from support.browsers import eventually, watched_page
from support.figures import Figure, bare_page, census, colors
from support.hosting import hosted

LISTEN = """window.heard = [];
addEventListener("change", ({ detail }) => detail && heard.push(detail.settings));"""


@pytest.fixture
def early(browser, site_folder):
    """A page for which Panel is held back until `page.host.gate` is set."""
    with hosted(site_folder) as host, watched_page(browser, [host.origin]) as page:
        page.host, host.gated = host, "assets/panel-"
        host.gate.clear()
        page.add_init_script(LISTEN)
        yield page
        assert page.faults == []


def heard(page, is_right=bool):
    """The settings of the last `change`, once they are right."""
    return eventually(lambda: page.evaluate("heard.at(-1)"), lambda s: s and is_right(s))


def test_a_drag_and_its_undo_go_on_through_the_hand_over(early):
    early.goto(f"{early.host.url}embed/soft-margin.html")
    figure = Figure(early.locator("boundary-lab"))
    scene = final_view(widget("soft-margin")).plots[0]
    box = figure.plot().bounding_box()

    def move_to(u, v):
        early.mouse.move(box["x"] + u * box["width"], box["y"] + (1 - v) * box["height"], steps=3)

    def has_point_at(u, v):
        place = pytest.approx(scene.box.from_unit((u, v))[0], abs=0.02)
        return lambda settings: settings["points"] and settings["points"][0][:2] == place

    opened, poster = heard(early), figure.element.locator(".still").inner_html()
    figure.slide("C", 1)
    heard(early, lambda settings: settings["C"] == 1000)
    expect(figure.element.locator(".banner").first).to_be_hidden()
    assert figure.element.locator(".still").inner_html() != poster
    move_to(*scene.handles[0].xy[0])
    early.mouse.down()
    move_to(0.3, 0.8)
    heard(early, has_point_at(0.3, 0.8))
    assert figure.element.get_attribute("status") == "waking"

    early.host.gate.set()
    for u in np.tile([0.4, 0.5], 1000):  # inputs keep coming all through the hand-over
        move_to(u, 0.8)
        if figure.element.get_attribute("status") == "live":
            break
    move_to(0.7, 0.2)
    early.mouse.up()
    assert has_point_at(0.7, 0.2)(figure.settings)
    assert figure.results["w"] == pytest.approx(
        final_view(widget("soft-margin", **figure.settings)).results["w"], rel=1e-4
    )
    figure.press("Undo")
    assert figure.settings == opened | {"C": 1000}
    figure.press("Undo")
    assert figure.settings == opened


def test_the_hand_over_moves_nothing_and_set_waits_for_it(early):
    early.goto(f"{early.host.url}playground.html#dataset=moons")
    figure = Figure(early.locator("boundary-lab"))
    figure.evaluate(
        """(one) => {
            one.set({ model: "svm", kernel: "rbf" }).then(() => (one.resolvedWhen = one.status));
        }"""
    )
    heard(early, lambda settings: settings["kernel"] == "rbf" and settings["model"] == "svm")
    expect(figure.element.locator(".banner").first).to_be_hidden()
    expect(figure.element.locator(".stale")).to_have_count(0)
    parts = (figure.element, figure.plot(), figure.control("C"))
    places, in_svg = [part.bounding_box() for part in parts], colors(figure.element)
    changes = early.evaluate("heard.length")

    def own_parts():
        return {name.rpartition("-")[0] for name, _ in early.host.served if "assets/app-" in name}

    assert own_parts() == {"assets/app-playground"}
    early.host.gate.set()
    figure.wait().get()
    assert early.evaluate("heard.length") == changes
    assert figure.element.evaluate("(one) => one.resolvedWhen") == "live"
    assert [part.bounding_box() for part in parts] == places
    expect(figure.element.locator(".still").first).to_be_hidden()
    # Bokeh's canvas has a whole number of pixels, so edges may shift by a part of one.
    assert (abs(colors(figure.element) - in_svg).max(axis=2) > 128).mean() < 0.0002
    # The other pages' widgets come only now.
    eventually(lambda: own_parts() == {"assets/app-playground", "assets/app-widgets"})


def test_a_frame_starts_python_before_its_scripts_have_come(early):
    early.host.gated = "assets/main-"
    frame = '<iframe src="embed/line.html"></iframe>'
    early.goto(early.host.page(frame), wait_until="commit")
    eventually(lambda: [name for name, _ in early.host.served if name.endswith(".wasm")])
    early.host.gate.set()
    Figure(early.frame_locator("iframe").locator("boundary-lab")).wait()
    assert sum("figures-worker" in name for name, _ in early.host.served) == 1


def test_saved_work_and_a_task_keep_up_with_answers_in_svg(early):
    early.goto(f"{early.host.url}playground.html")
    heard(early)
    for C in (5, 7):  # the second edit is made to work that was restored
        early.locator("boundary-lab").evaluate("(one, C) => one.set({ C }, { early: true })", C)
        early.wait_for_function("history.state.saved")
        early.reload()
        heard(early, lambda settings, C=C: settings["C"] == C)

    early.goto(f"{early.host.url}lessons/boundaries.html")
    block = early.locator(".staged").first
    task = block.locator(".task").first
    for _ in range(task.locator("xpath=preceding-sibling::*[@data-changes]").count()):
        block.get_by_role("button", name="Next").click()
    task.locator("details:has([data-answer]) > summary").click()
    task.get_by_role("button", name="Show me").click()
    expect(task.locator(".verdict")).to_contain_text("Done")
    assert block.locator("boundary-lab").get_attribute("status") == "waking"


def test_every_widget_answers_without_panel_and_is_freed(early):
    bare_page(early, early.host)
    for name in NAMES:
        results = early.evaluate(
            """(name) => new Promise((resolve, reject) => {
                document.querySelector("main").innerHTML = `<boundary-lab widget="${name}">`;
                const figure = document.querySelector("boundary-lab");
                figure.addEventListener("change", ({ detail }) => resolve(detail.results));
                figure.get().catch(reject);
            })""",
            name,
        )
        assert results, name
    assert [name for name, _ in early.host.served if "panel-" in name or "rest-" in name] == []
    early.host.gate.set()
    Figure(early.locator("boundary-lab")).wait()
    assert census(early)["figures"] == 1
