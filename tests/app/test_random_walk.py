"""Whatever a reader or a teacher does to a widget, it draws something sensible."""

import html
import json
import math
import random
import re

import numpy as np
import param
import pytest

from boundarylab.widgets.catalog import NAMES, widget_class
from support.drive import Driver

STEPS = 70
SLOW = {"n": 120}  # sizes beyond these add time, not states
JUNK = [
    None,
    True,
    "nan",
    -1,
    1e308,
    [],
    [[]],
    [None, "a"],
    [[0, 0, 0]],
    [0, 0],
    [1e200, -1e200],
    {},
]


def any_value(parameter, rng):
    if isinstance(parameter, param.Selector):
        return rng.choice(list(parameter.objects))
    if isinstance(parameter, param.Boolean):
        return rng.random() < 0.5
    if not isinstance(parameter, param.Number):
        return rng.choice(JUNK)
    low, high = (end if end is not None else 0 for end in parameter.get_soft_bounds())
    if isinstance(parameter, param.Integer):
        high = max(low, min(high, SLOW.get(parameter.name, high)))
        return rng.choice([low, high, rng.randint(low, max(low, high))])
    hard = [end for end in parameter.bounds or () if end is not None]
    return rng.choice([low, high, rng.uniform(low, high), rng.uniform(low, high), *hard])


def any_gesture(driver, rng):
    plot = rng.randrange(len(driver.view.plots))
    scene = driver.view.plots[plot]
    place = scene.box.from_unit([rng.choice([0.01, 0.5, rng.random()]) for _ in "uv"])[0]
    groups = [group for group in scene.handles if len(group.xy)]
    if groups and rng.random() < 0.7:
        group = rng.choice(groups)
        item = rng.randrange(len(group.xy))
        if rng.random() < 0.6:
            driver.drag(group.name, item, place, plot)
        else:
            at = driver.place(group.name, item, plot)
            driver.pointer(rng.choice(["tap", "erase"]), at, group.name, item, plot)
    else:
        for phase in ["tap"] if scene.background == "scroll" else ["grab", "drag", "drop"]:
            driver.pointer(phase, place, plot=plot)
    driver.send(kind="hover", plot=plot, u=rng.random(), v=rng.random())


def any_button(driver, rng):
    buttons = re.findall(
        r'<button[^>]* data-action="(\w+)"(?: value="(.*?)")?[^>]*>', driver.state["markup"]
    )
    name, value = rng.choice(buttons)
    driver.press(name, *([json.loads(html.unescape(value))] if value else []))


def assert_sensible(driver):
    words = re.sub(r"<[^>]*>", " ", driver.state["markup"])
    assert not re.search(r"(?i)\bnan\b", words)
    assert driver.view.description
    for scene in driver.view.plots:
        assert math.isfinite(scene.box.width + scene.box.height)
        for layer in (*scene.marks, *scene.handles, *scene.fills):
            assert np.isfinite(layer.xy).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", NAMES)
def test_a_random_walk_raises_nothing_and_shows_no_nan(name):
    rng, driver = random.Random(name), Driver(name)
    kind = widget_class(name)
    for _ in range(STEPS):
        move = rng.random()
        if move < 0.55:
            setting = rng.choice(kind.setting_names())
            value = any_value(kind.parameter(setting), rng) if move < 0.48 else rng.choice(JUNK)
            driver.send(kind="set", settings={setting: value})
        elif move < 0.85:
            any_gesture(driver, rng)
        else:
            any_button(driver, rng)
        if driver.state["next"] == "tick":
            driver.send(kind="tick")
        assert_sensible(driver)


@pytest.mark.parametrize("name", NAMES)
def test_every_setting_is_documented_and_round_trips(name):
    driver, kind = Driver(name), widget_class(name)
    assert all(kind.parameter(setting).doc for setting in kind.setting_names())
    assert (
        Driver(name, **json.loads(json.dumps(driver.widget.settings()))).results == driver.results
    )
