import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics

import boundarylab as bl
from boundarylab.drawing import plot_metrics


@pytest.fixture
def scenes(monkeypatch):
    """Has each function give its scene and its legend's labels."""
    monkeypatch.setattr(
        plot_metrics, "show", lambda scene, keys, _: (scene, [k.label for k in keys])
    )


@pytest.mark.usefixtures("scenes")
def test_a_histogram_counts_each_class_and_says_what_it_left_out():
    scene, keys = bl.plot_histogram([0, 1, 1, 3, np.nan, 9], list("aaabbb"), bins=[0, 2, 4])
    bars = [scene.box.from_unit(fill.xy)[1:-1:2] for fill in scene.fills]
    assert_allclose(bars, [[(0, 3), (2, 0)], [(0, 0), (2, 1)]], atol=1e-12)
    assert (keys, scene.title) == (["a", "b"], "(4 of 6 values)")
    assert list(scene.y.ticks.values()) == ["0", "1", "2", "3"]


@pytest.mark.usefixtures("scenes")
def test_a_confusion_matrix_has_the_true_classes_as_rows():
    scene, _ = bl.plot_confusion_matrix([0, 0, 0, 1], [0, 1, 1, 1], display_labels=["no", "yes"])
    reading_order = sorted(scene.labels, key=lambda label: (-label.y, label.x))
    assert [label.text for label in reading_order] == ["no", "1", "2", "yes", "0", "1"]
    assert (scene.x.title, scene.x.ticks) == ("predicted class", {0: "no", 1: "yes"})


@pytest.mark.usefixtures("scenes")
def test_roc_curves_are_scikit_learns():
    data = bl.make_dataset("overlap", 40)
    labels, score = np.take(["no", "yes"], data.y), data.X[:, 0]
    scene, keys = bl.plot_roc_curve(labels, {"first": score, "reversed": -score})
    expected = np.column_stack(metrics.roc_curve(data.y, score)[:2])
    assert_allclose(scene.box.from_unit(scene.lines[1].xy), expected, atol=1e-12)
    area = metrics.roc_auc_score(labels, score)
    assert keys == [f"first, area {area:.3f}", f"reversed, area {1 - area:.3f}", "guessing"]
    assert scene.title == "Positive class: yes"
    assert bl.plot_roc_curve(labels, -score, pos_label="no")[1][0].endswith(f"{area:.3f}")


def test_each_is_described_in_words():
    assert bl.plot_histogram([5, 5], bins=1).description.endswith("bin is from 4.5 to 5.5.")
    assert bl.plot_confusion_matrix(list("aab"), list("abb")).description == (
        "A confusion matrix: 2 of 3 right. 1 of a predicted as b."
    )


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: bl.plot_histogram(["a", "b"]), "needs numbers"),
        (lambda: bl.plot_histogram(np.ones((3, 2))), "one column, such as X[:, 0]"),
        (lambda: bl.plot_histogram([]), "no values"),
        (lambda: bl.plot_histogram([1, np.inf]), "must be finite"),
        (lambda: bl.plot_histogram([1, 2], 10), "bins=10"),
        (lambda: bl.plot_histogram([1, 2], bins=10**9), "at most 500"),
        (lambda: bl.plot_histogram([1, 2], bins=[2, 1]), "edges, rising"),
        (lambda: bl.plot_confusion_matrix(range(13), range(13)), "limited to 12 classes"),
        (lambda: bl.plot_confusion_matrix([0, 1], [0, 1], display_labels="a"), "1 display_labels"),
        (lambda: bl.plot_roc_curve([0, 1], np.eye(2)), "predict_proba(X)[:, 1]"),
        (lambda: bl.plot_roc_curve([0, 1, 2], [1, 2, 3]), "Say which is positive"),
        (lambda: bl.plot_roc_curve([0, 1], {}), "from 1 to 4 curves"),
    ],
)
def test_what_cannot_be_drawn_says_why(call, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        call()
