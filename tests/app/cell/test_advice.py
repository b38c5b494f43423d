"""What a cell says about other packages' names, and about beginners' slips."""

import re

import pytest

from support.cells import run, text_of


@pytest.fixture(autouse=True)
def in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("from boundarylab import RandomForestClassifier", "other from `sklearn`"),
        ("from boundarylab import KNeighboursClassifier", "mean KNeighborsClassifier"),
        ("import boundarylab as bl\nbl.svc", "Did you mean SVC"),
        ("from boundarylab.svm import SVC", "no `svm`.*from `sklearn`"),
        ("from boundarylab import SVC\nSVC().predict_proba", "`from sklearn.svm import SVC`"),
        ("import sklearn.cross_validation", r"This is scikit-learn 1\.\d+"),
        ("import xgboost", "has NumPy, SciPy, pandas.*cannot install"),
        ("plt.show()", "Add `import matplotlib.pyplot as plt`"),
        ("len?", "for notebooks"),
        ("files = !ls", "for notebooks"),
        ("open('heart.csv')", "has no files. Press Attach"),
        ("open('Heart.csv', 'w').close()\nopen('data/heart.csv')", "are: `Heart.csv`"),
        ("open('https://example.org/a.csv')", "cannot reach the internet"),
        ("from boundarylab import *\nread_table('https://example.org/a.csv')", "the internet"),
        ("from sklearn.svm import SVC\nSVC().fit([[float('nan')], [1]], [0, 1])", "^$"),
        ("x = 3\nx^2 + 1", r"^Line 2: In Python `\^` is not a power[^\n]*$"),
        ("x = 3.0\nx^2", r"^Line 2: In Python `\^` is not a power[^\n]*$"),
        ("import numpy as np\nx = np.ones(2)\nnp.e^x", "not a power"),
        ("def f(x):\n    x * 2\nf(1)", "Line 2: `f` works this out and drops it"),
        ("def f(x):\n    y = x\nprint(f(1))", "Line 1: `f` has no `return`"),
        ("def f(x):\n    y = x\nf(1) + 1", r"^Line 1: `f` has no `return`[^\n]*$"),
        ("def f(x):\n    if x: return 1\nf(0) + 1", "ends without a `return`"),
        ("class A:\n    def fit(self): pass\nA().fit().predict()", "`fit` has no `return`"),
        ("a = [2, 1]\na = a.sort()", "Leave out `a =`"),
        ("import numpy as np\nmax(0, np.ones(2))", "np.maximum"),
        ("import math, numpy as np\nmath.exp(np.ones(2))", "write `np.exp`"),
        ("x = 2\nx(x + 1)", "To multiply"),
        ("from boundarylab import *\nload_table('iris').describe()", "not a pandas frame"),
        ("from boundarylab import *\nload_table('iris')['species'].value_counts()", "np.unique"),
        ("from boundarylab import *\nread_table(b'a,b', sep=',')", "`separator`"),
        ("2x", "To multiply"),
        ("print(“a”)", "curly"),
        ("[1, 2] * 0.5", "np.array"),
        ("a = [[1]]\na[:, 0]", "np.array"),
        ("from boundarylab import SVC\nSVC.fit([[1]], [1])", "its own brackets"),
        ("model.predict", "starts with no variables"),
        ("from ipywidgets import interact", "from boundarylab import interact"),
    ],
)
def test_a_slip_gets_a_sentence(code, words):
    assert re.search(words, text_of(run(code), "advice"))


@pytest.mark.parametrize(
    "code",
    [
        "a, b = 1, 0\na ^ b, a ^ 1, a ^ 0b10, a ^ 0xFF, {1} ^ {2}",
        "def f(): print(1)\nf()\ng = lambda: f()\n[f() for _ in 'a']",
        "def f(): yield\nlist(f())",
        "import numpy as np\na = np.sort([1])\na = np.append(a, 1)",
        "from boundarylab import SVC\nclass A:\n    def fit(self): pass\n"
        "m = SVC().fit([[0], [1]], [0, 1])",
    ],
)
def test_sound_code_gets_none(code):
    assert {kind for kind, *_ in run(code)} <= {"value", "stdout"}


@pytest.mark.parametrize(
    ("code", "check", "words"),
    [
        ("def f(x): return x^2", "expect('f(3)', f(3), 9)", "not a power"),
        ("def f(x): return x^x", "expect('f(3)', f(3.0), 27)", "not a power"),
        ("def f(x): y = x", "require(f(3) > 0, 'Too small.')", "`f` has no `return`"),
        ("def f(x): print(x)", "require(f(3) == 3, 'Wrong.')", "`f` has no `return`"),
        ("def f(z): return max(z, 0)", "import numpy\nf(numpy.ones(2))", "np.maximum"),
    ],
)
def test_a_slip_that_surfaces_in_the_check_gets_its_sentence(code, check, words):
    sent = run(code, check)
    assert text_of(sent, "failed")
    assert words in text_of(sent, "advice")
