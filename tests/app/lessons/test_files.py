"""What a teacher's Markdown gives, and what they are told when it is wrong."""

import re

import pytest

from boundarylab.cli import main
from boundarylab.lessons.reading import read_lesson
from boundarylab.toolchain.tools import BuildError

FIGURE = '<boundary-lab widget="soft-margin" hide="dataset"></boundary-lab>'
LESSON = f"# Café\n\nThe lede.\n\n## First\n\n{FIGURE}\n\n```cell\nx = 1\n# %% hint\nLook.\n```\n"


def read(folder, content):
    path = folder / "week-1.md"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_lesson(path)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + LESSON,
        LESSON.replace("\n", "\r\n"),
        f"---\nauthor: A teacher\n---\n\n{LESSON}",
        f"<!-- a draft -->\n\n{LESSON}",
        LESSON.replace(' hide="', '\n  hide="'),
        LESSON.replace("></boundary-lab>", ">\n</boundary-lab>"),
        LESSON.replace("></boundary-lab>", " />"),
    ],
    ids=["BOM", "CRLF", "front matter", "comment", "wrapped", "closed below", "self-closed"],
)
def test_a_lesson_as_people_save_it_reads_as_the_clean_one(tmp_path, saved):
    assert read(tmp_path, saved) == read(tmp_path, LESSON)


def test_a_figure_in_a_code_sample_stays_text(tmp_path):
    body = read(tmp_path, f"# T\n\nLede.\n\n```html\n{FIGURE}\n```\n\n`{FIGURE}`").body
    assert body.count("&lt;boundary-lab") == 2
    assert "<boundary-lab" not in body


def test_a_price_is_not_a_formula(tmp_path):
    assert "costs $5 or $10" in read(tmp_path, "# T\n\nIt costs $5 or $10.").lede


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LESSON.replace("soft-margin", "softmargin"), "'softmargin'. The widgets are: sigmoid, "),
        (LESSON.replace('hide="dataset"', "settings='{\"c\": 1}'"), "'c'. The settings are: "),
        (LESSON.replace('hide="dataset"', 'settings="{C: 1}"'), "must be a JSON object"),
        (LESSON.replace('hide="dataset"', 'settings="{"C": 1}"'), "straight quotes"),
        (LESSON.replace('hide="dataset"', "settings=‘{“C”: 1}’"), "straight quotes"),
        (LESSON.replace('"dataset"', '"data"'), "no 'data' to hide"),
        (LESSON.replace("</boundary-lab>", ""), "must end with </boundary-lab>"),
        (LESSON + "\n$\\fraq{1}{2}$", r"(?s)In the formula \\fraq.*Undefined control sequence"),
        (LESSON.replace("%% hint", "%% tip"), "Use check, hint or solution"),
        ("Margins\n\nThe lede.", "must begin with its title"),
        (LESSON.encode("cp1252"), "not saved as UTF-8"),
        (LESSON.encode("utf-16"), "not saved as UTF-8"),
    ],
    ids=lambda value: "" if len(value) > 60 else None,
)
def test_a_mistake_names_the_file_and_the_cause(tmp_path, content, message):
    with pytest.raises(BuildError, match=message) as caught:
        read(tmp_path, content)
    assert re.search(r"week-1\.md:\d+: ", str(caught.value))
    assert str(caught.value).startswith("The lessons have 1 mistake.")


def test_the_command_reports_a_mistake_and_writes_nothing(tmp_path, capsys):
    command = ["build", "--lessons", str(tmp_path), "--out", str(tmp_path / "site")]
    assert main(command) == 1
    assert "There are no lessons" in capsys.readouterr().err
    (tmp_path / "week-1.md").write_text(LESSON.replace("soft-margin", "svm"), encoding="utf-8")
    assert main(command) == 1
    assert "week-1.md:7: There is no widget called 'svm'" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()
