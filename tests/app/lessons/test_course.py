"""A site's lessons, ours and a teacher's: their order, their cards, and links between them."""

import json
import posixpath
import re
from html import unescape

import pytest

from boundarylab.lessons import posters
from boundarylab.lessons.contents import COURSE, USUAL
from boundarylab.site.builder import Base
from boundarylab.site.edition import edition, require_lessons
from boundarylab.toolchain.tools import BuildError
from support.authoring import lesson_of, write


def site_with(folder, files):
    require_lessons(write(folder, files))
    built = edition(Base.kept(), folder)
    pages = {n: c.decode() for n, c in built.named.items() if re.match(r"(?!embed).*\.html", n)}
    for name, page in pages.items():
        for path, anchor in re.findall(r'<a [^>]*href="([\w./-]+\.html)(?:#([\w-]+))?"', page):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(name), path))
            assert target in built.named, f"{name} links to {path}"
            if anchor and target != "teach.html" and name != "lessons/old.html":
                assert f' id="{anchor}"' in pages[target], f"{name} links to {path}#{anchor}"
    return built, pages


def cards_in(page):
    found = re.findall(r'class="card[^>]*?(\w+)\.html.*?class="kicker">([\w :]+?) ?<', page, re.S)
    return [" ".join(card) for card in found]


def moves_in(page):
    return json.loads(unescape(re.search('name="boundarylab-moved" content="(.*?)"', page)[1]))


def test_a_teachers_lessons_come_first_and_their_old_links_still_build(tmp_path):
    old = "# Old\n\n[a](margins.html#kernels) [b](boundaries.md#glossary) [c](margins.html#slack)"
    built, pages = site_with(tmp_path, {"old.md": old, "z.md": "# Z"})
    assert [lesson.name for lesson in built.lessons] == ["old", "z", *COURSE]
    assert built.warnings == []
    assert cards_in(pages["index.html"])[1:3] == ["z Lesson 2", "boundaries Lesson 3"]
    assert cards_in(pages["lessons/z.html"]) == ["boundaries Next: Lesson 3"]
    assert cards_in(pages["lessons/decisions.html"]) == ["playground Next: Playground"]


def test_a_page_is_swapped_in_only_within_its_edition_and_never_with_its_authors_script(tmp_path):
    def editions(files):
        pages = site_with(tmp_path, files)[1].items()
        return {name: re.findall('edition" content="(\\w+)"', page) for name, page in pages}

    before = editions({"a.md": "# A", "b.md": "# B\n\n<SCRIPT>let mine = 1</SCRIPT>"})
    assert before.pop("lessons/b.html") == []
    assert len({edition for (edition,) in before.values()}) == 1
    assert editions({"a.md": "# A\n\n## More"})["index.html"] != before["index.html"]


def test_a_lesson_or_a_page_with_the_name_of_ours_takes_its_place(tmp_path):
    old = "# Old\n\n[a](margins.html#quiz) [b](kernels.md#mine) [c](solver.html) [d](tuning.md)"
    files = {"kernels.md": "# My kernels\n\n## Mine", "Tuning.md": "# My tuning"}
    built, pages = site_with(tmp_path, files | {"old.md": old, "solver.html": "My page"})
    assert [lesson.title for lesson in built.lessons][6:8] == ["My tuning", "My kernels"]
    assert (pages["lessons/solver.html"], "lessons/tuning.html" in pages) == ("My page", False)
    assert '<a href="Tuning.html">' in pages["lessons/bending.html"]
    (warning,) = built.warnings
    assert "#quiz is now in our lesson kernels" in warning
    assert "kernels.html  (in place of the site's own)" in built.listing
    # No answer to a question of ours may land on one of theirs.
    assert moves_in(pages["work.html"])["margins"] == {"glossary": "glossary"}


def test_a_list_reorders_lessons_and_leaves_ours_out_with_no_dead_link(tmp_path):
    listed = "# Spring\r\nKernels\r\nb.md\r\n\r\nmargins.html\r\nsoon\r\n---\r\nc\r\n"
    files = {f"{name}.md": f"# {name}" for name in "abc"} | {"contents.txt": listed}
    built, pages = site_with(tmp_path, files | {"soon.md": "---\ndraft: true\n---\n# Soon"})
    assert [lesson.name for lesson in built.lessons] == ["kernels", "b", "margins", "a", "c"]
    assert sum(name.startswith("lessons/") for name in pages) == 5
    assert cards_in(pages["index.html"])[-1] == "c Appendix"
    assert "contents.txt" not in built.listing
    assert set(moves_in(pages["work.html"])["margins"].values()) == {"kernels"}


def test_a_list_needs_no_lesson_of_ones_own(tmp_path):
    built, _ = site_with(tmp_path, {"contents.txt": "\n".join(reversed(USUAL.numbered))})
    assert built.lessons[0].name == "decisions"


def test_a_slip_in_the_list_stops_the_build(tmp_path):
    files = {"contents.txt": "kernals\na\nA.md\n", "a.md": "# A\n\n[b](margins.html)"}
    with pytest.raises(BuildError) as caught:
        site_with(tmp_path, files)
    for said in (r"txt:1: .*mean kernels", "txt:3: A.md is listed twice", "md:3: .*out margins"):
        assert re.search(said, str(caught.value))


def test_a_cards_picture_is_the_first_figure_at_its_last_step_or_the_one_that_is_marked(tmp_path):
    write(tmp_path, {"a.png": "a"})
    figure = '::: figure\n<boundary-lab widget="soft-margin"></boundary-lab>\n\n@step\nA.\n'
    figure += "@step C=0.03\nB.\n:::\n\n"
    assert lesson_of(tmp_path, figure + "![a](a.png)").cover.plot == posters.thumbnail(
        "soft-margin", C=0.03
    )
    assert lesson_of(tmp_path, f"![a](a.png)\n\n{figure}").cover == ("", "a.png")
    assert lesson_of(tmp_path, figure + '<img src="a.png" data-cover>').cover == ("", "a.png")
    assert lesson_of(tmp_path, "Words.").cover == ("", "")
