"""Code that was written for a notebook: its figures, tables, magics and errors."""

import re
import sys

import pytest

from support.cells import run, text_of

PLT = "import matplotlib.pyplot as plt\n"
FRAME = "import pandas as pd\ndf = pd.DataFrame({'a': [1, 2], 'b': [4, 3]})\n"


def kinds(sent):
    return " ".join(kind for kind, text, _ in sent if text != "\n")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("plt.plot([1]); plt.show(); print('a'); plt.plot([2])", "plot stdout plot"),
        ("for _ in 'ab': plt.subplots()\nplt.figure();", "plot plot"),
        ("fig, ax = plt.subplots()\nfig", "plot"),
        ("fig, ax = plt.subplots()\ndisplay(fig, 1)", "plot stdout"),
        ("fig, ax = plt.subplots()\nfig.show()", "plot"),
        ("plt.hist([1])", "plot"),
        ("plt.plot([1])\n1 + 1", "plot value"),
        ("plt.plot([1]); plt.close()", ""),
        ("plt.switch_backend('agg'); plt.plot([1]); plt.show()", "plot"),
        (f"{FRAME}df.hist()", "plot"),
        (f"{FRAME}df.head()", "plot"),
        (f"{FRAME}df;", ""),
        (f"{FRAME}from IPython.display import display as d, HTML\nd(df, HTML('a'))", "plot stdout"),
        (f"{FRAME}import IPython.display\nIPython.display.display(df.a)", "plot"),
        ("from sklearn.svm import SVC\nSVC(C=2)", "value"),
    ],
)
def test_each_thing_is_shown_once_and_in_order(code, expected):
    assert kinds(run(PLT + code)) == expected


def test_libraries_do_not_see_the_stand_in_for_ipython(monkeypatch):
    monkeypatch.delitem(sys.modules, "IPython", raising=False)
    assert run("from IPython import display\nimport sys\n'IPython' in sys.modules")[0][1] == "False"


def test_a_run_leaves_no_figure_or_style_to_another_cell():
    sent = run(f"{PLT}plt.style.use('ggplot')\nplt.plot([1])\n1 / 0")
    assert kinds(sent) == "error"
    assert run(f"{PLT}plt.rcParams['axes.facecolor']") == [("value", "'white'", 0)]
    assert (
        kinds(run(f"{PLT}plt.rc('lines', lw=9)", "assert plt.rcParams['lines.linewidth'] == 9"))
        == "passed"
    )


def test_an_error_in_drawing_says_so():
    text = text_of(run(PLT + r"plt.title(r'$\nosuch$')"), "error")
    assert re.search(r"(?s)Unknown symbol.*when it came to draw the figure", text)


@pytest.mark.parametrize(
    ("code", "value", "note"),
    [
        ("%matplotlib inline\n%config InlineBackend.figure_format = 'retina'\n1", "1", "^$"),
        ("%%time\n1", "1", "^Line 1: `%%time`.*not timed"),
        ("x = 2\n%timeit -n 10 -r3 x + 1", "3", "^Line 2: `%timeit`.*runs once"),
        ("if True:\n    %time x = 2\n    !ls it's\nx", "2", "\nLine 3: `!ls` needs a notebook"),
        ("!pip install a \\\n  b \\\n  c\n1", "1", "cannot install"),
        ("%%bash\necho 1", "", "nothing was run"),
        ("'''\n%time a\n!ls'''", r"'\n%time a\n!ls'", "^$"),
        ("a = 4\n(7\n%a\n!= 2), 7 \\\n%a", "(True, 3)", "^$"),
    ],
)
def test_a_magic_gets_a_sentence_and_the_rest_runs(code, value, note):
    sent = run(code)
    assert (text_of(sent, "value"), text_of(sent, "error")) == (value, "")
    assert re.search(note, text_of(sent, "note"))


def test_lines_keep_their_numbers_after_a_magic():
    assert run("%matplotlib inline\n1 / 0")[0][2] == 2


@pytest.mark.parametrize(
    ("code", "ending"),
    [
        (f"{FRAME}df['c']", "KeyError: 'c'"),
        (
            "from sklearn import model_selection, svm\nX, y = [['a']] * 10, [0, 1] * 5\n"
            "model_selection.cross_val_score(svm.SVC(), X, y)",
            "ValueError: could not convert string to float: 'a'",
        ),
    ],
)
def test_an_error_deep_in_a_library_leads_with_the_learners_line(code, ending):
    text = text_of(run(code), "error")
    assert text.splitlines()[1] == '  File "<cell>", line 3, in <module>'
    assert text.count("File") == text.count("Traceback") == 1
    assert text.strip().endswith(ending)
