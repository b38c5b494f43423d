"""Everyone can use it: by keyboard, on a phone, and with a screen reader."""

import pytest
from playwright.sync_api import expect

from boundarylab.toolchain.downloads import dev_node_modules
from boundarylab.widgets.catalog import NAMES
from support import touch
from support.browsers import watched_page
from support.courses import run_cell
from support.figures import Figure
from support.lessons import LESSONS

PHONE = touch.phone()
POINTS = [[0, 0, 0], [0, 2, 0], [3, 0, 1], [3, 2, 1]]
OWN_PAGES = ["index", "playground", "teach", "work", "present", "smo"]
OWN_PAGES += [f"lessons/{name}" for name in LESSONS]
# A formula's picture and a plot's are hidden from a screen reader, and are most of a page's nodes.
AUDIT = """async (options) => {
    const pictures = [".katex-html", { fromShadowDom: ["boundary-lab", "svg[aria-hidden]"] }];
    const { violations } = await axe.run(
        { exclude: pictures }, { resultTypes: ["violations"], iframes: false, ...options });
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) =>
            `${id}: ${node.target} ${node.failureSummary}`));
}"""
# For each slider, what is wrong when it is scrolled to the foot of the screen.
OUT_OF_VIEW = """({ shadowRoot }) =>
[...shadowRoot.querySelectorAll(".slider")].flatMap((slider) => {
    if (!slider.checkVisibility()) return [];
    slider.scrollIntoView({ block: "end" });
    const own = slider.getBoundingClientRect();
    const plots = shadowRoot.querySelectorAll(".area:not([data-unused])");
    const hidden = [...plots].filter((plot) => {
        const { top, bottom } = plot.getBoundingClientRect();
        return top < -1 || bottom > own.top;
    });
    return hidden.map((plot) => `${slider.dataset.control} without plot ${plot.dataset.plot}`);
})"""
# On a phone, a page that is too wide is zoomed out, so its own window is no measure.
OVERFLOW = "document.documentElement.scrollWidth - 360"
# A change of theme reaches each figure through a transition, and its children through theirs.
COLORS_SETTLED = """async () => {
    const hosts = [...document.querySelectorAll("boundary-lab, boundary-cell")];
    const roots = [document, ...hosts.flatMap((host) => host.shadowRoot ?? [])];
    const running = () => roots.flatMap((root) => root.getAnimations())
        .filter((one) => one instanceof CSSTransition);
    do await new Promise(requestAnimationFrame); while (running().length);
}"""


def audit(page):
    """What axe-core finds in the light theme and in the dark."""
    if not page.evaluate("'axe' in window"):
        page.add_script_tag(path=dev_node_modules() / "axe-core" / "axe.min.js")
    found = []
    # Only colours differ between the themes.
    for scheme, options in (
        ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]}),
        ("light", {}),
    ):
        page.emulate_media(color_scheme=scheme)
        page.evaluate(COLORS_SETTLED)
        found += [f"{scheme}: {fault}" for fault in page.evaluate(AUDIT, options)]
    return found


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def tab_to(page, target):
    for _ in range(60):
        page.keyboard.press("Tab")
        if target.evaluate("element => element.matches(':focus')"):
            return
    pytest.fail("Tab never gets there")


def description(figure):
    figure.get()
    return figure.element.locator("#description").text_content()


@pytest.fixture(scope="module")
def phone(browser, host):
    with watched_page(browser, [host.origin], **PHONE) as page:
        page.goto(f"{host.url}embed/soft-margin.html")
        page.add_style_tag(content="main { padding-bottom: 1000px }")
        yield page
        assert page.faults == []


def on_phone(phone, name, **settings):
    phone.evaluate(
        """([name, settings]) => {
            const element = document.createElement("boundary-lab");
            element.setAttribute("widget", name);
            element.setAttribute("settings", JSON.stringify(settings));
            document.querySelector("boundary-lab").replaceWith(element);
            scrollTo(0, 0);
        }""",
        [name, settings],
    )
    return Figure(phone.locator("boundary-lab")).wait()


