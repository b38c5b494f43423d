"""A finger on a phone's screen. The browser gets real touches, and scrolls or not by itself."""

import time
from contextlib import contextmanager

SCREENS = {320: 568, 360: 740, 390: 844}


def phone(width=360, height=740):
    return {"viewport": {"width": width, "height": height}, "has_touch": True, "is_mobile": True}


@contextmanager
def finger(page, start, *, held=False):
    """Puts a finger down, and gives a function that slides it to another place.

    Each touch carries its own time, so a busy machine does not turn a swipe into a hold.
    """
    session, at, clock = page.context.new_cdp_session(page), start, time.time()

    def touch(kind, *places):
        points = [{"x": x, "y": y} for x, y in places]
        event = {"type": kind, "touchPoints": points, "timestamp": clock}
        session.send("Input.dispatchTouchEvent", event)

    def slide(end, steps=6):
        nonlocal at, clock
        for step in range(1, steps + 1):
            clock = time.time() if held else min(clock + 0.016, time.time())
            touch("touchMove", [a + (b - a) * step / steps for a, b in zip(at, end, strict=True)])
        at = end

    touch("touchStart", start)
    yield slide
    if at != start:
        page.wait_for_timeout(120)  # a finger that has stopped does not fling the page
    clock = time.time()
    touch("touchEnd")
    session.detach()


def swipe(page, start, end):
    with finger(page, start) as slide:
        slide(end)
