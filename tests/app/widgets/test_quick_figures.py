"""Figures that save time by drawing in bulk, or by remembering, still show the right thing."""

import numpy as np
import pytest

from boundarylab import SVC, make_dataset, plot_axes
from boundarylab.core.solvers import smo
from boundarylab.core.solvers.svm.many import solve_many
from boundarylab.core.steps import finish
from boundarylab.widgets import variance
from boundarylab.widgets.catalog import widget
from boundarylab.widgets.decision import tumours
from boundarylab.widgets.softmax import bar_chart
from support.drive import Driver


@pytest.mark.parametrize("C", [0.1, 30])
def test_the_solvers_chart_has_each_steps_own_objective_and_bound(C):
    figure = Driver("solver", C=C, steps=500)
    X, y = figure.widget.sample().X, 2.0 * figure.widget.sample().y - 1
    problem, alpha, expected = (X @ X.T, y, C), np.zeros(len(y)), []
    while True:
        w, b = (alpha * y) @ X, smo.intercept(*problem, alpha)
        slack = np.maximum(0, 1 - y * (X @ w + b))
        expected.append((w @ w / 2 + C * slack.sum(), alpha.sum() - w @ w / 2))
        if len(expected) > 500 or not (pair := smo.choose_pair(*problem, alpha)):
            break
        alpha = smo.take_step(*problem, alpha, pair)
    chart = figure.view.plots[1]
    heights = [chart.box.from_unit(line.xy)[:, 1] for line in chart.lines[-2:]]
    assert np.transpose(heights) == pytest.approx(np.array(expected), abs=1e-9)


def test_the_decision_figure_has_every_tumour_once_and_none_over_its_knob():
    scene = Driver("decision").view.plots[0]
    behind, in_front = scene.marks[0], scene.front.marks[0]
    drawn = np.vstack([np.column_stack([part.xy, part.fill]) for part in (behind, in_front)])
    wanted = np.column_stack([scene.box.to_unit(tumours().X), tumours().y])
    assert sorted(drawn.tolist()) == sorted(wanted.tolist())
    assert in_front.xy[:, 1].min() > scene.handles[0].xy[0, 1] + 0.05


def test_moving_the_threshold_leaves_nothing_behind_on_the_remembered_plots():
    def parts(view):
        return [
            [len(p) for p in (s.fills, s.lines, s.marks, s.labels, s.handles)] for s in view.plots
        ]

    figure = Driver("decision")
    before = parts(figure.view)
    figure.set(threshold=0.2)
    assert parts(figure.view) == before


def test_the_bars_tracks_cover_their_rows_and_nothing_between():
    scene = bar_chart("", "abc", np.array([1.0, -9, 3]), "abc", (-2, 4))
    tracks, *bars = (scene.box.from_unit(fill.xy) for fill in scene.fills)
    x, y = tracks.T
    assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 == pytest.approx(
        3 * 6 * np.ptp(bars[0][:, 1])
    )
    assert [bar[1, 0] for bar in bars] == pytest.approx([1, -2, 3])


def test_a_widget_that_is_not_shown_has_the_results_of_its_settings():
    figure, shown = widget("soft-margin", C=10), Driver("soft-margin", C=10)
    assert figure.results["n_support"] == shown.results["n_support"]
    figure.C = 0.01
    assert figure.results["n_support"] == shown.set(C=0.01)["n_support"] > 20


@pytest.mark.parametrize("n", [4, 7, 20, 80])
def test_soft_margins_that_are_solved_together_are_those_of_single_fits(n):
    X, y = variance._samples(0, n, 6)
    for C in (1e-6, 0.01, 0.3, 100, 1e4, 1e9):
        lines, solved = finish(solve_many(X, 2.0 * y - 1, C))
        assert solved.all() or not 0.01 <= C <= 100
        for line, points in zip(lines[solved], X[solved], strict=True):
            alone = SVC(C, kernel="linear").fit(points, y)
            error = abs(line - np.append(alone.coef_, alone.intercept_)).max()
            assert error < 1e-7 * np.linalg.norm(alone.coef_)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_picture_shades_an_svms_scores_as_it_would_any_function(classes):
    data = make_dataset("clusters", 45, classes=classes)
    model = SVC().fit(data.X, data.y)
    quick, plain = (
        plot_axes((-3, 3), (-2, 2)).shade(f).scene
        for f in (model.decision_function, lambda X: model.decision_function(X))
    )
    assert abs(quick.image.astype(int) - plain.image).max() <= 1
    assert quick.lines[0].xy == pytest.approx(plain.lines[0].xy, nan_ok=True)