@pytest.mark.journey
def test_the_keyboard_moves_adds_and_erases_points(figure):
    fig = figure("soft-margin", points=POINTS)
    tab_to(fig.page, fig.plot())
    advice = fig.element.locator(".help")
    expect(advice).to_contain_text("Point 1 of 4")
    press(fig.page, "n", "n", "p", "ArrowRight", "ArrowRight", "Shift+ArrowDown")
    first, (x, y, _), *rest = fig.settings["points"]
    assert [first, *rest] == [POINTS[0], *POINTS[2:]]
    assert 0 < x < 0.3
    assert 1.6 < y < 2

    press(fig.page, "Delete")
    assert fig.settings["points"] == [POINTS[0], *POINTS[2:]]

    tab_to(fig.page, fig.element.get_by_label("Move", exact=True))
    press(fig.page, "ArrowRight")
    assert fig.settings["tool"] == "add"
    tab_to(fig.page, fig.plot())
    press(fig.page, "p")
    expect(advice).to_contain_text("Empty space")
    press(fig.page, "Enter")
    assert fig.settings["points"][3] == pytest.approx([1.5, 1, 0], abs=0.01)


def test_the_keyboard_turns_a_view_in_three_dimensions(figure):
    fig = figure("lift")
    before = fig.settings
    tab_to(fig.page, fig.element.locator('[data-background="turn"]'))
    expect(fig.element.locator(".help")).to_contain_text("Arrows turn")
    press(fig.page, "ArrowLeft", "ArrowDown")
    assert fig.settings["azimuth"] > before["azimuth"]
    assert fig.settings["elevation"] > before["elevation"]


@pytest.mark.parametrize("name", NAMES)
def test_a_widget_on_a_phone(phone, name):
    """It fits, passes axe-core, keeps plots in view of their sliders, and says what keys do."""
    fig = on_phone(phone, name)
    before = description(fig)
    assert phone.evaluate(OVERFLOW) == 0
    assert audit(phone) == []
    expect(fig.plot()).to_have_accessible_description(before)
    message, controls = (fig.element.locator(f).bounding_box() for f in (".message", ".controls"))
    assert message["y"] < controls["y"]  # a tap's answer is near the plot

    for width in (320, 390, 360):
        phone.set_viewport_size({"width": width, "height": touch.SCREENS[width]})
        # softmax's first chart is the logits, which a slider only relabels.
        faults = fig.element.evaluate(OUT_OF_VIEW)
        assert [fault for fault in faults if not (name == "softmax" and fault[-1] == "0")] == []
        assert phone.evaluate("document.documentElement.scrollWidth") <= width

    if fig.element.get_by_role("slider").count():
        for slider in fig.element.get_by_role("slider").all()[:2]:
            slider.press("End")
    elif fig.element.get_by_role("combobox").count():
        fig.element.get_by_role("combobox").first.press("End")
    else:
        fig.element.get_by_role("button").first.press("Enter")
    assert description(fig) != before
    assert phone.evaluate(OVERFLOW) == 0


def test_with_reduced_motion_nothing_plays_until_asked(phone):
    phone.emulate_media(reduced_motion="reduce")
    fig = on_phone(phone, "network", playing=True)
    assert (fig.settings["playing"], fig.settings["epoch"]) == (False, 0)
    fig.press("Play")
    assert fig.settings["playing"]
    phone.emulate_media(reduced_motion="no-preference")
    assert on_phone(phone, "network", playing=True).settings["playing"]


@pytest.mark.parametrize("name", OWN_PAGES)
def test_a_page_passes_axe_and_fits_a_phone(page, host, name):
    """Figures are audited live, one by one, above; here they stay as pictures."""
    host.gate.clear()
    try:
        page.goto(f"{host.url}{name}.html")
        page.evaluate("document.querySelector('boundary-cell')?.scrollIntoView()")  # so it loads
        page.wait_for_function("!document.querySelector('main :not(:defined)')")
        page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
        assert audit(page) == []
        for width in (360, 320):
            page.set_viewport_size({"width": width, "height": 640})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.goto("about:blank")
    finally:
        host.gate.set()


def test_the_cell_passes_axe_with_output_and_fits_a_phone(page, site):
    page.set_viewport_size(PHONE["viewport"])
    page.goto(f"{site}embed/cell.html")
    expect(run_cell(page.locator("boundary-cell")).locator(".picture")).to_be_visible()
    assert audit(page) == []
    assert page.evaluate(OVERFLOW) <= 0
