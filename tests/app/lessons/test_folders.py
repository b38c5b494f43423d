"""A teacher's whole folder: what is published from it, its links, and its exercises."""

import re

import pytest

from boundarylab.cli import main
from boundarylab.lessons.folder import Folder
from boundarylab.lessons.reading import read
from boundarylab.lessons.report import in_order
from boundarylab.lessons.series import Series
from boundarylab.site.builder import Base
from boundarylab.site.edition import edition
from boundarylab.site.exercises import trials
from boundarylab.site.exercises.checking import check_exercises
from boundarylab.toolchain.python import bundle
from boundarylab.toolchain.tools import STATIC, BuildError, files_in
from support.authoring import write

CHECK = "# %% check\nexpect('x', x, 2)\n"
# Each one's fence, and what is said of it: the line within the fence, the kind, and the cause.
EXERCISES = {
    "right": (f"x = 1\n{CHECK}# %% solution\nx = 2", None),
    "wrong": (f"x = 1\n{CHECK}# %% solution\n\nx = 3", (6, True, "Got:    3\nWanted: 2")),
    "raises": (f"x = 1\n{CHECK}# %% solution\nx = 2\nx / 0", (6, True, "ZeroDivisionError")),
    "exits": (f"x = 1\n{CHECK}# %% solution\nraise SystemExit", (5, True, "exits before")),
    "absent": (f"x = 1\n{CHECK}# %% solution\nimport torch\nx = 2", (5, True, "'torch'")),
    "memory": (f"x = 1\n{CHECK}# %% solution\nx = bytes(6 * 10**8)", (5, True, "MemoryError")),
    "done": (f"x = 2\n{CHECK}", (0, False, "passes its check already")),
    "syntax": ("x = 1\n# %% check\ny = 1\nexpect('x', x", (4, True, "SyntaxError")),
    "misspelt": (f"x = 1\n{CHECK}expcet('x', x, 2)", (4, True, "Did you mean expect")),
    "arguments": ("x = 1\n# %% check\nexpect(x, 2)", (3, True, "argument: 'wanted'")),
    "asked-for": ("pass\n# %% check\nexpect('a', expected, 2)", None),
    "newer-python": ('x = f"{"a"}"\n# %% check\nrequire(x == f"{"b"}", "No.")', None),
    "file": (f"x = 1\n{CHECK}# %% solution\nx = int(open('two.txt').read())", None),
    "on-demand": (f"x = 1\n{CHECK}# %% solution\nimport graphlib, openpyxl\nx = 2", None),
    "attached": (f"x = 1\n{CHECK}# %% solution\nopen('yours.txt')", (5, False, "FileNotFound")),
}
SESSIONS = [
    f"a files=data/two.txt\nx = 1\n{CHECK}x = 9\n# %% solution\nx = int(*open('data/two.txt'))",
    "b\ny = 1 / 0",
    "a errors=allowed\nrows = [x]\nmissing",
    f"a\nx = 1\n{CHECK}# %% solution\nx = rows.pop()",
    f"b\nx = 1\n{CHECK}# %% solution\nx = y",
    f"a\nx = 1\n{CHECK}# %% solution\nx = x + len(rows) + 1",
]


@pytest.fixture(scope="module")
def tried(tmp_path_factory):
    """The remarks on each exercise, all from one start of Python."""
    lessons = {
        f"{name}.md": f"# Set `expected`\n```cell files=data/two.txt\n{fence}\n```\n"
        for name, (fence, _) in EXERCISES.items()
    }
    lessons["in-html.md"] = (
        "# A\n<boundary-cell><pre>x = 1</pre>\n<template data-check>\n  require(x &lt; 0, 'No.')\n"
        "</template>\n<template data-solution>\n  x = 5\n</template></boundary-cell>"
    )
    lessons["session.md"] = "# A\n" + "".join(f"```cell session={cell}\n```\n" for cell in SESSIONS)
    lessons["ungiven.md"] = f"# A\n```cell\nx = 1\n{CHECK}# %% solution\nopen('two.txt')\n```"
    lessons["unimported.md"] = "# A\n```cell\nfrom helpers import x\n```"
    files = {"data/two.txt": "2", "helpers.py": "x = 2"}
    folder = write(tmp_path_factory.mktemp("lessons"), lessons | files)
    check_exercises(series := Series.read(folder))
    return {r.lesson.name: in_order(r.report.remarks) for r in series.readings}


@pytest.mark.parametrize("name", EXERCISES)
def test_an_exercise_is_tried_as_a_cell_would(tried, name):
    if not (wanted := EXERCISES[name][1]):
        assert tried[name] == []
        return
    (remark,) = tried[name]
    assert (remark.line - 2, remark.is_mistake) == wanted[:2]
    assert wanted[2] in remark.text


def test_a_cell_in_html_is_tried_and_a_file_that_was_not_given_is_named(tried):
    assert [(r.line, r.text.split("\n")[-1]) for r in tried["in-html"]] == [(7, "No.")]
    failure, advice = tried["ungiven"]
    assert "Add files=data/two.txt" in advice.text
    assert failure.is_mistake
    assert "Add files=helpers.py" in tried["unimported"][0].text


