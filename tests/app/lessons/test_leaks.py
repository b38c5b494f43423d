"""Nothing private is published, however the list is written, and no answer that was left out."""

import pytest

from boundarylab.cli import main
from boundarylab.lessons.series import Series
from boundarylab.toolchain.tools import files_in
from support.authoring import write

KEYS = {"exam-key.md": "# HUSHHUSH", "old/Exam-key.md": "HUSHHUSH", "clé #2.md": "# HUSHHUSH"}
LIST = "*-key.md\nclé #2.md\n"


def mistakes(folder, files, **options):
    series = Series.read(write(folder / "mine", {"one.md": "# One"} | files), **options)
    remarks = [remark for remark in series.remarks({}, {}) if remark.is_mistake]
    return series, [(remark.path.name, remark.line) for remark in remarks]


@pytest.mark.parametrize(
    "saved",
    [
        "*-key.md  # answers. See one.md\nclé #2.md #too",
        "# Mine\r\n\r\n  *-KEY.md \t\r\nCLE\u0301 #2.MD\u00a0\r\n",
        '"exam-key.md"  # a\r“clé #2.md”',
        ".\\old\\\n/exam-key.md\n./clé*",
        "**/exam-key.md\ncl? #2.*",
        LIST.encode("utf-8-sig"),
        LIST.encode("utf-16"),
    ],
)
def test_a_list_as_people_save_it_keeps_its_files_private(tmp_path, saved):
    series, found = mistakes(tmp_path, KEYS | {"Private.TXT": saved})
    assert (found, [lesson.name for lesson in series.lessons]) == ([], ["one"])


@pytest.mark.parametrize(
    "line",
    [
        "*-keys.md",
        "exam-key",
        "exam-key.html",
        "exam-key.md // answers",
        "exam-key.md, old/",
        "- exam-key.md",
        "!one.md",
        "mine/exam-key.md",
        "../mine/exam-key.md",
        '"C:\\mine\\exam-key.md"',
        "old #2.md",
        "/",
        "one",
        "{\\rtf1 exam-key.md}",
    ],
)
def test_a_line_that_is_doubtful_or_matches_nothing_is_a_mistake(tmp_path, line):
    files = KEYS | {"one/a.png": "", "private.txt": f"# Mine\n{line}\n"}
    assert mistakes(tmp_path, files)[1] == [("private.txt", 2)]


@pytest.mark.parametrize(
    "name",
    [
        *("private.txt.txt", "private", "privat.txt", "private.rtf", "private (1).txt"),
        *("private.md", ".private", "old/private.txt", "../private.txt"),
    ],
)
def test_a_list_with_another_name_or_place_is_a_mistake(tmp_path, name):
    assert mistakes(tmp_path, KEYS | {name: f"# Mine\n{LIST}"})[1] == [(name.split("/")[-1], 0)]


def test_what_is_no_list_and_a_listed_folder_with_no_files_are_no_mistake(tmp_path):
    (tmp_path / "mine" / "later").mkdir(parents=True)
    files = {
        "private.txt": "later/\nprivate notes.txt",
        "private notes.txt": "",
        "private.txt~": "",
    }
    assert mistakes(tmp_path, files | {"private-data.md": "# A", "primate.png": ""})[1] == []


@pytest.mark.parametrize(("value", "count"), [("ture", 1), ("1", 1), ("'Yes'", 1), ("false", 2)])
def test_a_doubtful_draft_is_a_draft(tmp_path, value, count):
    series, _ = mistakes(tmp_path, {"two.md": f"---\r\n Draft: {value}\r\n---\r\n# Two"})
    assert len(series.lessons) == count


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("```cell files=two.md\n1\n```", ("two.md", 0)),
        ("[a](demo.html)", ("demo.html", 0)),
        ("[a](old/two.md)", ("two.md", 0)),
        ("    ```cell\n    # %% solution\n    1\n    ```", ("one.md", 3)),
        ("::: question A?\nB\n    @number 42\n:::", ("one.md", 5)),
    ],
)
def test_an_answer_that_cannot_be_left_out_is_a_mistake(tmp_path, text, place):
    files = {"demo.html": "<template data-solution>1</template>", "old/two.md": "@answer\n42"}
    files |= {"one.md": f"# One\n\n{text}", "two.md": "# Two"}
    assert mistakes(tmp_path, files, solutions=False)[1] == [place]


def test_the_built_site_has_no_marked_text(tmp_path, capsys):
    lesson = """---
author: HUSHHUSH
---
# One <!-- HUSHHUSH -->

::: question Why?
It is HUSHHUSH: [a](HUSHHUSH.pdf)
:::

::: question How many?
@number 987654321
$\\text{HUSHHUSH}$
:::

Try <boundary-cell>1<template data-solution>HUSHHUSH</template></boundary-cell>

<div><boundary-cell>1

<TEMPLATE title="a > b" DATA-SOLUTION>

HUSHHUSH

</template></boundary-cell></div>

```cell
1
# %% solution
"HUSHHUSH"
```

::: figure
<boundary-lab widget="soft-margin"></boundary-lab>

@task
Look.

@answer C=9.87654321
HUSHHUSH
:::
"""
    others = {"HUSHHUSH.pdf": "HUSHHUSH", "soon.md": "---\ndraft: true\n---\n# HUSHHUSH"}
    folder = write(tmp_path / "mine", KEYS | others | {"one.md": lesson, "private.txt": "*-kye.md"})
    command = ["build", "--no-solutions", "--lessons", str(folder), "--out"]
    assert main([*command, str(tmp_path / "site")]) == 1
    assert "private.txt:1: No file matches *-kye.md" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()

    write(folder, {"private.txt": "*-key.md  # HUSHHUSH\r\nclé #2.md"})
    assert main([*command, str(tmp_path)]) == 1
    assert "would be published with the site" in capsys.readouterr().err
    assert main([*command, str(tmp_path / "site")]) == 0
    site = files_in(tmp_path / "site")
    assert '"lessons/one"' in (tmp_path / "site-key.json").read_text()
    assert b"How many?" in site["lessons/one.html"]
    marked = (b"HUSHHUSH", b"87654321", b"exam-key")
    assert [
        name for name, file in site.items() if any(m in name.encode() + file for m in marked)
    ] == []
