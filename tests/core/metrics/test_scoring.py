"""Precision, recall, ROC curves and `scoring=`, against scikit-learn."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import metrics, model_selection

import boundarylab as bl
from boundarylab.core.selection.scoring import SCORERS
from support.problems import seeded

TWO = bl.make_dataset("overlap", 60)
THREE = bl.make_dataset("clusters", 60, noise=3)


def pairs(first, second):
    return st.lists(st.tuples(first, second), min_size=1, max_size=25).map(
        lambda rows: tuple(map(np.array, zip(*rows, strict=True)))
    )


@seeded
@given(
    pairs(st.sampled_from("abc"), st.sampled_from("abd")),
    st.sampled_from([None, "micro", "macro", "weighted"]),
    st.sampled_from([None, ["c", "a"], ["z"], list("dcbaz")]),
    st.sampled_from([0, 1, np.nan]),
)
def test_averages_agree_with_scikit_learn(pair, average, labels, zero_division):
    options = {"average": average, "labels": labels, "zero_division": zero_division}
    for name in ("precision_score", "recall_score", "f1_score"):
        expected = getattr(metrics, name)(*pair, **options)
        assert_allclose(getattr(bl, name)(*pair, **options), expected)


@seeded
@given(pairs(st.booleans(), st.integers(0, 1)), st.integers(0, 1))
def test_two_classes_agree_with_scikit_learn(pair, positive):
    options = {"pos_label": positive, "zero_division": 0}
    for name in ("precision_score", "recall_score", "f1_score"):
        expected = getattr(metrics, name)(*pair, **options)
        assert getattr(bl, name)(*pair, **options) == pytest.approx(expected)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"digits": 8},
        {"labels": [2, 0]},
        {"labels": [2, 1, 0, 7]},
        {"target_names": ["oak", "a name that is very long", "elm"]},
    ],
)
def test_a_report_is_scikit_learns_to_the_letter(options):
    pair = THREE.y, bl.LogisticRegression().fit(THREE.X, THREE.y).predict(THREE.X)
    options = {**options, "zero_division": 0}
    assert bl.classification_report(*pair, **options) == (
        metrics.classification_report(*pair, **options)
    )
    expected = metrics.classification_report(*pair, **options, output_dict=True)
    found = bl.classification_report(*pair, **options, output_dict=True)
    assert list(found) == list(expected)
    assert found == {name: pytest.approx(row) for name, row in expected.items()}


def test_zero_over_zero_warns_at_the_callers_line():
    with pytest.warns(UserWarning, match="no row is predicted to be of class 1") as caught:
        assert bl.precision_score([0, 1], [0, 0]) == 0
    assert caught[0].filename == __file__


@seeded
@given(pairs(st.sampled_from(["no", "yes"]), st.integers(0, 9)), st.booleans())
def test_curves_with_tied_scores_agree_with_scikit_learn(pair, drop):
    y, scores = np.append(pair[0], ["no", "yes"]), np.append(pair[1], [3, 4])
    options = {"pos_label": "no", "drop_intermediate": drop}
    for name in ("roc_curve", "precision_recall_curve"):
        ours, theirs = (getattr(each, name)(y, scores, **options) for each in (bl, metrics))
        for found, expected in zip(ours, theirs, strict=True):
            assert_allclose(found, expected)
    precision, recall, _ = ours
    assert bl.auc(recall, precision) == pytest.approx(metrics.auc(recall, precision))
    assert bl.roc_auc_score(y, scores) == pytest.approx(metrics.roc_auc_score(y, scores))


@pytest.mark.parametrize("average", [None, "micro"])
def test_areas_of_each_class_against_the_rest(average):
    p = bl.KNeighborsClassifier().fit(THREE.X, THREE.y).predict_proba(THREE.X)
    options = {"multi_class": "ovr", "average": average}
    expected = metrics.roc_auc_score(THREE.y, p, **options)
    assert_allclose(bl.roc_auc_score(THREE.y, p, **options), expected)


@pytest.mark.parametrize("scoring", SCORERS)
def test_every_scoring_is_scikit_learns(scoring):
    data = TWO if scoring in ("precision", "recall", "f1", "roc_auc") else THREE
    X, y = data.X[:50], data.y[:50]
    for model in (bl.LogisticRegression(), bl.KNeighborsClassifier()):
        expected = model_selection.cross_val_score(model, X, y, cv=2, scoring=scoring)
        assert_allclose(bl.cross_val_score(model, X, y, 2, scoring=scoring), expected)


@pytest.mark.parametrize("method", ["predict_proba", "decision_function"])
def test_a_scorer_of_the_first_class(method):
    y, model = np.array(["ill", "well"])[TWO.y], bl.LogisticRegression()
    scores = [
        bl.cross_val_score(model, TWO.X, y, scoring=scorer)
        for scorer in (
            make(metrics.average_precision_score, response_method=method, pos_label="ill")
            for make in (bl.make_scorer, metrics.make_scorer)
        )
    ]
    assert_allclose(*scores)


def test_a_path_keeps_its_errors_and_chooses_by_its_score():
    model, costs = bl.make_pipeline(bl.StandardScaler(), bl.LogisticRegression()), [1e-3, 1, 1e3]
    plain = bl.validation_path(model, TWO.X, TWO.y, "C", costs)
    path = bl.validation_path(model, TWO.X, TWO.y, "C", costs, scoring="neg_log_loss")
    train, held_out = model_selection.validation_curve(
        model,
        TWO.X,
        TWO.y,
        param_name="logisticregression__C",
        param_range=costs,
        scoring="neg_log_loss",
    )
    assert_allclose([path.train_score, path.validation_score], [train, held_out], rtol=1e-6)
    assert_allclose(path.validation_error, plain.validation_error)
    assert_allclose(plain.mean_score, 1 - plain.mean_error)
    assert path.best_index == held_out.mean(axis=1).argmax() != plain.best_index


def scored(scoring, model=None, data=TWO, cv=5):
    return bl.cross_val_score(model or bl.SVC(), data.X, data.y, cv, scoring=scoring)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: bl.f1_score([0, 1, 2], [0, 1, 2]), "there are 3. Write average='macro'"),
        (lambda: bl.f1_score(["a", "b"], ["a", "b"]), "as in pos_label='b'"),
        (lambda: bl.f1_score([0, 1], [0, 1], labels=[0]), "takes no labels"),
        (lambda: bl.f1_score([0, 2], [0, 2], pos_label=2, average="macro"), r"labels=\[2\]"),
        (lambda: bl.f1_score([0, 1], [0, 1], zero_division=2), "zero_division must be"),
        (lambda: bl.classification_report([0, 1], [0, 1], target_names=["a"]), "2 classes but 1"),
        (lambda: bl.roc_curve([1, 2], [0.1, 0.2]), "as in pos_label=2"),
        (lambda: bl.roc_curve([0, 1], [0, np.nan]), "must be finite"),
        (lambda: bl.roc_auc_score([0, 1], [[1, 0], [0, 1]]), r"predict_proba\(X\)\[:, 1\]"),
        (lambda: bl.roc_auc_score(["a", "b"], ["a", "b"]), "must be numbers"),
        (lambda: bl.precision_recall_curve([0, 0], [1, 2]), "has none"),
        (lambda: bl.auc([0, 1, 0], [1, 2, 3]), "use roc_auc_score"),
        (lambda: scored("auc"), "scoring must be one of 'accuracy'"),
        (lambda: scored(bl.f1_score), r"make_scorer\(f1_score\)"),
        (lambda: scored(lambda model, X, y: None), "one number, not None"),
        (lambda: scored("neg_log_loss"), "gives no probabilities"),
        (lambda: scored("roc_auc", data=THREE), "roc_auc_ovr"),
        (lambda: scored("roc_auc", cv=60), "use fewer folds"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


ANSWERS = {
    "whole": [0, 1, 1, 0],
    "whole floats": [0.0, 1.0, 1.0, 0.0],
    "Booleans": [False, True, True, False],
    "three": [0, 1, 2, 0],
    "one": [1, 1, 1, 1],
    "text": list("abba"),
    "digits": list("0110"),
    "objects": np.array(list("abba"), object),
    "continuous": [0.1, 0.9, 0.8, 0.3],
    "mixed": np.array(["a", 0, "b", "a"], object),
    "NaN": [0, 1, np.nan, 0],
    "infinite": [0, 1, np.inf, 0],
    "None": [0, 1, None, 0],
    "NA": pd.array(["a", "b", None, "a"], dtype="string"),
    "bytes": [b"a", b"b", b"b", b"a"],
    "complex": [0j, 1j, 1j, 0j],
    "short": [0, 1, 1],
    "empty": [],
    "column": np.array([[0], [1], [1], [0]]),
    "two probabilities": [[0.9, 0.1], [0.2, 0.8], [0.3, 0.7], [0.6, 0.4]],
    "three probabilities": [[0.5, 0.2, 0.3]] * 4,
    "three scores": [[5.0, 2, -3]] * 4,
}


def flat(result):
    return np.hstack(result) if isinstance(result, tuple) else result


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("accuracy_score", {}),
        ("balanced_accuracy_score", {}),
        ("confusion_matrix", {}),
        ("f1_score", {"average": "macro"}),
        ("recall_score", {}),
        ("log_loss", {}),
        ("roc_auc_score", {"multi_class": "ovr"}),
        ("roc_curve", {"pos_label": 1}),
        ("precision_recall_curve", {}),
    ],
)
def test_a_metric_refuses_what_scikit_learns_does_and_otherwise_agrees(name, options):
    agreed = 0
    for case in product(ANSWERS, repeat=2):
        pair = [ANSWERS[each] for each in case]
        try:
            ours = getattr(bl, name)(*pair, **options)
        except ValueError:
            continue
        theirs = getattr(metrics, name)(*pair, **options)
        assert_allclose(flat(ours), flat(theirs), atol=1e-12, err_msg=str(case))
        agreed += 1
    assert agreed >= 20


def test_score_refuses_labels_of_another_kind():
    model = bl.make_pipeline(bl.SVC()).fit(TWO.X, TWO.y)
    with pytest.raises(ValueError, match="both be text or both be numbers"):
        model.score(TWO.X, TWO.y.astype(str))
    with pytest.raises(ValueError, match="continuous values, such as"):
        model.score(TWO.X, TWO.X[:, 0].astype(object))
    assert model.score(TWO.X, TWO.y.astype(object)) == model.score(TWO.X, TWO.y) > 0.5