def test_a_session_is_tried_with_the_solutions_above_and_a_failure_is_said_once(tried):
    wrong, broken = tried["session"]
    assert (wrong.is_mistake, "Got:    3" in wrong.text) == (True, True)
    assert (broken.is_mistake, broken.line) == (False, 11)
    assert "the cells below it are untried.\nZeroDivisionError" in broken.text


def test_an_endless_run_is_ended_and_only_what_changed_is_run_again(tmp_path, monkeypatch):
    archives = bundle.archives()
    monkeypatch.setattr(bundle, "archives", lambda: archives)
    monkeypatch.setattr(trials, "cache_root", lambda: tmp_path)
    monkeypatch.setattr(trials, "TIME_LIMIT", 2)
    data = write(tmp_path, {"a.txt": "before"}) / "a.txt"
    endless = trials.Trial("while True: pass", "")
    reads = trials.Trial("raise ValueError(open('a.txt').read())", "", (("a.txt", data),))
    steps = trials.Step(endless.code, False, ()), trials.Step("1", False, ())
    endless, below = endless._replace(session=steps[:1]), trials.Trial("1", "", (), steps)
    first = trials.results([endless, below, reads])
    assert first.pop(below).verdict == "blocked"
    assert first[endless].verdict == "late"
    assert first[reads].text.endswith("ValueError: before")

    asked = []
    monkeypatch.setattr(trials, "_run", lambda some: asked.extend(some) or ['{"verdict": ""}'])
    assert trials.results([endless, reads]) == first
    data.write_text("after")
    trials.results([endless, reads])
    assert asked == [reads]


def test_the_sites_own_lessons_draw_no_warning():
    folder = Folder.read(STATIC / "lessons")
    for name in folder.lessons():
        assert read(folder.path / name, folder, solutions=True).report.remarks == []


def test_the_mistakes_of_all_lessons_come_at_once(tmp_path):
    one = """# One
## Set-up
[a](#set-up) [b](two.md#there) [c](../teach.html) [d](../playground.html#model=svm) [e](../)
[f](#setup)
[g](two.md#nowhere)
[h](margins.html#choosing-C)
[i](../playgrond.html)
![j](../outside.png)
"""
    two = '# Two\n<a name="there"></a>\n\n::: note\n:::\n'
    files = {"one.md": one, "two.md": two, "three.md": b"# A\n\n\xe9"}
    write(tmp_path, {"outside.png": "x"})
    with pytest.raises(BuildError, match=r"^The lessons have 7 mistakes") as caught:
        edition(Base.kept(), write(tmp_path / "mine", files))
    said = str(caught.value).replace(f"{tmp_path / 'mine'}/", "").split("\n")[1:]
    wanted = [
        "one.md:4: .*Did you mean #set-up",
        "one.md:5: two.html has no anchor #nowhere",
        "one.md:6: .*has no anchor #choosing-C",
        "one.md:7: .*Did you mean ../playground.html",
        "one.md:8: .*outside the lessons' folder",
        "three.md:3: .*UTF-8",
        "two.md:4: ",
    ]
    assert [line for line, like in zip(said, wanted, strict=True) if not re.match(like, line)] == []


def test_a_build_publishes_what_is_referred_to_and_says_so(tmp_path, capsys):
    used = {"a.avif": "a", "data/b.csv": "b", "demo.html": '<img src="c.png">', "c.png": "c"}
    lesson = '# One\n\n![a](a.avif) [b](data/b.csv) <iframe src="demo.html"></iframe>'
    folder = write(tmp_path, used | {"one.md": lesson, "exam.md": "# Exam", "d.png": "d"})
    write(folder, {"marks.csv": "m", "key.csv": "k", "soon.md": "---\ndraft: true\n---\nSoon"})
    write(folder, {"private.txt": "# Mine\r\nKEY.csv\r\nexam.md\r\n".encode("utf-16")})
    command = ["build", "--lessons", str(folder), "--out", str(folder / "site")]

    def published():
        own = {path.name for path in (STATIC / "lessons").iterdir()}
        return {
            n for n in files_in(folder / "site/lessons") if n.replace(".html", ".md") not in own
        }

    assert main(command) == 0
    out, err = capsys.readouterr()
    assert published() == {"one.html", *used} == set(re.findall("  lessons/(.*)", out))
    assert "private: exam.md, key.csv, private.txt\n" in out
    assert "drafts: soon.md\nLeft out as unused: d.png, marks.csv\n" in out
    assert "warning" not in err
    site = files_in(folder / "site")
    assert not any(b".preview" in content for content in site.values())
    assert b"<template data-solution>" in site["lessons/margins.html"]

    write(folder, {"one.md": "# One"})
    assert main([*command, "--no-solutions"]) == 0
    assert published() == {"one.html"}
    assert "site/" not in "".join(capsys.readouterr())
    for page in files_in(folder / "site/lessons").values():
        assert not re.search(b"<template data-solution>|data-answer=", page)
