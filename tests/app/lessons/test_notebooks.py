"""A teacher's .ipynb as a lesson."""

import json
import re

import pytest

from boundarylab.lessons.report import in_order
from boundarylab.lessons.series import Series
from support.authoring import code_cell as code
from support.authoring import markdown_cell as words
from support.authoring import notebook_of, write


def series_of(folder, *cells, files=None, **options):
    return Series.read(
        write(folder, {"week_1.ipynb": notebook_of(*cells)} | (files or {})), **options
    )


def said(series):
    remarks = [*series.about_files, *(r for each in series.readings for r in each.report.remarks)]
    return [str(each).removeprefix(f"{series.folder.path}/") for each in in_order(remarks)]


def lesson_of(folder, *cells, **options):
    series = series_of(folder, *cells, **options)
    assert said(series) == []
    return series.lessons[-1]


def tags(lesson):
    return re.findall(r"<boundary-cell ([^>]*)>", lesson.body)


@pytest.mark.parametrize(
    ("texts", "title", "sections"),
    [
        (["Words.", "## A"], "Week 1", ["A"]),
        (
            ["![logo](https://example.org/a.png)", "# The $k$ title\nLede.\n## A"],
            "The k title",
            ["A"],
        ),
        (["Title\n=====\n# One\n## Inner", "# Two"], "Title", ["One", "Two"]),
        (["## Set-up", "# One", "# Two"], "Week 1", ["One", "Two"]),
        (['<h1 align="center"><b>Title</b></h1>', "```\n# not one\n```"], "Title", []),
        (["---\nauthor: Me\n---\n# Title"], "Title", []),
        ([], "Week 1", []),
    ],
)
def test_the_title_is_found_wherever_it_is(tmp_path, texts, title, sections):
    lesson = lesson_of(tmp_path, *map(words, texts))
    assert (lesson.title, [re.sub("<.*", "", s).strip() for _, s in lesson.sections]) == (
        title,
        sections,
    )
    assert "<h1" not in lesson.body
    assert "author" not in lesson.lede + lesson.body


def test_prose_keeps_its_maths_pictures_and_links_and_ends_with_its_cell(tmp_path):
    maths = r"""$\newcommand{\w}{\mathbf{w}}$ It costs $5, and $ \w_1 * \w_2 $ is $$\mbox{a}$$
\begin{align}
a &= 1 \\
b &= 2
\end{align}
\begin{eqnarray*} a &=& 1 \end{eqnarray*}"""
    pasted = '![a](attachment:my%20image.png) <img src="attachment:my image.png">'
    lesson = lesson_of(
        tmp_path,
        words("# T\n## Part One\n[there](#Deep-down) [here](#Part-One) [up](#T) [b](a.ipynb)"),
        words(maths),
        words(pasted, attachments={"my image.png": {"image/png": "AAAA\n"}}),
        words(pasted, attachments={"my image.png": {"image/svg+xml": "BBBB"}}),
        words('<div class="alert"><b>Note:\n\n![tree](img/tree.png)'),
        words("```python\nopen"),
        words("#### Deep down\n- a"),
        words("- b"),
        words("secret", cell_type="raw"),
        files={"img/tree.png": "x", "a.ipynb": notebook_of()},
    )
    assert lesson.body.count('class="katex"') == 4
    assert r'data-macros="\newcommand{\w}{\mathbf{w}}"' in lesson.body
    assert re.findall(r'src="(.*?)"', lesson.body) == [
        *["data:image/png;base64,AAAA"] * 2,
        *["data:image/svg+xml;base64,BBBB"] * 2,
        "img/tree.png",
    ]
    links = re.findall(r'<a href="(.*?)"', lesson.body)
    assert links == ["#heading-deepdown", "#part-one", "#top", "a.html"]
    assert re.search(
        r'</div>\s*<pre[^>]*><code[^>]*>open\n</code></pre>\s*<h4 id="heading-', lesson.body
    )
    assert (lesson.body.count("<ul>"), "secret" in lesson.body) == (2, False)


def test_code_is_one_session_with_lasting_ids_and_no_old_output(tmp_path):
    exercise = (
        "x = 1\n# %% check\nexpect('x', x, 2)\n# %% solution\nx = int(open('key.txt').read())"
    )
    cells = [
        code("%matplotlib inline\n# %%time\n'''\n```\n$a$ <!--\n'''", id="a1"),
        code("", id="gone"),
        words("Your turn.", id="w"),
        code("", id="room"),
        code("1 / 0", id="a1", metadata={"tags": ["raises-exception"]}),
        code("hidden", id="h", metadata={"tags": ["remove-cell"]}),
        code(exercise, id="e"),
    ]
    lesson = lesson_of(tmp_path, *cells, files={"key.txt": "2"})
    assert tags(lesson) == [
        'session="notebook" id="nb-a1"',
        'session="notebook" id="nb-room"',
        'session="notebook" errors="allowed"',
        'session="notebook" id="nb-e" files="key.txt"',
    ]
    assert "```\n$a$ &lt;!--" in lesson.body
    assert "<template data-solution>" in lesson.body
    assert not re.search("mark is|hidden", lesson.body)
    without = lesson_of(tmp_path, *cells, solutions=False)
    assert ("key.txt" in without.body, without.files) == (False, [])


