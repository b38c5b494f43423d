"""`interact`, its controls, and what it can draw with."""

import json
import random
import re

import matplotlib.pyplot as plt
import numpy as np
import panel as pn
import pytest

from boundarylab import Handle, Log, interact, plot_axes, plot_bars, plot_curves
from boundarylab.cell.runner import Runner
from boundarylab.cell.workspace import Workspace
from boundarylab.figure.page.player import Player, to_json
from boundarylab.figure.settings import Rejected


def played(figure, **settings):
    player = Player(figure)
    player.still = True
    return player, player.respond([{"kind": "set", "settings": settings}])


@pytest.mark.parametrize(
    ("control", "default", "start", "field"),
    [
        ((1, 50), 10, 10, 'min="1" max="50" step="1" value="10"'),
        ((1, 50), 100, 50, 'value="50"'),
        ((0, 10), None, 5, 'value="5"'),
        ((0, 1), 0.5, 0.5, 'step="0.02" value="0.5"'),
        ((0.2, 5.0), 1, 1.0, 'min="0.2" max="5" step="0.1" value="1"'),
        ((0.01, 5.0), 1, 1.0, 'step="0.01"'),
        ((0, 10, 2.5), None, 5.0, 'step="2.5"'),
        (Log(0.01, 100), "scale", 1.0, 'min="-2" max="2" step="0.04999999999" value="0"'),
        (["hinge", "log"], "log", "log", "selected>log"),
        ((None, "l2"), "l1", None, "selected>None"),
        ([np.sin, np.cos], np.cos, np.cos, "selected>cos"),
        ({"one": (8,), "two": (8, 8)}, (8, 8), (8, 8), "selected>two"),
        ([("few", 3), ("many", 30)], 30, 30, "selected>many"),
        (np.arange(3), 2, 2, "selected>2"),
        (True, False, False, 'type="checkbox" name="a">'),
    ],
)
def test_a_control_starts_at_the_default_and_has_its_name(control, default, start, field):
    given = []
    markup = played(interact(lambda a=default: given.append(a), a=control))[1]["markup"]
    assert given == [start]
    assert type(given[0]) is type(start)
    assert field in markup
    assert ">a</label>" in markup


@pytest.mark.parametrize("name", ["hidden", "start", "show", "title", "name", "lambda_", "γ"])
def test_a_control_can_have_a_name_that_the_figure_uses(name):
    figure = interact(lambda **given: given, **{name: (1, 9)})
    player, state = played(figure, **{name: 7})
    assert state["settings"] == state["results"] == {name: 7}
    assert f'name="{name}"' in state["markup"]
    assert player.respond([{"kind": "action", "name": "undo"}])["results"] == {name: 5}
    with pytest.raises(Rejected, match=f"^{name} must be"):
        figure.set(**{name: 10})


@pytest.mark.parametrize(
    ("controls", "words"),
    [
        ({"a": 3}, "a=3 is not a control"),
        ({"a": (5, 1)}, "low < high"),
        ({"a": Log(0, 1)}, "0 < low"),
        ({"a": (0, np.inf)}, "not a control"),
        ({"a": []}, "from 1 to 200 options"),
        ({"b": (0, 1)}, "missing a required argument: 'a'"),
        ({"a": True, "c": True}, "unexpected keyword argument 'c'"),
    ],
)
def test_a_wrong_control_is_refused(controls, words):
    with pytest.raises((TypeError, ValueError), match=words):
        interact(lambda a, b=0: None, **controls)


def test_it_shows_what_is_printed_plotted_and_returned():
    @interact(scale=(0.2, 5.0))
    def show(scale=1.0):
        """Scale <w>."""
        print("<b>scale</b>", scale)
        plot_axes((-4, 4), (-3, 3)).level([scale, 0], 0, 1, label="margin", dashed=True)
        plot_bars({"w": scale})
        plt.plot([0, scale])
        plt.show()
        print("after")
        return {"half_width": 1 / scale, "w": np.array([scale, 0]), "gap": np.inf, "ok": np.True_}

    player, state = played(show, scale=2)
    assert (
        to_json(state["results"]) == '{"half_width": 0.5, "w": [2.0, 0.0], "gap": null, "ok": true}'
    )
    assert [each[:2] for each in player.view.readouts] == [
        ("half width", "0.500"), ("w", "2.00, 0.00"), ("gap", "∞"), ("ok", "yes"),
    ]  # fmt: skip
    first, _ = player.view.plots
    np.testing.assert_allclose(first.box.from_unit(first.lines[0].xy)[:, 0], 0.5)
    assert first.box.has_one_scale
    assert re.search("Scale &lt;w&gt;.*&lt;b&gt;scale&lt;/b&gt; 2.0.*<img.*after", state["markup"])
    assert "Also drawn: margin. Bars of values: w 2.00." in player.view.description
    assert plt.get_fignums() == []
    assert pn.Column(show)[0] is show.__panel__()


