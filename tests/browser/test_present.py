"""Figures, slides and lessons, as a lecture hall sees them."""

import json
import re
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from boundarylab.plots.look import CLASS_COLORS
from boundarylab.widgets.catalog import NAMES
from support.browsers import LAPTOP, eventually, watched_page
from support.courses import framed
from support.figures import Figure, pick
from support.hosting import hosted
from support.shows import assert_fits

SAMPLES = Path(__file__).parents[1] / "samples"
HD, FULL_HD = {"width": 1280, "height": 720}, {"width": 1920, "height": 1080}


@pytest.fixture
def presented(figure, shared_page):
    def make(name, screen=FULL_HD, **settings):
        shared_page.set_viewport_size(screen)
        made = figure(name, **settings)
        made.element.evaluate("element => element.toggleAttribute('present')")
        return made

    yield make
    shared_page.set_viewport_size(LAPTOP)


def on_show(page):
    return Figure(page.locator("boundary-lab[present]")).wait()


def expect_slide(page, number):
    expect(page.locator(".turner [role=status]")).to_contain_text(f"{number} of ")


@pytest.mark.parametrize("name", NAMES)
def test_a_figure_fits_the_screen_with_large_text_and_few_controls(presented, name):
    figure = presented(name)
    look = assert_fits(figure)
    assert look["smallest"] >= 24
    assert not look["formula"]
    assert 1 <= figure.element.locator(".controls > :visible").count() <= 5


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1280, 1024), (2560, 1080)])
def test_a_teacher_who_hides_some_parts_is_shown_the_others(presented, width, height):
    figure = presented("kernel", {"width": width, "height": height})
    figure.element.evaluate("element => element.setAttribute('hide', 'dataset tool kernel legend')")
    assert assert_fits(figure)["formula"]


def test_marks_grow_with_the_screen_and_a_drag_lands_where_it_is_aimed(presented):
    def blue_pixels():
        figure.get()
        picture = np.asarray(Image.open(BytesIO(figure.plot().screenshot())).convert("RGB"))
        return (picture == list(bytes.fromhex(CLASS_COLORS[0][1:]))).all(axis=2).sum()

    figure = presented("soft-margin")
    large = blue_pixels()
    figure.drag("point", 3, to=(0.5, 0.25))
    assert figure.settings["points"][3][:2] == pytest.approx([0.5, 0.25], abs=0.02)
    figure.press("Exit")
    assert large > 3.5 * blue_pixels() > 0


@pytest.mark.parametrize(("tool", "is_shown"), [("move", False), ("add", True), ("remove", True)])
def test_a_tool_that_changes_what_a_tap_does_is_in_sight(presented, tool, is_shown):
    figure = presented("soft-margin", HD, tool=tool)
    assert_fits(figure)
    expect(figure.control("tool")).to_be_visible(visible=is_shown)
    expect(figure.element.locator(".message")).to_contain_text(
        "Choose Move, and tap" if is_shown else "Tap a point"
    )


def test_what_is_folded_is_behind_more(presented):
    figure = presented("playground", HD)
    figure.get()
    reset = figure.element.get_by_role("button", name="Reset")
    expect(reset).to_be_hidden()
    figure.press("More")
    reset.scroll_into_view_if_needed()
    expect(reset).to_be_in_viewport()
    expect(figure.plot()).to_be_in_viewport(ratio=1)


def test_a_files_rows_are_not_shown_to_the_room(presented):
    rows = "".join(f"Pupil {row},{row % 7},{row % 5},{row % 2}\n" for row in range(20))
    figure = presented("playground", HD, table=f"name,hours,sleep,passed\n{rows}")
    figure.set(selected=15)
    expect(figure.control("model")).to_be_in_viewport()
    figure.press("More")
    first, tapped = (figure.element.get_by_text(f"Pupil {row}") for row in (0, 15))
    for name in (first, tapped):
        expect(name).to_be_hidden()
    figure.press("Exit")
    for name in (first, tapped):
        expect(name).to_be_visible()


@pytest.mark.journey
def test_present_takes_the_screen_and_esc_gives_the_page_back(figure, shared_page):
    shown = figure("line")
    before = shown.plot().bounding_box()
    shown.press("Present")
    shared_page.wait_for_function("!!document.fullscreenElement")
    assert_fits(shown)
    shared_page.keyboard.press("Escape")
    shared_page.wait_for_function("!document.fullscreenElement")
    eventually(lambda: shown.plot().bounding_box() == before)
    expect(shown.element.get_by_role("button", name="Present")).to_be_focused()


def test_a_frame_that_may_not_fill_the_screen_presents_in_a_new_tab(page, host):
    frame = (
        '<iframe src="embed/soft-margin.html#hide=dataset" allow="fullscreen \'none\'"></iframe>'
    )
    page.goto(host.page(frame, "cramped.html"))
    figure = framed(page, "iframe").wait()
    figure.set(C=7)
    with page.context.expect_page() as opened:
        figure.press("Present")
    assert "embed/soft-margin.html#" in opened.value.url
    assert "present=true" in opened.value.url
    shown = on_show(opened.value)
    assert shown.settings["C"] == 7
    expect(shown.control("dataset")).to_be_hidden()
    assert_fits(shown)


