"""Whatever a reader or a teacher does to a widget, it draws something sensible."""

import html
import json
import math
import random
import re
from dataclasses import is_dataclass

import numpy as np
import param
import pytest

from boundarylab import load_table
from boundarylab.figure.page.player import final_view
from boundarylab.figure.view import View
from boundarylab.widgets.catalog import NAMES, widget_class
from support.drive import Driver
from support.playground import MODELS, PENGUIN_INPUTS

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
    if isinstance(parameter, param.ListSelector):
        return [option for option in parameter.objects if rng.random() < 0.3]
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
    assert {name for name, _ in buttons} <= set(driver.widget.action_names())
    name, value = rng.choice(buttons)
    driver.press(name, *([json.loads(html.unescape(value))] if value else []))


def assert_sensible(driver):
    words = re.sub(r"<[^>]*>", " ", driver.state["markup"])
    assert not re.search(r"(?i)\bnan\b", words)
    assert driver.view.description
    plots = driver.view.plots
    for scene in (*plots, *(plot.front for plot in plots if plot.front)):
        assert math.isfinite(scene.box.width + scene.box.height)
        for layer in (*scene.marks, *scene.handles, *scene.fills):
            assert np.isfinite(layer.xy).all()


def assert_alike(ours, theirs, where):
    """Equal, but for the last digits of a solver that started somewhere else."""
    if is_dataclass(ours):
        ours, theirs = vars(ours), vars(theirs)
    if isinstance(ours, dict):
        assert ours.keys() == theirs.keys(), where
        for key in ours:
            assert_alike(ours[key], theirs[key], f"{where}.{key}")
    elif isinstance(ours, list | tuple):
        assert len(ours) == len(theirs), where
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            assert_alike(*pair, f"{where}[{index}]")
    elif isinstance(ours, np.ndarray | float) and np.asarray(ours).dtype.kind in "fu":
        # Shading has 256 levels, and 1e-4 of a plot is a twentieth of a pixel.
        slack = 1 if where.endswith("image") else 1e-4 if ".plots" in where else 1e-6
        np.testing.assert_allclose(ours, theirs, rtol=1e-6, atol=slack, err_msg=where)
    else:
        assert np.array_equal(ours, theirs), f"{where}: {ours} against {theirs}"


def assert_settings_are_the_whole_state(name, driver):
    fresh = widget_class(name)(**json.loads(json.dumps(driver.widget.settings())))
    assert_alike(fresh.settings(), driver.widget.settings(), "settings")
    assert_alike(final_view(fresh), driver.view, "view")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.thorough
def test_a_random_walk_stays_sensible_and_is_repeated_by_its_settings(name):
    kind = widget_class(name)

    def any_setting(driver, rng):
        setting = rng.choice(kind.setting_names())
        is_junk = rng.random() < 0.13
        return {setting: rng.choice(JUNK) if is_junk else any_value(kind.parameter(setting), rng)}

    walk(name, Driver(name), random.Random(name), any_setting)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(2))
def test_a_walk_among_the_playgrounds_inputs_and_decisions(seed):
    """The general walk seldom finds a column's name, and soon leaves the tables behind."""
    columns = load_table("penguins").columns
    names = ["view", "positive", "threshold", "decide", "class_weight", "scoring", "tool"]
    names += ["standardize", "test_fraction"]

    def any_setting(driver, rng):
        name = rng.choice(names)
        return rng.choice(
            [
                *[{name: any_value(driver.widget.parameter(name), rng)}] * 3,
                {"inputs": [column for column in columns[1:] if rng.random() < 0.5]},
                {rng.choice(["x", "y", "label"]): rng.choice(columns)},
                {rng.choice(["model", "second_model"]): rng.choice(MODELS[:4])},
                {f"held-{rng.randrange(4)}": rng.choice([0, 40, 4000, "Dream", "female"])},
                {"positive": rng.randrange(3), "threshold": rng.random()},
            ]
        )

    driver = Driver("playground", inputs=PENGUIN_INPUTS, decide=True)
    walk("playground", driver, random.Random(seed), any_setting)


def walk(name, driver, rng, any_setting):
    for _ in range(STEPS):
        move = rng.random()
        if move < 0.55:
            driver.send(kind="set", settings=any_setting(driver, rng))
        elif move < 0.85:
            any_gesture(driver, rng)
        else:
            any_button(driver, rng)
        if driver.state["next"] == "refine":
            driver.send(kind="redraw")
        if driver.state["next"] == "tick":
            driver.send(kind="tick")
        assert_sensible(driver)
        assert_settings_are_the_whole_state(name, driver)


@pytest.mark.parametrize(
    ("name", "settings", "handle", "to"),
    [
        ("margin", {}, "point", (60, 161)),
        ("kernel", {}, "point", (0, 0)),
        ("softmax", {"logits": [-20, 1, 2]}, "logit", (0, 0)),
        ("playground", {"dataset": "blank", "added": [[-90, 0, 0], [1, 1, 1]]}, "point", (0, 0)),
    ],
)
def test_dragging_the_outermost_handle_inwards_leaves_the_plot_where_it_was(
    name, settings, handle, to
):
    driver = Driver(name, **settings)
    scene = driver.view.plots[0]
    leftmost = next(group for group in scene.handles if group.name == handle).xy[:, 0].argmin()
    driver.drag(handle, int(leftmost), to)
    assert driver.view.plots[0].box == scene.box
    assert driver.widget.limits is not None
    assert_settings_are_the_whole_state(name, driver)


def test_sliding_the_cost_ends_with_the_support_vectors_of_a_fresh_fit():
    driver = Driver("playground", dataset="iris", model="svm", kernel="rbf")
    for C in np.geomspace(1, 320, 26).tolist():
        driver.send(kind="set", settings={"C": C}, draft=True)
    driver.set(C=320)
    assert_settings_are_the_whole_state("playground", driver)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        *((name, {}) for name in NAMES),
        ("quiz", {"answer": "soft"}),
        ("playground", {"model": "knn", "second_model": "svm", "cross_validate": True}),
    ],
)
def test_progress_rises_once(name, settings):
    drawing = widget_class(name)(**settings).draw()
    steps = [] if isinstance(drawing, View) else drawing
    fractions = [0, *(step for step in steps if not isinstance(step, View)), 1]
    assert np.diff(fractions).min() > -1e-12


@pytest.mark.parametrize("name", NAMES)
def test_every_setting_is_documented_and_round_trips(name):
    driver, kind = Driver(name), widget_class(name)
    assert all(kind.parameter(setting).doc for setting in kind.setting_names())
    assert (
        Driver(name, **json.loads(json.dumps(driver.widget.settings()))).results == driver.results
    )
