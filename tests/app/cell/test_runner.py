import builtins
import sys

import pytest

from boundarylab.cell import output as cell_output
from boundarylab.cell.runner import Runner
from support.cells import run, text_of


def test_printing_is_sent_before_the_code_goes_on():
    sent = []
    sys.cell_test_sent = sent
    try:
        Runner(lambda *piece: sent.append(piece)).run(
            "import sys\nprint('a', end='')\nlen(sys.cell_test_sent)"
        )
    finally:
        del sys.cell_test_sent
    assert sent == [("stdout", "a", 0), ("value", "1", 0)]


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        *[("1\n2 + 3", "5"), ("'a'", "'a'"), ("x = 1", ""), ("None", ""), ("", ""), ("# only", "")],
        *[("[1, 2, 3];", ""), ("('é'\n) ; # hush", ""), ("1; 2", "2"), ("'é;' # ;", "'é;'")],
    ],
)
def test_the_last_expression_is_shown(code, shown):
    assert text_of(run(code), "value") == shown


def test_each_run_has_fresh_variables():
    sent = []
    runner = Runner(lambda *piece: sent.append(piece))
    runner.run("import builtins\nx = builtins.y = 1")
    runner.run("import builtins\n'x' in globals(), hasattr(builtins, 'y')")
    assert sent == [("value", "(False, False)", 0)]


def test_code_runs_as_a_script_does():
    code = """
import dataclasses, pickle
@dataclasses.dataclass
class Point:
    "A place."
    x: "int"
if __name__ == "__main__":
    print(pickle.loads(pickle.dumps(Point(1))), Point.__doc__)
assert False, "kept"
"""
    sent = run(code)
    assert text_of(sent, "stdout") == "Point(x=1) A place.\n"
    assert text_of(sent, "error").endswith("AssertionError: kept")


def test_a_traceback_has_only_the_learners_lines():
    ((kind, text, line),) = run(
        "from boundarylab import SVC\ndef fit():\n    SVC().fit([[1], [2]], [0, 0])\nfit()"
    )
    assert (kind, line) == ("error", 3)
    assert [row for row in text.splitlines() if "File" in row] == [
        '  File "<cell>", line 4, in <module>',
        '  File "<cell>", line 3, in fit',
    ]
    assert "SVC().fit([[1], [2]], [0, 0])" in text
    assert "ValueError: Every point is of one class" in text


def test_a_chained_error_is_cut_down_too():
    text = text_of(
        run("import json\ntry:\n    json.loads('')\nexcept Exception:\n    1/0"), "error"
    )
    assert "JSONDecodeError" in text
    assert text.count("File") == text.count('File "<cell>"') == 2


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        ("x = 1\nif x\n    pass", 2, "SyntaxError"),
        ("x = 1\n  y = 2", 2, "IndentationError"),
        ("print(1)\nreturn 2", 2, "outside function"),
        ("x = 1\neval('1 +')", 2, "SyntaxError"),
        ("'\f'\n1/0", 2, "    1/0"),
        ("import no_such_thing", 1, "cannot install"),
        ("np.zeros(2)", 1, "Add `import numpy as np`"),
        ("SVC()", 1, "Add `from boundarylab import SVC`"),
        ("\ninput('n? ')", 2, "cannot ask for input"),
        ("def f():\n    f()\nf()", 2, "keeps calling itself"),
        ("raise KeyboardInterrupt", 1, "KeyboardInterrupt"),
        ("class A:\n    def __repr__(self):\n        1/0\nA()", 3, "ZeroDivisionError"),
    ],
)
def test_an_error_names_its_line_and_its_cure(code, line, words):
    sent = run(code)
    assert [marked for kind, _, marked in sent if kind == "error"] == [line]
    assert words in text_of(sent, "error") + text_of(sent, "advice")


def test_a_long_traceback_keeps_its_ends():
    text = text_of(run("def f(): g()\ndef g(): f()\nf()"), "error")
    assert len(text.splitlines()) < 50
    assert "lines left out" in text
    assert "RecursionError" in text


def test_exit_ends_the_run_and_skips_the_check():
    assert run("import sys\nsys.exit(3)\nprint('no')", "require(True, '')") == [
        ("note", "The code ended early, with sys.exit(3). The check did not run.", 0)
    ]


def test_the_interpreter_is_put_back():
    before = sys.stdout, sys.getrecursionlimit(), sys.modules["__main__"], dict(vars(builtins))
    sent = run(
        "import builtins, sys\nsys.stdout = None\nsys.setrecursionlimit(5000)\n"
        "builtins.isinstance = None\ndel builtins.print\n1/0"
    )
    assert "ZeroDivisionError" in text_of(sent, "error")
    assert before == (sys.stdout, sys.getrecursionlimit(), sys.modules["__main__"], vars(builtins))


@pytest.mark.parametrize(("extra", "notes"), [(0, 0), (1, 1), (10**6, 1)])
def test_printing_is_capped_but_its_end_and_the_result_still_show(extra, notes):
    sent = run(f"print('x' * 50_000, end='')\nprint('y' * {extra}, end='')\nprint(end='')\n7")
    assert text_of(sent, "stdout") == "x" * 50_000 + "y" * min(extra, 2000)
    assert text_of(sent, "note").count("limited to 50,000 characters") == notes
    assert sent[-1] == ("value", "7", 0)


def test_results_show_after_a_long_count_of_epochs():
    sent = run("for k in range(10**4): print(f'epoch {k}', end='\\r')\nprint('\\naccuracy 0.9')")
    assert sent[-1] == ("stdout", "accuracy 0.9\n", 0)


@pytest.mark.filterwarnings("default")
def test_each_run_is_warned_anew_at_the_learners_line():
    run("import warnings\nwarnings.simplefilter('ignore')")
    for _ in range(2):
        warned = text_of(run("import numpy as np\nnp.mean([])"), "stderr")
        assert warned.startswith("Line 2: RuntimeWarning: Mean of empty slice")


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_file_that_is_left_open_is_complete(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("out = open('a.txt', 'w')\nout.write('all')\ndef f(): pass\n1/0")
    assert (tmp_path / "a.txt").read_text() == "all"


def test_a_module_among_the_files_is_read_afresh(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend("")
    for number in ("1", "22"):
        (tmp_path / "own_module.py").write_text(f"n = {number}")
        assert text_of(run("import own_module\nown_module.n"), "value") == number


def test_a_huge_value_is_shortened():
    text = text_of(run("list(range(10**5))"), "value")
    assert len(text) < cell_output.MAX_REPORT + 50
    assert text.startswith("[0, 1")
    assert text.endswith("99999]")


def test_plots_show_once_each_in_order_and_are_capped():
    draw = "plot_curves([0, 1], {'a': [0, 1]})"
    start = "from boundarylab import plot_curves\n"
    kinds = [kind for kind, *_ in run(f"{start}{draw}\nprint(end='a')\n{draw}")]
    assert kinds == ["plot", "stdout", "plot"]
    kinds = [kind for kind, *_ in run(f"{start}for _ in range(60): {draw}")]
    assert kinds == ["plot"] * 50 + ["note"]
