"""The marks by which an author says how a lesson is presented."""

import pytest

from boundarylab.lessons import elements
from boundarylab.lessons.reading import read_lesson
from boundarylab.toolchain.tools import BuildError
from support.authoring import code_cell, markdown_cell, notebook_of
from support.lessons import steps_in

TAG = '<boundary-lab widget="soft-margin"></boundary-lab>'


def built(folder, text):
    path = folder / "week-1.md"
    path.write_text(f"# Title\n\nLede.\n\n{text}", encoding="utf-8")
    return str(read_lesson(path).body)


@pytest.mark.parametrize(
    ("block", "tag"),
    [
        ("Words.", "p"),
        ("<!-- a note -->\n\n- One", "ul"),
        ("## Section", "h2"),
        (TAG, "boundary-lab"),
        (f"::: figure A band.\n{TAG}\n\n@step\nLook.\n:::", "div"),
        ("::: question Why?\n@sentence\nBecause.\n:::", "div"),
        ("```cell\n1 + 1\n```", "boundary-cell"),
    ],
)
def test_a_mark_goes_on_the_next_block_and_changes_nothing_else(tmp_path, block, tag):
    marked = built(tmp_path, f"Before.\n@slide\n@skip\n{block}\n\nAfter.\n\n@slide")
    (element,) = [each for each in elements.parse(marked) if "data-skip" in each.attributes]
    assert element.name == tag
    plain = built(tmp_path, f"Before.\n\n{block}\n\nAfter.")
    assert marked.replace(" data-slide data-skip", "").split() == plain.split()


def test_the_same_words_in_prose_or_code_are_text(tmp_path):
    body = built(tmp_path, "@skip wrote this.\n\n\\@slide\n\n```text\n@slide\n<!--@skip-->\n```")
    assert "data-s" not in body
    assert (body.count("@skip"), body.count("@slide")) == (2, 2)


def test_a_skipped_step_still_sets_the_figure_for_later_ones(tmp_path):
    text = f"::: figure A band.\n{TAG}\n\n@step skip C=10\nOne.\n\n@step\nTwo.\n:::"
    steps = steps_in(built(tmp_path, text))
    assert ["data-skip" in step.html for step in steps] == [True, False]
    assert [step.settings["C"] for step in steps] == [10, 10]


def test_a_mark_inside_a_block_is_a_mistake(tmp_path):
    with pytest.raises(BuildError, match="@step skip"):
        built(tmp_path, f"::: figure A band.\n{TAG}\n\n@step\nOne.\n\n@skip\n@step\nTwo.\n:::")


def test_a_notebooks_slide_types_are_marks(tmp_path):
    def typed(cell, kind):
        return cell | {"metadata": {"slideshow": {"slide_type": kind}}}

    cells = [
        markdown_cell("# Title\nLede."),
        typed(markdown_cell("Aside.\n\n- More"), "notes"),
        typed(code_cell("import os"), "skip"),
        typed(markdown_cell("Shown."), "subslide"),
        typed(code_cell("1 + 1"), "fragment"),
    ]
    (tmp_path / "a.ipynb").write_text(notebook_of(*cells))
    parts = elements.parse(read_lesson(tmp_path / "a.ipynb").body)
    assert [each.name for each in parts if "data-skip" in each.attributes] == [
        "p",
        "ul",
        "boundary-cell",
    ]
    assert [each.text for each in parts if "data-slide" in each.attributes] == ["Shown."]
