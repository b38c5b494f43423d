"""Under a thumb: scrolling changes nothing, dragging is easy, and the plot stays in view."""

import time

import pytest
from playwright.sync_api import expect

from support.browsers import watched_page
from support.figures import mount
from support.touch import SCREENS, finger, phone, swipe

POINTS = [[0, 0, 0], [0, 2, 0], [3, 0, 1], [3, 2, 1]]
PAGE = """<meta name="viewport" content="width=device-width"><script src="embed.js"></script>
<main style="padding: 40px 0 1500px"></main>"""
IS_ON_TOP = """(plot) => {
    const { x, y, width, height } = plot.getBoundingClientRect();
    return plot.contains(plot.getRootNode().elementFromPoint(x + width / 2, y + height / 2));
}"""


@pytest.fixture(scope="module")
def handset(browser, host):
    with watched_page(browser, [host.origin], **phone()) as page:
        page.goto(host.page(PAGE, "phone.html"))
        page.wait_for_function("!!customElements.get('boundary-lab')")
        yield page
        assert page.faults == []


@pytest.fixture(params=SCREENS)
def page(handset, request):
    handset.set_viewport_size({"width": request.param, "height": SCREENS[request.param]})
    return handset


def show(page, name, **settings):
    figure = mount(page, name, **settings)
    page.evaluate("scrollTo(0, 0)")
    return figure


def on_track(figure, name, fraction):
    slider = figure.control(name).locator("input")
    slider.evaluate("slider => slider.scrollIntoView({ block: 'end' })")
    box = slider.bounding_box()
    return box["x"] + 8 + fraction * (box["width"] - 16), box["y"] + box["height"] / 2


def scroll_from(page, x, y):
    """As a thumb does: upwards, and a little askew."""
    before = page.evaluate("scrollY")
    swipe(page, (x, y), (x + 25, y - 90))
    return page.evaluate("scrollY") - before


@pytest.mark.parametrize(
    ("name", "settings"),
    [("soft-margin", {"tool": "remove"}), ("kernel", {}), ("playground", {"tool": "brush"})],
)
def test_scrolling_from_a_point_or_a_slider_changes_nothing(page, name, settings):
    figure = show(page, name, **settings)
    before = figure.settings
    assert scroll_from(page, *figure.on_screen(figure.place("point", 1))[0]) > 40
    assert scroll_from(page, *on_track(figure, "C", 0.9)) > 40
    assert figure.settings == before


def test_a_point_moves_when_it_is_meant_to_and_each_move_can_be_undone(page):
    figure = show(page, "soft-margin", points=POINTS)

    def first_point():
        return pytest.approx(figure.settings["points"][0][:2], abs=0.05)

    start, up, aside, up_again = figure.on_screen((0, 0), (0, 1), (1, 1.2), (1, 2))
    with finger(page, start, held=True) as slide:
        expect(figure.element.locator(".halo")).to_be_visible()
        slide(up)
    assert first_point() == [0, 1]
    swipe(page, up, aside)
    assert first_point() == [1, 1.2]
    page.touchscreen.tap(*aside)
    swipe(page, aside, up_again)
    assert first_point() == [1, 2]
    assert page.evaluate("scrollY") == 0

    for place in ([1, 1.2], [0, 1], [0, 0]):
        figure.element.get_by_role("button", name="Undo").tap()
        assert first_point() == place


def test_a_slider_follows_a_finger_and_stays_under_it(page):
    """On the way, the hard margin's message and legend change their heights."""
    figure = show(page, "threshold", outlier=True, outlier_at=4)
    slider, start = (
        figure.control("outlier_at").locator("input"),
        on_track(figure, "outlier_at", 0.4),
    )
    place, heights = slider.bounding_box(), set()
    with finger(page, start) as slide:
        for fraction in (0.6, 0.9):
            slide((place["x"] + 8 + fraction * (place["width"] - 16), start[1]))
            assert figure.settings["outlier_at"] == pytest.approx(10 * fraction, abs=0.11)
            assert slider.bounding_box() == pytest.approx(place, abs=1)
            heights.add(figure.element.locator(".legend").bounding_box()["height"])
    assert len(heights) == 2
    assert slider.bounding_box() == pytest.approx(place, abs=1)

    page.touchscreen.tap(*start)
    assert figure.settings["outlier_at"] == pytest.approx(4, abs=0.11)
    assert slider.bounding_box() == pytest.approx(place, abs=1)


