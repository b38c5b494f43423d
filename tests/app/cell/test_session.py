"""Whatever has run before, a session's cell gives what it would give from the top."""

import random

import pytest

from boundarylab.cell.output import Output
from boundarylab.cell.runner import Runner
from boundarylab.cell.session import Session
from boundarylab.cell.workspace import Workspace
from support.cells import run, text_of


class Page:
    """Asks of a session what static/scripts/cell/session.js does."""

    def __init__(self, folder, *cells):
        folder.mkdir(exist_ok=True)
        self.cells, self.sent, self.ran = list(cells), [], []
        self.session = Session(Runner(lambda *piece: self.sent.append(piece)), str(folder))

    def run(self, number, check=""):
        """What the last cell to run says. `ran` has the numbers of those that did."""
        self.ran = []
        for place in range(self.session.resume(self.cells[: number - 1]), number):
            self.sent.clear()
            self.ran.append(place + 1)
            code, own = self.cells[place], check * (place + 1 == number)
            if not self.session.run(code, f"<cell {place + 1}>", code, own):
                break
        return "".join(text for kind, text, _ in self.sent if kind != "advice")


@pytest.fixture(autouse=True)
def _libraries_as_they_were():
    from boundarylab.cell import settings

    kept = settings.current(is_seeded=True)
    yield
    settings.restore(kept)


ARRAY = "import numpy as np\na = np.zeros(3)"
FRAME = "import pandas as pd\ndf = pd.DataFrame({'a': [1, 2], 'b': ['x', 'y']})"
SVM = "from sklearn.svm import SVC\nm = SVC()\nX, y = [[0], [1]], [0, 1]"
PLOT = "from matplotlib.figure import Figure\nfig = Figure()\nax = fig.subplots()\nax.plot([1]);"
CLASS = """import dataclasses
@dataclasses.dataclass
class Node:
    n: int = 0
    next: object = None
    @property
    def twice(self): return 2 * self.n
node = None
for k in range(3000): node = Node(k, node)"""
COUNTER = "def counter():\n    seen = []\n    return lambda: seen.append(1) or len(seen)\n"
# The first cell, the third, what the third gives, and whether running it again needs the first.
REPEATS = [
    ("x = 1", "x += 1\nx", "2", False),
    ("x = 1", "y = x\ndel x\ny", "1", False),
    (ARRAY, "a = a + 1\nprint(a.sum())", "3.0\n", False),
    (ARRAY, "a[::2] += 1\nprint(a.sum())", "2.0\n", True),
    (ARRAY + "\nview = a[:1]", "view += 1\nprint(a.sum())", "1.0\n", True),
    (ARRAY + "\ndef bump(): a[0] += 1; return int(a[0])", "bump()", "1", True),
    (ARRAY, "globals()[chr(97)][0] += 1\nint(globals()[chr(97)][0])", "1", True),
    (FRAME, "df.describe(), df.groupby('b').a.sum()\nlen(df[df.a > 1])", "1", False),
    (FRAME, "df.pop('b')\ndf.shape", "(2, 1)", True),
    (SVM, "SVC().fit(X, y).C, m.C", "(1.0, 1.0)", False),
    (SVM, "was = hasattr(m, 'support_')\nm.fit(X, y)\nwas", "False", True),
    (PLOT, "fig = Figure()\nax = fig.subplots()\nlen(ax.lines)", "0", False),
    (PLOT, "ax.plot([2])\nlen(ax.lines)", "2", True),
    (CLASS, "node.twice", "5998", False),
    (CLASS, "node.next.next.n += 1\nnode.next.next.n", "2998", True),
    (CLASS, "Node.n += 1\nNode.n", "1", True),
    (COUNTER + "count = counter()", "count()", "1", True),
    ("def f(seen=[]): seen.append(1); return len(seen)", "f()", "1", True),
    ("numbers = (n for n in range(5))", "next(numbers)", "0", True),
    ("import random\nrandom.seed(1)", "random.randrange(1000)", "137", False),
    ("import numpy as np\nnp.random.seed(0)", "np.random.randint(1000)", "684", False),
    ("import numpy as np\nr = np.random.default_rng(0)", "int(r.integers(1000))", "850", True),
    ("with open('a', 'w') as f: f.write('1')", "with open('b', 'x') as f: pass\n1", "1", False),
    ("open('a', 'w').close()", "with open('a', 'a') as f: f.write('1')\nf.closed", "True", True),
    ("import os", "os.mkdir('d')\nos.chdir('d')\nos.listdir('..')", "['d']", False),
]


