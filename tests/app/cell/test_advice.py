"""What a cell says about other packages' names, and about beginners' slips."""

import re
import sys

import pytest

from boundarylab.cell import equivalents
from support.cells import run, text_of


@pytest.fixture(autouse=True)
def as_in_a_browser(monkeypatch, tmp_path):
    for name in [*sys.modules, *equivalents.PACKAGES]:
        if name.partition(".")[0] in ("sklearn", "pandas", "matplotlib", "seaborn", "scipy"):
            monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("code", "mended"),
    [
        ("from sklearn.svm import SVC  # é\nSVC", "from boundarylab import SVC  # é\nSVC"),
        ("from boundarylab.svm import SVC as S", "from boundarylab import SVC as S"),
        ("from sklearn.metrics import *", "from boundarylab import *"),
        (
            "from sklearn.metrics import (\n    f1_score,\n    unused,\n    auc,\n)\nauc",
            "from boundarylab import f1_score, auc\nauc",
        ),
        (
            "from sklearn import svm, tree\ntree = tree.DecisionTreeClassifier()\ntree.fit, svm",
            "import boundarylab as svm\nimport boundarylab as tree\n"
            "tree = tree.DecisionTreeClassifier()\ntree.fit, svm",
        ),
        ("import sklearn.svm\n'é', sklearn.svm.SVC", "import boundarylab\n'é', boundarylab.SVC"),
        ("import sklearn.metrics as m\nm.auc", "import boundarylab as m\nm.auc"),
        ("import os, pandas as pd\nimport seaborn as sns\nos", "import os\nos"),
        ("if True:\n    import pandas\nn = 1; import seaborn", "if True:\n    pass\nn = 1; pass"),
    ],
)
def test_the_imports_are_changed_and_the_code_then_runs(code, mended):
    sent = run(code)
    assert [kind for kind, *_ in sent] == ["error", "advice", "fix"]
    assert text_of(sent, "fix") == mended
    assert text_of(run(mended), "error") == ""


def test_a_name_that_we_lack_is_left_for_the_learner():
    sent = run("x = 1\nfrom sklearn.svm import SVC, LinearSVC\nLinearSVC()")
    assert "On line 2, write `from boundarylab import SVC`" in text_of(sent, "advice")
    again = run(text_of(sent, "fix"))
    assert "no `LinearSVC`. The nearest is `SVC`." in text_of(again, "advice")
    assert text_of(again, "fix") == ""


def test_nothing_poses_as_scikit_learn():
    assert run("try:\n    import sklearn\nexcept ImportError:\n    print(end='no')") == [
        ("stdout", "no", 0)
    ]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("from boundarylab import RandomForestClassifier", "nearest is `DecisionTreeClassifier`"),
        ("from boundarylab import KNeighboursClassifier", "mean KNeighborsClassifier"),
        ("import boundarylab as bl\nbl.svc", "Did you mean SVC"),
        ("from boundarylab import zzz", r"no `zzz`\. `dir\(boundarylab\)` lists"),
        ("from sklearn import linear_model as m\nm.LinearRegression()", "only classifies"),
        (
            "import matplotlib.pyplot as plt\nplt.scatter(1, 2)",
            "`plt.scatter`.*plot_points",
        ),
        ("from matplotlib import pyplot as p\np.figure(); p.show()", "out `p.figure` and `p.show`"),
        ("import pandas as pd\npd.read_csv('a.csv')", "`from boundarylab import read_table`"),
        ("plt.show()", "plot_histogram"),
        ("%matplotlib inline", "for notebooks"),
        ("open('heart.csv')", "has no files. Press Attach"),
        ("open('Heart.csv', 'w').close()\nopen('data/heart.csv')", "are: `Heart.csv`"),
        ("open('https://example.org/a.csv')", "cannot reach the internet"),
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
        ("model.predict", "not even another cell's"),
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