def test_bars_of_counts_have_no_decimals():
    assert [label.text for label in plot_bars({"A": 2, "B": 0}).scene.labels] == ["2", "0"]


def test_a_side_is_tinted_and_mistakes_are_struck_out():
    picture = plot_axes((-4, 4), (-3, 3)).level((2, 0), -1, 1, fill=True, color=2)
    picture.mistakes([(0, 0), (1, 2)], [False, True])
    scene = picture.scene
    (side,), (slashes,) = scene.fills, scene.marks
    across = scene.box.from_unit(side.xy)[:, 0]
    assert (side.color, across.min()) == (2, pytest.approx(1))
    assert across.max() >= 4
    np.testing.assert_allclose(scene.box.from_unit(slashes.xy), [(1, 2)])
    assert [key.label for key in picture.keys] == ["misclassified"]


def test_a_handle_is_dragged_and_survives_an_error():
    @interact(w=Handle(1, 1), p=Handle(9, 0))
    def show(w, p):
        picture = plot_axes((-4, 4), (-3, 3)).shade(lambda X: X @ w)
        picture.arrow((0, 0), w).handle("w", w, 1)
        return {"inverse": 1 / float(w[0])}

    player, state = played(show)
    assert [handle["name"] for handle in state["handles"][0]] == ["w", "p"]
    assert player.view.plots[0].handles[1].xy.tolist() == [[0.99, 0.5]]
    drag = {"kind": "pointer", "phase": "drag", "plot": 0, "handle": "w", "v": 0.5, "draft": True}
    assert player.respond([drag | {"u": 0.75}])["results"] == {"inverse": 0.5}
    coarse = player.view.plots[0].image.size
    player.respond([{"kind": "redraw"}])
    assert player.view.plots[0].image.size > coarse
    assert "ZeroDivisionError" in player.respond([drag | {"u": 0.5}])["markup"]
    assert player.view.readouts == [("inverse", "–", "")]
    assert player.respond([drag | {"u": 0.25}])["settings"] == {"w": [-2, 0]}
    with pytest.raises(Rejected, match="w must be a place"):
        show.set(w=[1])


def test_after_an_error_the_plots_keep_their_places_and_show_nothing_old():
    @interact(k=(0, 3))
    def show(k=1):
        plot_curves([1, 2], {"a": [1, 1 / k]})

    before = played(show)[0].view
    player, state = played(show, k=0)
    (frame,) = player.view.plots
    assert (frame.box, frame.lines) == (before.plots[0].box, [])
    assert state["fault"]["line"] == show.draw().fault.line
    assert "1 / k]})”: ZeroDivisionError: division by zero" in player.view.description


def test_only_the_controls_change_the_picture_and_a_rest_runs_nothing_again():
    calls = []

    @interact(a=(0, 5))
    def show(a):
        calls.append((np.random.rand(), random.random()))

    player = Player(show)
    player.respond([{"kind": "set", "settings": {"a": 1}, "draft": True}])
    outside = random.random()
    player.respond([{"kind": "redraw"}])
    played(show, a=3)
    assert calls == [calls[0]] * 3
    assert random.random() != outside


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda p: p.line([1, 2, 3]), "rows of (x, y)"),
        (lambda p: p.arrow((0, 0), (1, 1), "red"), "not 'red'"),
        (lambda p: p.shade(lambda X: 1), "answer for each row"),
        (lambda p: p.handle("w", (0, 0)), "w=Handle(1, 2)"),
        (lambda p: interact(lambda: None), "inside a live figure"),
        (lambda p: [plot_axes((0, 1), (0, 1)) for _ in range(12)], "12 plots"),
    ],
)
def test_a_slip_in_drawing_is_named(draw, words):
    assert words in interact(lambda: draw(plot_axes((0, 1), (0, 1)))).draw().fault.text