@pytest.mark.parametrize(("first", "third", "result", "needs_first"), REPEATS)
def test_a_cell_gives_the_same_each_time(tmp_path, first, third, result, needs_first):
    page = Page(tmp_path, first, "slow = 1", third)
    assert (page.run(3), page.ran) == (result, [1, 2, 3])
    for _ in range(2):
        assert (page.run(3), page.ran) == (result, [1, 2, 3] if needs_first else [3])


def test_any_order_of_runs_and_edits_gives_what_the_top_does(tmp_path):
    start = "a, b, n = [0], {'k': [1]}, 0\ndef f(): a.append(n)"
    lines = ["a.append(1)", "a = a + [2]", "a = b['k']", "b['k'] += [3]", "b = {'k': a}", "f()"]
    lines += ["n += 1", "a.pop() if a else 0", "b = {'k': [*a]}", "pass"]
    chance = random.Random(0)

    def cell():
        return f"{chance.choice(lines)}\nprint({chance.choice(['a', 'b', 'n', 'a, b, n'])})"

    page = Page(tmp_path, start, *(cell() for _ in range(6)))
    for turn in range(300):
        if turn % 2:
            page.cells[chance.randrange(1, 7)] = cell()
        number = chance.randrange(1, 8)
        assert page.run(number) == Page(tmp_path, *page.cells).run(number)


def test_only_what_has_not_run_or_has_changed_is_run(tmp_path):
    page = Page(tmp_path, "x = 1", "y = 2", "x + y")
    page.run(2)
    assert (page.run(3), page.ran) == ("3", [3])
    page.cells[1] = "z = 2"
    assert "name 'y' is not defined" in page.run(3)
    assert page.ran == [2, 3]


def test_a_check_leaves_nothing_behind(tmp_path):
    page = Page(tmp_path, "x = 1", "rows = [1]", "x, rows, 'secret' in dir(), 'expect' in dir()")
    for check, ran in (("secret = x = len(rows) + 1", [3]), ("rows.append(2)", [2, 3])):
        assert "passes" in page.run(2, check)
        assert (page.run(3), page.ran) == ("(1, [1], False, False)", ran)


def test_an_error_in_an_earlier_cells_function_names_both_cells(tmp_path):
    page = Page(tmp_path, "def f():\n    return 1 / 0", "\n\nf()", "3")
    page.run(3)
    assert page.ran == [1, 2]
    assert "return 1 / 0" in text_of(page.sent, "error")
    assert [(kind, line) for kind, _, line in page.sent] == [("error", 3), ("mark", 2)]
    assert text_of(page.sent, "mark") == "<cell 1>"


@pytest.mark.filterwarnings("default")
def test_a_librarys_settings_last_as_long_as_the_line_that_makes_them(tmp_path):
    start = "import numpy as np, warnings\n"
    quiet = start + "np.set_printoptions(precision=1)\nwarnings.simplefilter('ignore')"
    page = Page(tmp_path, quiet, "warnings.warn('w')\nprint(np.array([0.123]))")
    assert page.run(2) == "[0.1]\n"
    page.cells[0] = start
    assert page.run(2) == "Cell 2, line 1: UserWarning: w\n[0.123]\n"


def test_numbers_that_nothing_seeds_differ_each_time(tmp_path):
    page = Page(tmp_path, "import numpy as np\nnp.random.rand()", "np.random.rand()")
    assert page.run(2) != page.run(2)


def test_workspaces_keep_their_own_files_and_modules_for_later_calls(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend("")
    sent, workspaces = [], {}
    code = "import tools.own\ndef show(): import tools.own as it; print(it.n, it is tools.own)"
    for name in ("a", "b"):
        (tmp_path / name / "tools").mkdir(parents=True)
        (tmp_path / name / "tools" / "own.py").write_text(f"n = {name!r}")
        workspaces[name] = Workspace(str(tmp_path / name))
        Runner(lambda *piece: sent.append(piece)).run(code, workspace=workspaces[name])
    for workspace in workspaces.values():
        workspace.lend(workspace.variables["show"], Output(lambda *piece: sent.append(piece)))
    assert "".join(text for _, text, _ in sent) == "a True\nb True\n"


def test_cells_that_a_link_has_joined_show_their_own_results_and_figures():
    draw = "import matplotlib.pyplot as plt\nplt.plot([1])"
    sent = run(f"# %% Cell 1\n{draw}\n1\n\n# %% Cell 3\n{draw}\n2")
    assert [kind for kind, *_ in sent] == ["plot", "stdout", "stdout", "plot", "value"]
