"""The parts that every widget shares."""

from itertools import pairwise

import numpy as np
import panel
import pytest
from bokeh.document import Document
from bokeh.models import Plot

import boundarylab
from boundarylab.core.steps import finish
from boundarylab.drawing import regions
from boundarylab.figure import text
from boundarylab.figure.page import links, player
from boundarylab.figure.settings import Rejected
from boundarylab.plots import look
from boundarylab.plots.box import Box
from boundarylab.plots.scene import Axis, Scene
from support.drive import Driver


@pytest.mark.parametrize(
    ("low", "high", "title", "labels"),
    [
        (-1.1, 1.1, "x", ["−1.0", "−0.5", "0.0", "0.5", "1.0"]),
        (0, 1e6, "x, in thousands", ["0", "200", "400", "600", "800", "1000"]),
        (1.7e9, 1.7e9 + 900, "x, from 1700000000", ["0", "200", "400", "600", "800"]),
        (1e9 - 0.1, 1e9 + 4.1, "x, from 1000000000", ["0", "1", "2", "3", "4"]),
        (0, 4.1e-9, "x, in units of 1e−09", ["0", "1", "2", "3", "4"]),
    ],
)
def test_ticks_stay_short_at_any_scale(low, high, title, labels):
    found, ticks = Axis("x").between(low, high)
    assert (found, list(ticks.values())) == (title, labels)


def test_numbers_are_written_for_people():
    values = [0, 1000, 0.5, -1.2345, 1e-7, 2.5e9, float("inf")]
    assert [text.short(v) for v in values] == [
        "0",
        "1000",
        "0.5",
        "−1.23",
        "1×10⁻⁷",
        "2.5×10⁹",
        "∞",
    ]


def test_every_class_has_its_own_colour_and_shape():
    assert (
        len(set(look.CLASS_COLORS))
        == len(set(look.SHAPES) - {look.SHAPES[look.SLASH]})
        == look.MAX_CLASSES
        == 12
    )


@pytest.mark.parametrize(
    "model",
    [
        boundarylab.LogisticRegression(),
        boundarylab.SVC(kernel="linear", C=0.1),
        boundarylab.make_pipeline(boundarylab.StandardScaler(), boundarylab.SVC()),
        boundarylab.KNeighborsClassifier(),
        boundarylab.DecisionTreeClassifier(3),
    ],
    ids=repr,
)
def test_shading_and_borders_agree_with_predictions(model):
    data = boundarylab.make_dataset("clusters", 80, classes=4, noise=1.5)
    scene = Scene(Box.around(data.X))
    finish(regions.shade(scene, model.fit(data.X, data.y)))

    nodes = np.stack(np.meshgrid(*scene.box.grid(regions.FINE_COLUMNS)), axis=-1).reshape(-1, 2)
    shown = ["#" + bytes(pixel[:3]).hex() for pixel in scene.image.reshape(-1, 4)]
    assert shown == [look.CLASS_COLORS[k] for k in model.predict(nodes)]

    border = np.vstack([line.xy for line in scene.lines])
    border = border[np.isfinite(border).all(axis=1)]
    pixel = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)]) / 600
    around = np.array([model.predict(scene.box.from_unit(border + step)) for step in pixel])
    assert (around.min(axis=0) != around.max(axis=0)).mean() > 0.98


def test_a_refused_change_changes_nothing():
    driver = Driver("soft-margin", C=2)
    before = driver.widget.settings()
    assert "Point 2 must be" in driver.refusal(C=5, points=[[0, 0, 0], [1, 1, 7]])
    assert driver.widget.settings() == before


def test_assigning_a_parameter_redraws_as_set_does():
    widget = boundarylab.widget("soft-margin", points=[[0, 0, 0], [1, 1, 1]])
    component = widget.__panel__()
    widget.dataset = "blobs"
    assert widget.points is None
    assert '"n": 40' in component.state


def test_a_component_can_be_shown_twice_and_in_a_template():
    component = boundarylab.widget("softmax").__panel__()
    template = panel.template.FastListTemplate(main=[component], theme="dark")
    for show in (component.server_doc, template.server_doc):
        plots = list(show(document := Document()).select({"type": Plot}))
        assert [plot.document for plot in plots] == [document] * len(component.plots) != []


def test_reset_returns_to_the_teachers_settings():
    driver = Driver("soft-margin", C=7)
    driver.set(C=1, dataset="blobs")
    driver.press("reset")
    assert (driver.widget.C, driver.widget.dataset) == (7, "overlap")


def test_a_teachers_names_stay_text():
    markup = Driver("soft-margin", class_names=["<b>x"], feature_names=["<i>a", "$$b"]).state[
        "markup"
    ]
    assert "&lt;b&gt;x" in markup
    assert "&lt;i&gt;a" in markup
    assert "<b>x" not in markup


def test_slow_work_comes_in_slices_and_gives_way_to_newer_input(monkeypatch):
    monkeypatch.setattr(player, "FIRST_SLICE", 1e-4)
    monkeypatch.setattr(player, "LATER_SLICE", 1e-4)
    driver = Driver("cross-validation")
    states = [driver.player.respond([{"kind": "set", "settings": {"seed": 5}}])]
    states += [driver.player.respond([{"kind": "work"}]) for _ in range(20)]
    assert {state["next"] for state in states} == {"work"}
    assert any(a["progress"] < b["progress"] for a, b in pairwise(states))
    assert driver.set(seed=6) == Driver("cross-validation", seed=6).results


@pytest.mark.parametrize(
    ("name", "fragment", "settings"),
    [
        ("soft-margin", "#C=10&hide=dataset&theme=dark", {"C": 10}),
        ("soft-margin", "C=.5&dataset=blobs", {"C": 0.5, "dataset": "blobs"}),
        ("softmax", "logits=1,2,-3", {"logits": [1, 2, -3]}),
        ("playground", "x=10&y=a%20b", {"x": "10", "y": "a b"}),
        ("soft-margin", links.fragment_for({"C": 3, "n": 20}) + "&C=4", {"C": 4, "n": 20}),
    ],
)
def test_a_fragment_gives_settings(name, fragment, settings):
    assert links.settings_in(fragment, type(boundarylab.widget(name))) == settings


@pytest.mark.parametrize(
    ("fragment", "cause"),
    [
        (links.fragment_for({"C": 3})[:-3], "damaged"),
        (links.fragment_for({"C": " " * 6_000_000}), "damaged"),
        ("v=1", "damaged"),
        ("v=4&state=x", "newer"),
        ("cost=1", "The settings are"),
    ],
    ids=range(5),
)
def test_a_bad_fragment_names_its_cause(fragment, cause):
    with pytest.raises(Rejected, match=cause):
        links.settings_in(fragment, type(boundarylab.widget("soft-margin")))