def test_of_two_models_the_one_whose_control_is_in_use_stays_in_view(page):
    figure = show(page, "playground", second_model="tree")
    figure.element.get_by_text("Model settings").tap()
    for control, fraction, shown in (("second_max_depth", 0.3, 1), ("C", 0.7, 0)):
        slider = figure.control(control).locator("input")
        page.touchscreen.tap(*on_track(figure, control, fraction))
        figure.get()
        plot = figure.plot(shown).bounding_box()
        assert 0 <= plot["y"] < slider.bounding_box()["y"] - plot["height"]
        assert plot["width"] > 0.6 * page.viewport_size["width"]
        assert figure.plot(shown).evaluate(IS_ON_TOP)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    figure.element.get_by_text("Model settings").tap()


def test_recall_and_precision_stay_in_view_of_the_thresholds_slider(page):
    figure = show(page, "playground", decide=True)
    page.touchscreen.tap(*on_track(figure, "threshold", 0.3))
    figure.get()
    recall, precision = figure.element.locator(".readouts dd").all()[:2]
    for part in (recall, precision, figure.element.locator('[data-role="scores"]')):
        expect(part).to_be_in_viewport(ratio=1)
        assert part.evaluate(IS_ON_TOP)


def test_on_a_wide_screen_the_tools_share_a_row(handset):
    figure = show(handset, "playground")
    for width in (720, 1280):
        handset.set_viewport_size({"width": width, "height": 800})
        tools = figure.element.locator(".tools button").all()
        assert (len(tools), len({tool.bounding_box()["y"] for tool in tools})) == (4, 1)
    handset.set_viewport_size(phone()["viewport"])


def test_two_plots_with_axes_leave_most_of_a_phone_to_their_pictures(handset):
    handset.set_viewport_size({"width": 360, "height": 740})
    figure = show(handset, "under-the-hinge")
    for index, title in enumerate(["charge", "total"]):
        plot = figure.plot(index)
        area, name = plot.bounding_box(), plot.get_by_text(title, exact=True).bounding_box()
        assert area["width"] > 130
        assert area["y"] - 30 < name["y"] < area["y"] - name["height"]
    handset.set_viewport_size(phone()["viewport"])


@pytest.mark.journey
def test_a_tap_adds_a_point_and_a_sideways_swipe_turns_a_view(handset):
    figure = show(handset, "soft-margin", points=POINTS, tool="add")
    handset.touchscreen.tap(*figure.on_screen((2, 1))[0])
    assert figure.settings["points"][4] == pytest.approx([2, 1, 0], abs=0.05)

    figure = show(handset, "lift")
    before, box = figure.settings["azimuth"], figure.plot(1).bounding_box()
    swipe(handset, (box["x"] + 20, box["y"] + 50), (box["x"] + 120, box["y"] + 50))
    assert figure.settings["azimuth"] < before - 10


def test_a_double_click_is_one_step(figure):
    margin = figure("soft-margin", tool="remove")
    ((x, y),) = margin.on_screen(margin.place("point", 1))
    devtools, now = margin.page.context.new_cdp_session(margin.page), time.time()
    for n, kind in enumerate(["mousePressed", "mouseReleased"] * 2):
        event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": n // 2 + 1}
        time.sleep(0.04)  # for the first click to be answered. A stall does not move the stamps.
        devtools.send("Input.dispatchMouseEvent", event | {"timestamp": now + 0.04 * n})
    assert margin.results["n"] == 39
    quiz = figure("quiz")
    quiz.element.get_by_role("button", name="Next question").dblclick()
    assert quiz.settings["seed"] == 1
    network = figure("network")
    network.element.get_by_role("button", name="Step").dblclick()
    assert network.settings["epoch"] == 2


def test_hiding_undo_hides_redo(figure):
    playground = figure("playground")
    buttons = playground.element.locator(".tools button:visible")
    expect(buttons).to_have_text(["Undo", "Redo", "Reset", "Present"])
    playground.evaluate("element => element.setAttribute('hide', 'undo')")
    expect(buttons).to_have_text(["Reset", "Present"])


@pytest.mark.parametrize(("name", "edited"), [("soft-margin", "points"), ("playground", "edits")])
def test_the_usual_keys_undo_and_redo(figure, name, edited):
    shown = figure(name)
    shown.drag("point", 1, shown.scene().box.from_unit((0.9, 0.9))[0])
    after = shown.settings[edited]
    shown.page.keyboard.press("ControlOrMeta+z")
    assert not shown.settings[edited]
    shown.page.keyboard.press("ControlOrMeta+Shift+z")
    assert shown.settings[edited] == after != []
