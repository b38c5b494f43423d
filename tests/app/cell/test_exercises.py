import base64
import zlib

import numpy as np
import pytest

from boundarylab.cell.checks import CheckFailed, expect
from boundarylab.cell.link import fragment_for
from boundarylab.lessons.reading import read_lesson
from boundarylab.toolchain.tools import BuildError
from support.authoring import remarks_on
from support.cells import cell_html, parse_cell, run, shipped_cells, text_of
from support.lessons import LESSONS, body

SHIPPED = dict(shipped_cells())


def test_the_lessons_have_their_exercises():
    assert sum(body(lesson).count("<template data-check>") for lesson in LESSONS) >= 11


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # One starter overflows on purpose.
@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_starter_runs_and_fails_and_its_solution_passes(name):
    cell = parse_cell(SHIPPED[name])
    sent = run(cell.starter, cell.check)
    assert text_of(sent, "error") == ""
    if cell.check:
        assert sent[-1][0] == "failed"
        assert run(cell.solution, cell.check)[-1][0] == "passed"


def test_a_check_can_run_the_code_again_unseen():
    code = "import math, boundarylab\nn = math.isqrt(9)\nprint(n)\nboundarylab.plot_bars({'A': n})"
    check = """real, seen = math.isqrt, []
math.isqrt = lambda n: seen.append(n) or 1
try:
    again = rerun()
finally:
    math.isqrt = real
expect("the calls, and each n", [*seen, n, again["n"]], [9, 3, 1])"""
    assert run(code, check) == [*run(code), ("passed", "Your code passes the check.", 0)]


@pytest.mark.parametrize(
    ("got", "wanted"),
    [
        (np.array([0.5, 0.5004]), [0.5, 0.5]),
        (np.float32(1), 1),
        (np.array([True, False]), [1, 0]),
        (np.inf, np.inf),
        (np.array(["a", "b"]), ["a", "b"]),
        ({"a": 1}, {"a": 1}),
        ([[1], [2, 3]], [[1], [2, 3]]),
    ],
)
def test_expect_accepts(got, wanted):
    assert expect("it", got, wanted, tolerance=1e-3) is None


@pytest.mark.parametrize(
    ("got", "wanted", "words"),
    [
        ([np.nan, np.nan], [0.27, 0.73], "Got:    [nan, nan]\nWanted: [0.27, 0.73]"),
        (1000.002, 1000, "differ in what is not shown"),
        (None, 1, "Is a return missing?"),
        (0.5, [0.5, 0.5], "The shape is (), and should be (2,)."),
        ([[1], [2]], [1, 2], "The shape is (2, 1)"),
        ("1", 1, "Got:    '1'\nWanted: 1"),
        ([[1], [2, 3]], [1, 2], "Got:    [[1], [2, 3]]"),
        (..., 1, "Got:    Ellipsis"),
    ],
)
def test_expect_says_what_it_tried_and_got(got, wanted, words):
    with pytest.raises(CheckFailed, match=r"^Tried:  f\(2\)\n") as failure:
        expect("f(2)", got, wanted, tolerance=1e-3)
    assert words in str(failure.value)


def test_the_check_sees_the_variables_and_stops_at_its_first_failure():
    check = "require(x > 0, 'Too small.')\nrequire(x > 1, 'Still small.')"
    assert run("x = 0", check) == [("failed", "Too small.", 0)]
    assert run("x = 2", check)[0][0] == "passed"


def test_code_that_fails_is_not_checked():
    assert [kind for kind, *_ in run("1/0", "pass")] == ["error"]


@pytest.mark.parametrize(
    ("check", "tried"),
    [
        ("z = 0\nexpect(\nf'f of {z}',\nf(z), 1)", "f of 0"),
        ("secret = 1\ngot = f(0)", "got = f(0)"),
    ],
)
def test_an_error_under_the_check_marks_the_learners_line(check, tried):
    ((kind, text, line),) = run("def f(x):\n    return 1 / x", check)
    assert (kind, line) == ("failed", 2)
    assert text.startswith(f"Tried:  {tried}\n")
    assert "ZeroDivisionError" in text
    assert "<check>" not in text


def test_a_name_that_the_check_misses_is_named():
    assert "`softmax`" in text_of(run("", "softmax(1)"), "failed")


def test_a_fence_is_split_into_its_sections():
    fence = "a\n\nb\n# %% check\nc\n#%%hint \nd\n# %% hint\ne\n\n# %% solution\nf\n"
    cell = parse_cell(fence)
    assert (cell.starter, cell.check, cell.hints, cell.solution) == ("a\n\nb", "c", ["d", "e"], "f")


@pytest.mark.parametrize(
    ("fence", "words"),
    [
        ("a\n# %% hnit\nb", "no section 'hnit'"),
        ("a\n# %% check\n", "check is empty"),
        ("a\n# %% check\nb\n# %% check\nc", "only one check"),
    ],
)
def test_a_faulty_fence_is_refused(tmp_path, fence, words):
    (remark,) = remarks_on(tmp_path, f"```cell\n{fence}\n```")
    assert (remark.is_mistake, words in remark.text) == (True, True)


def lesson_with(folder, *infos):
    (folder / "data").mkdir()
    for name in ("heart.csv", "data/heart.csv", "data/my #1.txt"):
        (folder / name).write_text("x")
    (folder / "own.md").write_text("# Own\n" + "".join(f"```{info}\n1\n```\n" for info in infos))
    return read_lesson(folder / "own.md")


def test_a_fence_takes_an_id_and_files(tmp_path):
    lesson = lesson_with(tmp_path, 'cell id=relu files=heart.csv,"data/my #1.txt"')
    assert '<boundary-cell id="relu" files="heart.csv,data/my%20%231.txt">' in lesson.body
    assert lesson.files == ["data/my #1.txt", "heart.csv"]


@pytest.mark.parametrize(
    ("info", "words"),
    [
        ("cell id=first", "Two cells have id=first"),
        ("cell file=heart.csv", "cannot take 'file=heart.csv'"),
        ("cell files=absent.csv", "no file absent.csv"),
        ("cell files=../heart.csv", "must be in the lesson's folder"),
        ("cell errors=yes", "Write errors=allowed"),
        ('cell files="heart.csv', "quote is not closed"),
    ],
)
def test_a_faulty_first_line_is_refused_with_its_number(tmp_path, info, words):
    with pytest.raises(BuildError, match=f"own.md:5: .*{words}"):
        lesson_with(tmp_path, "cell id=first", info)


def test_markup_in_a_fence_stays_text():
    html = cell_html("'</pre><b>&amp;'\n# %% hint\n</template><b>")
    assert "<b>" not in html
    assert "'&lt;/pre&gt;&lt;b&gt;&amp;amp;'" in html
    assert html.count("</template>") == 1


def test_a_link_is_version_1():
    code = "print('ξ ≥ 0 🙂')\n" * 50
    version, _, packed = fragment_for(code).partition("&code=")
    assert version == "v=1"
    assert packed.replace("-", "").replace("_", "").isalnum()
    assert zlib.decompress(base64.urlsafe_b64decode(packed + "==")).decode() == code
