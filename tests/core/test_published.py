"""Results from The Elements of Statistical Learning (ESL) and from LIBSVM's FAQ."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import svm

import boundarylab as bl
from support import mixture
from support.mixture import read_numbers


def test_esl_mixture_figures(reference):
    mixture.check(mixture.reproduce(reference))


def test_at_a_large_c_ours_is_the_lower_objective(reference):
    X, y = read_numbers(reference, "esl_mixture.csv")

    def objective(model):
        margins = (2 * y - 1) * model.fit(X, y).decision_function(X)
        return (model.coef_**2).sum() / 2 + 10_000 * np.maximum(0, 1 - margins).sum()

    ours, theirs = (objective(kind(C=10_000, kernel="linear")) for kind in (bl.SVC, svm.SVC))
    assert ours == pytest.approx(1_229_796.44, abs=0.01)
    assert ours < theirs


@pytest.mark.parametrize(
    ("model", "errors"),
    [
        (bl.LogisticRegression(C=np.inf), (118, 237)),
        (bl.LinearDiscriminantAnalysis(), (167, 257)),
        (bl.QuadraticDiscriminantAnalysis(), (6, 244)),
    ],
)
def test_esl_table_4_1_vowels(reference, model, errors):
    train, test = (read_numbers(reference, f"esl_vowel_{part}.csv") for part in ("train", "test"))
    assert model.fit(*train).converged_
    wrong = [((model.predict(X) != y).sum(), len(y)) for X, y in (train, test)]
    assert wrong == [(errors[0], 528), (errors[1], 462)]


def test_esl_table_4_3_heart_disease(reference):
    rows = np.genfromtxt(reference / "esl_saheart.csv", delimiter=",", names=True, dtype=None)
    X = np.column_stack([rows["tobacco"], rows["ldl"], rows["famhist"] == "Present", rows["age"]])
    model = bl.LogisticRegression(C=np.inf).fit(X, rows["chd"])
    expected = [-4.204275, 0.080701, 0.167584, 0.924117, 0.044042]
    assert_allclose([*model.intercept_, *model.coef_[0]], expected, rtol=0, atol=5e-7)


def test_libsvm_heart_scale(reference):
    X, y = read_numbers(reference, "libsvm_heart_scale.csv")
    model = bl.SVC(gamma=1 / 13).fit(X, y)
    machine = model.machines_[0, 1]
    assert machine.objective == pytest.approx(100.877292, abs=5e-7)
    assert -machine.b == pytest.approx(0.424632, abs=1e-3)  # LIBSVM's rho
    assert (len(model.support_), (machine.alpha == 1).sum()) == (132, 107)
    assert (model.predict(X) == y).sum() == 234
