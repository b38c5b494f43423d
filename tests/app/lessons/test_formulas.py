"""A formula reaches KaTeX as it was typed, wherever it stands, and nothing else does."""

import re
from html import unescape

import pytest

from boundarylab.toolchain.tools import digest
from support.authoring import lesson_of, reading_of, remarks_on

AWKWARD = ["L = a", "- b", "+ c", "=", "1. d", "> e * f *", "~~~ g", "", "    | h |", "<p"]
TAG = '<boundary-lab widget="soft-margin"></boundary-lab>'


def formulas_in(html):
    found = re.findall(r"<annotation[^>]*>(.*?)</annotation>", html, re.DOTALL)
    return [" ".join(unescape(tex).split()) for tex in found]


def test_a_table_keeps_its_cells_and_their_bars(tmp_path):
    cells = [r"\|w\|^2", "P(y|x)", "P(y | x)", "|x|", "2|w|", " a | b_1 "]
    rows = "".join(f"| ${tex}$ | ${tex}$ |\n" for tex in cells)
    body = lesson_of(tmp_path, f"| $p(a|b)$ | \\(c|d\\) |\n|---|---|\n{rows}").body
    found = [formulas_in(cell) for cell in re.findall(r"<t[hd]>(.*?)</t[hd]>", body, re.DOTALL)]
    assert found == [["p(a|b)"], ["c|d"], *([tex.strip()] for tex in cells for _ in "ab")]


@pytest.mark.parametrize(
    ("before", "prefix", "after", "closing"),
    [
        ("The loss is:\n", "", "", "</p>"),
        ("- One\n- The loss is:\n", "  ", "- Three", "</li>"),
        ("> The loss is:\n", "> ", "", "</blockquote>"),
        ("1. > > The loss is:\n", "   > > ", "", "</blockquote>"),
        ("::: question Why?\n@sentence\nThe loss is:\n", "", ":::", "</details>"),
        (f"::: figure\n{TAG}\n\n@step\nThe loss is:\n", "", ":::", "</div>"),
    ],
    ids=["prose", "list", "quote", "quotes in a list", "question", "step"],
)
def test_a_displayed_formula_keeps_lines_that_look_like_markdown(
    tmp_path, before, prefix, after, closing
):
    lines = ["$$", *AWKWARD, "$$", "\\[", *AWKWARD, "\\]", "So $z$."]
    body = lesson_of(tmp_path, before + "".join(f"{prefix}{x}\n" for x in lines) + after).body
    within = body.partition("The loss is:")[2].partition(closing)[0]
    assert formulas_in(within) == [" ".join(" ".join(AWKWARD).split())] * 2 + ["z"]


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("`$a_1$` and `$$`", "<code>$a_1$</code> and <code>$$</code>"),
        ("It is $5, or `b$c`.", "$5, or <code>b$c</code>"),
        ("- A\n\n  ```r\n  d$a + d$b\n  $$\n  ```", "d$a + d$b\n$$"),
        ("    \\begin{align}$a$", "\\begin{align}$a$"),
        ("```cell\nlabel = '$a_1$'\n```", "label = '$a_1$'"),
        (
            '<b title="$a_1$">A</b> <https://example.org/$a$>',
            'title="$a_1$">A</b> <a href="https://example.org/$a$"',
        ),
        ("[A](https://example.org/$a$)", "org/$a$"),
        ("- It is $5\n- In US$ too", "<li>It is $5</li>"),
        ("| Cost (\\$) | In $ | $5 | $6 | 7$ |\n|-|-|-|-|-|", "<th>In $</th>\n<th>$5</th>"),
        ("| Cost ($) | Tax ($) |\n|-|-|", "<th>Cost ($)</th>"),
        ("| $5 each |$6|\n|-|-|", "<th>$5 each</th>"),
    ],
)
def test_code_addresses_and_prices_are_not_formulas(tmp_path, typed, kept):
    reading = reading_of(tmp_path, f"{typed}\n\n| $5 | $x$ |\n|-|-|")
    assert not any(remark.is_mistake for remark in reading.report.remarks)
    assert kept in reading.lesson.body
    assert formulas_in(reading.lesson.body) == ["x"]


def test_a_bar_outside_a_table_ends_nothing(tmp_path):
    assert formulas_in(lesson_of(tmp_path, "$2 | n$ and $ y | x $").body) == ["2 | n", "y | x"]


def test_macros_last_through_one_lesson_and_leave_no_gap(tmp_path):
    head = r"""$$
\newcommand{\R}{\mathbb{Q}}
\newcommand*\norm[1]{\|#1\|}
$$
# On $\R$

\DeclareMathOperator*{\sign}{sgn}

Lede.

"""
    text = r"$\def\w{u}\w$ $\norm{\w}$ $\sign a$ $\newcommand{\w}{v}\w$"
    lesson = lesson_of(tmp_path, text, head=head)
    assert (lesson.title, lesson.lede) == ("On Q", "Lede.")
    assert "".join(re.findall("<mi[^>]*>(.*?)<", lesson.body)) == "u∥u∥sgnav"
    assert "Undefined control sequence" in remarks_on(tmp_path, r"$\w$")[0].text


def test_a_colour_and_a_tag_end_with_their_formula(tmp_path):
    body = lesson_of(tmp_path, "$$\\color{red} a \\tag{7}$$\n\nThen $$\\left(b\\right)$$").body
    before, _, after = body.partition("Then")
    for sign in ("color:red", ">7<"):
        assert sign in before
        assert sign not in after


def test_a_bare_environment_is_displayed_and_a_link_is_a_link(tmp_path):
    tex = "\\begin{align}\na &= \\href{https://example.org/}{b} \\\\\n- c &= d\n\\end{align}"
    body = lesson_of(tmp_path, f"So:\n{tex}").body
    assert formulas_in(body) == [" ".join(tex.split())]
    assert 'class="katex-display"' in body
    assert '<a href="https://example.org/"' in body


def test_a_label_shows_nothing(tmp_path):
    def shown(label):
        text = f"$$a = b {label}$$\n\n\\begin{{align}}{label}\nc &= d {label}\n\\end{{align}}"
        return re.sub(r"(?s)<annotation.*?</annotation>", "", lesson_of(tmp_path, text).body)

    assert shown("\\label{eq:hinge_loss-1}") == shown("")


def test_a_question_with_a_formula_is_known_by_its_typed_words(tmp_path):
    body = lesson_of(tmp_path, "$a$\n\n::: question Is $|w|$ 1?\n@sentence\n:::").body
    assert f'id="question-{digest("question Is $|w|$ 1?")}"' in body
