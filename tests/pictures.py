"""Takes the README's pictures from the built site: `python3 build.py pictures`."""

from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from boundarylab.site.builder import built_site
from support.browsers import launch, watched_page
from support.figures import Figure
from support.hosting import hosted

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "pictures"
DRAG_FRAMES, FRAME_MS = 40, 80
# A screenshot leaves the pointer out.
POINTER = """() => {
    const dot = document.body.appendChild(document.createElement("div"));
    dot.style = `position: fixed; z-index: 9; width: 34px; height: 34px; margin: -17px;
        border-radius: 50%; background: #5b3fd140; pointer-events: none`;
    const follow = ({ x, y }) => Object.assign(dot.style, { left: `${x}px`, top: `${y}px` });
    addEventListener("pointermove", follow, true);
}"""


def take_pictures():
    with hosted(built_site()) as host, sync_playwright() as playwright:
        browser = launch(playwright)
        for take, width, height, scale in [
            (_drag, 860, 640, 1),
            (_playground, 1280, 800, 1.25),
            (_lesson, 1280, 720, 1.25),
        ]:
            screen = {"viewport": {"width": width, "height": height}, "device_scale_factor": scale}
            with watched_page(browser, [host.origin], **screen) as page:
                first, *rest = take(page, host.url)
            animation = {"save_all": True, "append_images": rest, "duration": FRAME_MS}
            first.save(FOLDER / f"{take.__name__[1:]}.webp", method=6, **animation)


def _drag(page, site):
    """One point goes round a loop, so that the animation ends where it began."""
    hidden = "classify,present,message,formula"
    page.goto(f"{site}embed/kernel.html#classify=false&gamma=0.8&C=100&hide={hidden}")
    figure = _live(page)
    start = figure.place("point", 0)
    half = (np.array([-0.9, -1.6]) - start) / 2
    turns = np.linspace(0, 2 * np.pi, DRAG_FRAMES)[:, None]
    loop = start + (1 - np.cos(turns)) * half + np.sin(turns) * half[::-1] * [-0.5, 0.5]
    page.evaluate(POINTER)
    for number, place in enumerate(figure.on_screen(*loop)):
        page.mouse.move(*place)
        if number == 0:
            page.mouse.down()
        figure.get()
        yield _picture(figure.element)


def _playground(page, site):
    page.goto(f"{site}playground.html#model=svm")
    _live(page)
    yield _picture(page)


def _lesson(page, site):
    page.goto(f"{site}lessons/bending.html")
    lift = page.locator('boundary-lab[widget="lift"]').first
    lift.scroll_into_view_if_needed()
    Figure(lift).wait().press("Present")
    while not Figure(lift).settings["lift"]:
        page.keyboard.press("PageDown")
    yield _picture(page)


def _live(page):
    figure = Figure(page.locator("boundary-lab")).wait()
    figure.get()
    return figure


def _picture(subject):
    return Image.open(BytesIO(subject.screenshot())).convert("RGB")