def test_the_files_that_code_reads_are_published_and_no_others(tmp_path):
    read = ["a b.csv", "data/x.csv", "data/joined.csv", "raw/f.txt", "tools.py", "table.txt"]
    others = ["comment.csv", "out.csv", "log.txt", "other/joined.csv", "marks.csv", "old/b.ipynb"]
    files = dict.fromkeys([*read, *others, ".keys/k.json"], "") | {"private.txt": "marks.csv"}
    files |= {"tools.py": "open('table.txt')", ".ipynb_checkpoints/week_1-checkpoint.ipynb": "{"}
    series = series_of(
        tmp_path,
        code("import os, tools\nread('a b.csv'), read('./data/x.csv')  # or 'comment.csv'"),
        code("read(os.path.join('data', 'joined.csv'))\nD = 'raw'\nread(f'{D}/f.txt')"),
        code("df.to_csv('out.csv')\nopen('log.txt', 'w')\nread('out.csv'), read('a b.csv')"),
        code("read('old/b.ipynb'), read('.keys/k.json')\nread('marks.csv')\nread('../up.csv')"),
        files=files,
    )
    assert sorted(series.files) == sorted(read)
    assert [tag.count("files=") for tag in tags(series.lessons[0])] == [1, 1, 0, 0]
    private, outside = said(series)
    assert re.match(r"week_1.ipynb, cell 4 .*, line 2: warning: marks.csv is kept private", private)
    assert "line 3: warning: ../up.csv is outside" in outside


def test_a_module_is_published_however_it_is_imported_and_its_neighbour_is_not(tmp_path):
    used = {"star.py": "", "late.py": "", "kit/b.py": "", "kit/c.py": "", "kit/deep/d.py": ""}
    used["kit/__init__.py"] = "from . import (\n    b,  # and, key\n    c as key,\n)"
    used["kit/c.py"] = "from .deep.d import x"
    others = dict.fromkeys(["b.py", "key.py", "kit/key.py"], "")
    imports = code("from star import *\nimport kit as key; import late")
    assert sorted(series_of(tmp_path, imports, files=used | others).files) == sorted(used)


def test_a_notebook_of_format_3_is_read_and_given_no_random_ids(tmp_path):
    cells = [
        {"cell_type": "heading", "level": 1, "metadata": {}, "source": ["Old"]},
        {
            "cell_type": "code",
            "input": ["x = 1"],
            "language": "python",
            "metadata": {},
            "outputs": [],
        },
    ]
    old = {"nbformat": 3, "nbformat_minor": 0, "metadata": {"name": ""}}
    old["worksheets"] = [{"cells": cells, "metadata": {}}]
    lesson = lesson_of(tmp_path, files={"week_1.ipynb": json.dumps(old)})
    assert (lesson.title, tags(lesson)) == ("Old", ['session="notebook"'])
    assert "x = 1" in lesson.body


def test_mistakes_are_named_by_cell(tmp_path):
    series = series_of(
        tmp_path,
        words("# T\n<!-- a\nnote -->\n$$\na\n$$"),
        words("", cell_type="raw"),
        words("A sentence that is longer than is quoted.\n\n$\\nosuch$\n![a](absent.png)"),
        words("![a](attachment:lost.png)"),
        code("x = 1\n# %% soluton\nx = 2"),
        code("### BEGIN SOLUTION\nx = 2\n### END SOLUTION"),
    )
    wanted = [
        r"cell 3 \(“A sentence that is longer than…”\), line 3: In the formula",
        r"cell 3 .*, line 4: There is no file absent.png",
        r"cell 4 .*, line 1: This cell has no attachment lost.png",
        r"cell 5 \(“x = 1”\), line 2: A cell has no section 'soluton'",
        r"cell 6 \(“### BEGIN SOLUTION”\): This cell is marked as a solution",
    ]
    for line, like in zip(said(series), wanted, strict=True):
        assert re.match(f"week_1.ipynb, {like}", line)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"week_1.ipynb": notebook_of(code("1"))[:-30]}, r"damaged at its line \d+\. Open it"),
        ({"week_1.ipynb": "{\n<<<<<<< HEAD\n"}, "line 2. It has the marks of an unfinished merge"),
        *[({"week_1.ipynb": text}, "damaged") for text in ("", "[]", "{}", '{"nbformat": 9}')],
        ({"week_1.ipynb": notebook_of({"cell_type": "code", "source": 3})}, "damaged"),
        ({"week_1.ipynb": b"\xff"}, "UTF-8"),
        ({"week_1.ipynb": notebook_of(kernelspec={"language": "R"})}, "cells run only Python"),
        ({"Week_1.md": "# T"}, "This and Week_1.md would be one page"),
    ],
)
def test_a_file_that_cannot_be_a_lesson_is_refused(tmp_path, files, cause):
    (line,) = said(series_of(tmp_path, files=files))
    assert re.match(f"week_1.ipynb(:1)?: (?!warning).*{cause}", line)


def test_drafts_and_private_notebooks_are_left_out(tmp_path):
    draft = words("---\ndraft: true\n---", cell_type="raw")
    files = {"key.ipynb": "{", "key.md": "# Key", "private.txt": "key.ipynb"}
    series = series_of(tmp_path, draft, files=files)
    assert (said(series), [each.name for each in series.lessons]) == ([], ["key"])
    assert "drafts: week_1.ipynb" in series.listing()
    assert "lessons/week_1.html  (a draft" in Series.read(tmp_path, drafts=True).listing()
