"""A lesson's ```figure fence, which the build runs in a cell's Python."""

import json
import re

import pytest

from boundarylab.lessons.series import Series
from boundarylab.site.builder import Base
from boundarylab.site.edition import edition
from boundarylab.toolchain.python import figure_server
from boundarylab.toolchain.tools import BuildError
from support.authoring import lesson_of, write

RATIO = """from boundarylab import interact
import numpy as np
@interact(k=(0, 4))
def ratio(k=2):
    return {"ratio": 1 / k, "wide": np.array([k]).astype(int)[0] * 2**40}
"""
FILES = {
    "helpers.py": "import deeper\ndef half(k):\n    return deeper.ONE / k\n",
    "deeper.py": "ONE = 1\n",
    "unused.py": "",
    "secret.py": "",
    "private.txt": "secret.py\n",
    "data/k.txt": "3",
}
USES_FILES = """from boundarylab import interact
import helpers
interact(lambda k=int(open("k.txt").read()): {"half": helpers.half(k)}, k=(0, 4))
"""


def fence(code, options="id=mine"):
    return f"```figure {options}\n{code}```\n"


def staged(code, steps, options="id=mine"):
    return f"::: figure A ratio.\n{fence(code, options)}\n{steps}\n:::\n"


def remarks(folder, body):
    series = Series.read(write(folder, FILES | {"a.md": f"# A\n\n{body}"}))
    return [str(remark).replace(f"{folder}/", "") for remark in series.readings[0].report.remarks]


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (fence("x = (\n"), r"a.md:4: .*SyntaxError"),
        (fence("x = 1\nprint(y)\n"), r"a.md:5: .*NameError"),
        (fence("x = 1\n"), r"a.md:3: .*has none"),
        (fence(RATIO + RATIO), r"a.md:3: .*makes 2"),
        (fence(RATIO.replace("k=2", "k=0")), r"a.md:8: .*ZeroDivisionError"),
        (fence("open('k.txt')\n"), r"a.md:4: .*FileNotFoundError.*files="),
        (fence("import secret\n"), r"a.md:3: secret.py is kept private"),
        (fence(RATIO, ""), r"a.md:3: A figure needs an id"),
        (fence(RATIO, "id=kernel"), r"a.md:3: .*Try id=my-kernel"),
        (fence(RATIO, "id=a session=b"), r"a.md:3: A figure cannot take 'session=b'"),
        (fence(RATIO, "id=a hide=j"), r"a.md:3: There is no 'j' to hide"),
        (fence(RATIO).replace("figure", "figrue"), r"a.md:3: A figure begins with ```figure"),
        (staged(RATIO, "@step k=0\nNone."), r"a.md:12: .*stops, at a.md:9: ZeroDivisionError"),
        (staged(RATIO, "@step\n[None](set:k=0)."), r"a.md:13: .*stops, at a.md:9"),
        (staged(RATIO, "@step k=5\nFive."), r"a.md:12: k must be a whole number from 0 to 4"),
        (staged(RATIO, "@task until ratio = 1\nGo.\n\n@answer k=3\nSo."), r"a.md:15: This answer"),
        (
            staged(USES_FILES, "@step k=0\nNone.", "id=a files=data/k.txt"),
            r"a.md:10: .*stops, at helpers.py:3: ZeroDivisionError",
        ),
    ],
)
def test_a_mistake_is_named_by_file_and_line(tmp_path, body, said):
    (remark,) = remarks(tmp_path, body)
    assert re.match(said, remark, re.DOTALL), remark


def test_a_figure_in_an_answer_is_left_out_with_it(tmp_path):
    write(tmp_path, FILES)
    text = f"::: question How?\nSo:\n\n{fence(USES_FILES, 'id=a files=data/k.txt')}:::\n"
    assert [figure.name for figure in lesson_of(tmp_path, text).figures] == ["a"]
    without = lesson_of(tmp_path, text, solutions=False)
    assert (without.figures, without.files) == ([], [])


@pytest.mark.thorough
def test_endless_code_is_a_mistake_and_the_build_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(figure_server, "TIME_LIMIT", 1)
    assert "still running after 1 seconds" in remarks(tmp_path, fence("while True: pass\n"))[0]
    monkeypatch.undo()
    assert remarks(tmp_path, fence(f"{RATIO}# {tmp_path}\n")) == []


def test_a_figure_has_its_picture_its_page_and_only_the_files_that_it_uses(tmp_path):
    steps = "@task until ratio = 0.333\nGo.\n\n@answer k=3\nAs shown."
    body = staged(RATIO, steps) + fence(USES_FILES, "id=Other files=data/k.txt")
    write(tmp_path, FILES | {"a.md": f"# A\n\n{body}"})
    site = edition(Base.kept(), tmp_path).named
    page, listed = site["lessons/a.html"].decode(), json.loads(site["embed/figures.json"])
    assert re.search(r'<boundary-lab widget="mine"[^>]* id="mine"', page)
    assert f"<dd>{2 * 2**40:,}</dd>" in page
    assert "<dd>0.333</dd>" in site["embed/Other.html"].decode()
    assert (listed["mine"]["code"], listed["mine"]["settings"]) == (RATIO, ["k"])
    assert sorted(listed["Other"]["files"]) == ["data/k.txt", "deeper.py", "helpers.py"]
    assert sorted(name for name in FILES if f"lessons/{name}" in site) == sorted(
        listed["Other"]["files"]
    )

    write(tmp_path, {"deeper.py": "ONE = 6\n"})
    assert "<dd>2.00</dd>" in edition(Base.kept(), tmp_path).named["embed/Other.html"].decode()
    write(tmp_path, {"b.md": f"# B\n{fence(RATIO, 'id=other')}"})
    with pytest.raises(BuildError, match=r"b\.md:2: Another lesson has a figure with id=other"):
        edition(Base.kept(), tmp_path)