@pytest.mark.journey
def test_slides_are_made_ordered_kept_and_stepped_through(browser, host):
    permissions = ["clipboard-read", "clipboard-write"]
    with watched_page(browser, [host.origin], viewport=HD, permissions=permissions) as page:
        page.goto(f"{host.url}teach.html#present")
        stage, rows = Figure(page.locator("#stage boundary-lab")), page.locator("#slide-list li")
        slides = [
            ("soft-margin", 100, "<b>High</b>: **$C$** costs $5 or $10"),
            ("soft-margin", 0.1, "Low"),
            ("kernel", 3, ""),
        ]
        for count, (widget, cost, caption) in enumerate(slides, 1):
            pick(page, widget)
            stage.wait().set(C=cost)
            page.fill("#caption", caption)
            page.get_by_role("button", name="Add slide").click()
            expect(rows).to_have_count(count)
        page.get_by_label("Move up: slide 2").click()
        expect(page.get_by_label("Caption of slide 1")).to_have_value("Low")
        page.get_by_label("Delete: slide 1").click()
        expect(rows).to_have_count(2)
        page.locator(".notice").get_by_role("button", name="Undo").click()
        expect(rows).to_have_count(3)
        page.get_by_label("Show it above: slide 1").click()
        eventually(lambda: stage.wait().settings["C"] == 0.1)

        page.reload()
        with page.expect_download() as download:
            page.get_by_role("button", name="Save as a file").click()
        saved = json.loads(download.value.path().read_text())
        assert (saved["format"], saved["version"]) == ("boundarylab-slides", 1)
        assert [slide["settings"]["C"] for slide in saved["slides"]] == [0.1, 100, 3]
        page.locator("#copy-slides").click()
        expect(page.locator("#slides-report")).to_contain_text("is copied")

        page.goto(page.evaluate("navigator.clipboard.readText()"))
        first = on_show(page)
        first.slide("C", 0.9)
        moved = first.settings["C"]
        assert moved > 1
        page.keyboard.press("ArrowRight")  # the slider has the focus, and must not take the key
        caption = on_show(page).element.locator("[slot=caption]")
        expect(caption).to_have_text(re.compile(r"^<b>High</b>: C+ costs \$5 or \$10$"))
        expect(caption.locator("strong .katex")).to_be_visible()
        assert_fits(on_show(page))
        page.keyboard.press("PageUp")
        assert on_show(page).settings["C"] == moved
        page.keyboard.press("End")
        page.reload()
        expect_slide(page, 3)
        assert on_show(page).settings["C"] == 3
        assert page.faults == []


def test_a_slide_that_waits_for_python_is_not_left_behind(browser, site_folder):
    with hosted(site_folder) as host, watched_page(browser, [host.origin]) as page:
        host.gate.clear()
        page.goto(f"{host.url}teach.html#present")
        page.set_input_files("#sequence input[type=file]", SAMPLES / "slides-v1.json")
        page.get_by_role("button", name="Add slide").click()
        expect(page.locator("#waiting")).to_contain_text("Waiting")
        page.get_by_role("button", name="Present the slides").click()
        before = page.locator("#slide-list li").count()
        host.gate.set()
        expect(page.locator(".turner [role=status]")).to_have_text(f"1 of {before + 1}")


def test_version_1_opens_offline_from_its_file_and_its_link(browser, site_folder):
    with (
        hosted(site_folder) as host,
        watched_page(browser, [host.origin], viewport=HD, service_workers="allow") as page,
    ):
        page.goto(f"{host.url}present.html")
        page.wait_for_function("!!navigator.serviceWorker.controller")
        host.down = True
        page.reload()
        page.set_input_files("#opening input", SAMPLES / "slides-v1.json")
        assert on_show(page).settings["C"] == 0.1
        page.goto("about:blank")
        page.goto(f"{host.url}present.html#{(SAMPLES / 'slides-v1.link').read_text().strip()}")
        expect_slide(page, 1)
        page.keyboard.press("PageDown")
        assert on_show(page).settings["kernel"] == "rbf"


def test_a_caption_from_before_markdown_stays_as_it_was_typed(page, site):
    old = json.loads((SAMPLES / "slides-v1.json").read_text())
    old["slides"][0]["caption"] = typed = "w*x*y in $a$"
    page.goto(f"{site}present.html")
    file = {"name": "a.json", "mimeType": "application/json", "buffer": json.dumps(old).encode()}
    page.set_input_files("#opening input", file)
    expect(page.locator("[present] > [slot=caption]")).to_have_text(typed)


def test_a_slide_goes_back_on_the_stage_with_all_that_it_hides(page, site):
    sequence = json.loads((SAMPLES / "slides-v1.json").read_text())
    sequence["slides"][0]["hide"] = "legend λ"
    page.goto(f"{site}teach.html#present")
    content = json.dumps(sequence).encode()
    file = {"name": "a.json", "mimeType": "application/json", "buffer": content}
    page.set_input_files("#sequence input[type=file]", file)
    page.get_by_label("Show it above: slide 1").click()
    expect(page.locator("#stage boundary-lab")).to_have_attribute("hide", "legend λ")


def test_a_bad_link_or_file_of_slides_says_why(page, site):
    link, text = ((SAMPLES / f"slides-v1.{kind}").read_text() for kind in ("link", "json"))
    page.goto(f"{site}present.html#{link[:-30]}")
    expect(page.locator("#report")).to_contain_text("Was all of it copied?")
    for content, cause in [
        (text[:-30], "cut short"),
        (json.dumps(json.loads(text) | {"version": 2}), "newer version"),
        (json.dumps(json.loads(text) | {"slides": [None]}), "damaged"),
        ((SAMPLES / "work-v1.json").read_text(), "not a sequence of slides"),
    ]:
        file = {"name": "a.json", "mimeType": "application/json", "buffer": content.encode()}
        page.set_input_files("#opening input", file)
        expect(page.locator("#report")).to_contain_text(cause)
    litter = file | {"name": ".DS_Store"}
    page.set_input_files("#opening input", litter)
    expect(page.locator("#report")).to_have_text("That has no files.")
    page.goto(f"{site}teach.html#present")
    page.set_input_files("#sequence input[type=file]", litter)
    expect(page.locator("#slides-report")).to_have_text("That has no files.")