def test_a_table_of_cells_has_named_ticks_its_own_tints_and_words_in_the_middle():
    picture = plot_axes((0, 2), (0, 1), xticks={0.5: 0.1, 1.5: "ten"}, yticks={})
    picture.fill([(0, 0), (1, 0), (1, 1)], opacity=0.6).text((0.1, 0.95), 7, side="on")
    scene = picture.scene
    assert (scene.x.ticks, scene.y.ticks) == ({0.5: "0.1", 1.5: "ten"}, {})
    assert (scene.fills[0].alpha, *scene.labels[0][4:]) == (0.6, "center", (0, 0))
    bare = plot_axes((0, 2), (0, 1), axes=False).scene
    assert bare.x is bare.y is None
    with pytest.raises(ValueError, match="side"):
        picture.text((0, 0), "a", side="up")
    with pytest.raises(TypeError, match="its place and its text"):
        plot_axes((0, 2), (0, 1), xticks=[0, 1])


def test_what_is_drawn_lies_where_it_was_asked_for():
    picture = plot_curves([1, 10, 100], {"a": [0, 1, 2]}, log_x=True, ylim=(0, 4))
    scene = picture.points([(10, 2)]).curve(np.log10).scene
    np.testing.assert_allclose(scene.marks[-1].xy, [[0.5, 0.5]])
    np.testing.assert_allclose(*scene.box.from_unit(scene.lines[-1].xy).T, atol=1e-12)
    scene = plot_axes((-2, 2), (-2, 2)).contour(lambda X: (X**2).sum(axis=1), 1).scene
    ring = scene.box.from_unit(scene.lines[-1].xy)
    np.testing.assert_allclose(np.hypot(*ring[np.isfinite(ring[:, 0])].T), 1, atol=1e-3)


def test_a_cells_figure_keeps_the_names_and_the_module_that_its_run_left(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend("")  # as in Pyodide
    sent = []
    runner = Runner(lambda *piece: sent.append(piece))
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "mine.py").write_text(f"WORD = '{name}'")
        workspace = Workspace(str(tmp_path / name))
        code = f"""from boundarylab import interact
own = "{name}"
@interact(k=(0, 3))
def show(k):
    import mine
    return {{"said": own + mine.WORD * k}}
"""
        runner.run(code, workspace=workspace)
        workspace.close()
    keys = [key for kind, _, key in sent if kind == "figure"]
    inputs = json.dumps({"batch": 1, "inputs": [{"kind": "set", "settings": {"k": 2}}]})
    said = [json.loads(runner.play(key, inputs))["results"]["said"] for key in keys]
    assert said == ["aaa", "bbb"]
    runner.drop(keys[0])
    assert [runner.is_using(str(tmp_path / name)) for name in "ab"] == [False, True]


def test_a_function_that_yields_is_shown_on_the_way_and_gives_way_to_a_newer_input(monkeypatch):
    monkeypatch.setattr("boundarylab.live.program.SECONDS_UNSEEN", 0)

    @interact(n=(1, 9))
    def dots(n=2):
        picture, total = plot_axes((0, 9), (0, 1)), 0.0
        for x in range(n):
            yield {"done": x}
            total += 1 / (5 - x) + random.random()
            picture.points((x, 0.5))
        return {"total": total}

    def worked(player, state):
        while state["next"] == "work":
            random.random()  # other code, in a pause
            state = player.respond([{"kind": "work"}])
        return state

    first = dots.results["total"]
    player, state = played(dots, n=4)
    assert (state["results"], state["next"], state["stale"]) == ({"done": 0}, "work", False)
    assert player.respond([{"kind": "work"}])["results"] == {"done": 1}
    assert len(player.view.plots[0].marks) == 1
    assert worked(*played(dots, n=2))["results"] == {"total": first}
    assert "ZeroDivisionError" in worked(*played(dots, n=6))["fault"]["text"]
    assert interact(lambda: next(iter(()))).draw().fault.text == "StopIteration"
