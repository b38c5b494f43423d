"""Each slip in a lesson's text works, or is reported once, with its line and its cause."""

import re

import pytest

from support.authoring import lesson_of, reading_of, remarks_on, write

CELL = "x = 1\n# %% check\nexpect('x', x, 2)\n# %% hint\nLook.\n# %% solution\nx = 2\n```\n"
TAG = '<boundary-lab widget="soft-margin"></boundary-lab>'
FIGURE = f"::: figure A caption.\n{TAG}\n\n@step C=2\nWords.\n:::\n"
CHOICE = "::: question Why?\n@choice\n- [ ] No\n- [x] Yes\n\nBecause.\n:::\n"
FILES = ("tree.png", "img/Figure #1.png", "my tree (2).avif", "50%20.pdf", "cafe\u0301.png")


@pytest.fixture
def folder(tmp_path):
    write(tmp_path, {"outside #1.png": "x"})
    private = {"private.txt": "Key.*\nexams/", "key.csv": "x", "exams/a.pdf": "x"}
    others = {"two.md": "# Two", "soon.md": "---\ndraft: true\n---\n# Soon"}
    return write(tmp_path / "mine", dict.fromkeys(FILES, "x") | private | others)


def with_attribute(text):
    return TAG.replace("><", f" {text}><")


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        (CHOICE.replace("question", "Question:").replace("@choice", "@Choice"), CHOICE),
        (CHOICE.replace("No\n", "No\n<!-- a note -->\n"), CHOICE),
        (FIGURE.replace("C=2", "C=2 <!-- a note -->").replace(".\n<", ". <!-- a -->\n<"), FIGURE),
        (FIGURE.replace("Words.", "Words.\n<!--\n:::\n\n@step\n```\n-->"), FIGURE),
        ("One <!-- a\n\nlong note -->two.", "One two."),
        ("One <!— a note —>two.", "One two."),
        ("$5 for $x_1$", r"\$5 for $x_1$"),
        ("<!-- a note --> *One*", "*One*"),
        ("| a |\n|---|\n<!-- | b | -->\n| c |", "| a |\n|---|\n| c |"),
        ("::: try Drag it.\nMore.\n:::", "::: try\nDrag it.\n\nMore.\n:::"),
        ("::: try this\nMore.\n:::", "::: try\nMore.\n:::"),
        ("::: question A?\n::: try\nB\n:::\nC\n:::", ":::: question A?\n::: try\nB\n:::\nC\n::::"),
        ("::: try\n```\n:::\n```\n:::", ":::: try\n```\n:::\n```\n::::"),
        (f"```python cell id=a\n{CELL}", f"```cell id=a\n{CELL}"),
        (f"```python-cell\n{CELL}", f"```cell\n{CELL}"),
        (f"```Cell python\n{CELL}", f"```cell\n{CELL}"),
        (f"```cell\n{CELL.replace('Look.', 'Look. <!-- a note -->')}", f"```cell\n{CELL}"),
        (r"\(x^2\) and \(C\)", "$x^2$ and $C$"),
        ("\\[\na\n- b\n\\]", "$$a\n- b\n$$"),
        (r"3$\sigma$ or $\times$2", r"3\(\sigma\) or \(\times\)2"),
        (TAG.replace("boundary-lab", "Boundary-Lab"), TAG),
    ],
)
def test_it_reads_as_what_was_meant(folder, typed, clean):
    bodies = [lesson_of(folder, text).body.replace("\n", "") for text in (typed, clean)]
    assert bodies[0] == bodies[1]


@pytest.mark.parametrize(
    ("typed", "html"),
    [
        (r"See \[1\] \(or not\).", "See [1] (or not)."),
        ("From 5$ to 10$, or $5-$10, or US$5 and CA$6.", "5$ to 10$, or $5-$10, or US$5 and CA$6"),
        ("`<!-- a -->`", "<code>&lt;!-- a --&gt;</code>"),
        ("```html\n<!-- a -->\n```", "&lt;!-- a --&gt;"),
        ("a\n<!-- b -->\nc", "<p>a</p>\n<p>c</p>"),
        ("- a\n  <!-- b -->\n  c", "<li>a\n"),
        (with_attribute('title="a=‘b’ c"'), 'status="poster"'),
        ("- a\n<!-- -->\n- b", "</ul>\n<ul>"),
        (f"````markdown\n```cell\n{CELL}````", "# %% solution"),
        ("Write to\n@someone, or see a[i][j].", "@someone, or see a[i][j]"),
        ("$$\na\n\n+ b\n$$", "katex-display"),
        ("<style>/*<![CDATA[*/ b {} /*]]>*/</style>", "/*<![CDATA[*/ b {} /*]]>*/"),
        ("<div><![unknown]></div>", "<![unknown]>"),
        ("<script>show('<boundary-cell>')</script>", "show('<boundary-cell>')"),
        (with_attribute('class="wide" data-a="1" hidden'), 'class="wide"'),
        ("<details>\n<summary>A</summary>\n\nB<br>\n\n</details>", "<p>B<br></p>"),
        (
            "<boundary-cell><pre>\na = 'b'\n\nc = 2 * 3 * 4\n</pre></boundary-cell>",
            "'b'\n\nc = 2 *",
        ),
        ("[a](https://example.org/a.pdf) [b](mailto:a@example.org)", "example.org/a.pdf"),
    ],
)
def test_what_only_looks_like_a_slip_is_left_alone(folder, typed, html):
    assert html in lesson_of(folder, typed).body


@pytest.mark.parametrize(
    ("typed", "address", "files"),
    [
        ("![a](Tree.PNG)", "tree.png", ["tree.png"]),
        ("![a](img/Figure #1.png)", "img/Figure%20%231.png", ["img/Figure #1.png"]),
        ('<img\nsrc="img\\figure #1.png">', "img/Figure%20%231.png", ["img/Figure #1.png"]),
        ('![a](my tree (2).avif "A")', "my%20tree%20%282%29.avif", ["my tree (2).avif"]),
        ("[a](50%20.pdf)", "50%2520.pdf", ["50%20.pdf"]),
        ("![a](caf\u00e9.png)", "cafe%CC%81.png", ["cafe\u0301.png"]),
        ("[a][b]\n\n[b]: ./tree.png?c#d", "tree.png?c#d", ["tree.png"]),
        ('<img srcset="TREE.png 2x">', "tree.png 2x", ["tree.png"]),
        ('<svg viewBox="0 0 1 1"><image href="Tree.png"/></svg>', "tree.png", ["tree.png"]),
        ('<p title="a > src=b"><img alt=">" src=Tree.png>', "tree.png", ["tree.png"]),
        ("[a](two.md#b)", "two.html#b", []),
        ("<a href=Two.md>a</a>", "two.html", []),
        ("[a](margins.md)", "margins.html", []),
    ],
)
def test_an_address_is_spelt_as_the_host_needs_it(folder, typed, address, files):
    lesson = lesson_of(folder, typed)
    assert f'="{address}"' in lesson.body
    assert lesson.files == files


@pytest.mark.parametrize(
    ("typed", "line", "cause"),
    [
        ("a `b\nc`\n![a](tre.png)", 7, "no file tre.png .* Did you mean tree.png"),
        ("<!-- a\n\nb -->\n\nc <!-- d\ne -->\n[a](handout.pdf)", 11, "no file handout.pdf"),
        ('<div>\n<video\n  src="a.mp4"></video>\n</div>', 7, "no file a.mp4"),
        ("| a |\n|---|\n| ![b](Figure #1.png) |", 7, "Did you mean img/Figure #1.png"),
        ('<p style="background: url(a.png)">', 5, "no file a.png"),
        ("[a](twoo.html)", 5, "Did you mean two.html"),
        ("[a](playground.html)", 5, r"Did you mean \.\./playground.html"),
        ("[a](www.example.org)", 5, "begins with https://"),
        ("[a](key.csv)", 5, "kept private"),
        ("[a](Exams/A.pdf)", 5, "kept private"),
        ("[a](private.txt)", 5, "kept private"),
        ("```cell files=key.csv\n1\n```", 5, "kept private"),
        ('<boundary-cell files="key.csv">1</boundary-cell>', 5, "kept private"),
        ("[a](soon.html)", 5, "is a draft"),
        ("![a](file:///a.png)", 5, "outside the lessons' folder"),
        ("![a](C:\\me\\a.png)", 5, "outside the lessons' folder"),
        ("![a]()", 5, "no address"),
        ("![a][tree]", 5, "printed as it is typed"),
        ("[a](marks:0)", 5, "Did you mean mark"),
        ("::: try\nA\n\n## B", 5, "::: try does not end"),
        (f"::: question A?\nB\n\n{CHOICE}", 5, "::: question does not end"),
        ("::: try\nA :::", 5, "line of its own"),
        ("[a](img/)", 5, "is a folder"),
        ("A $\\sigma and $x$", 5, r"Put \$ after it"),
        (with_attribute("""settings='{"self": 1}'"""), 5, "cannot be used"),
        ("A\n:::", 6, "ends nothing"),
        (CHOICE.replace("question", "qestion"), 5, "Use ::: figure, ::: question or"),
        ("::: note\nB\n:::", 5, "no block called 'note'"),
        (":: try\nB\n:::", 5, "three colons"),
        ("::: question\nB\n:::", 5, "question itself goes on this line"),
        ("A\n@step C=1", 6, "inside a ::: figure"),
        ("::: try\n@choice\n:::", 6, "inside a ::: question"),
        (FIGURE.replace("@step", "@step:"), 8, "as one word"),
        (CHOICE.replace("@choice", "@choices"), 6, "There is no @choices"),
        ("::: question A? @sentence\nB\n:::", 5, "line of its own"),
        ("```cell\nx = 1\n\nSome prose.\n\n```cell\ny = 1\n```", 5, "fence does not end"),
        ("```python\nx = 1\n\nSome prose.\n", 5, "fence does not end"),
        (f"```python\n{CELL}", 5, "solution would be printed"),
        ("```cel\nx = 1\n```", 5, "begins with ```cell"),
        ("```python_cell\nx = 1\n```", 5, "begins with ```cell"),
        ("```cell-python\nx = 1\n```", 5, "begins with ```cell"),
        ("```{code-cell}\nx = 1\n```", 5, "begins with ```cell"),
        (f"```cell\n{CELL.replace('hint', 'tip')}", 9, "no section 'tip'"),
        (f"```cell\n{CELL.replace('# %% solution', '  # % Solution:')}", 11, "as in # %% check"),
        (f"```cell\n{CELL.replace('# %% solution', '%% solution')}", 11, "as in # %% check"),
        ("```python\nx = 1\n  # % Solutions:\nx = 2\n```", 5, "solution would be printed"),
        ("$$\nx^2\n\nSome prose.\n\n$$\ny\n$$", 5, r"Put \$\$ after it"),
        ("A\nB $$x^2 C", 6, r"Put \$\$ after it"),
        ("A $\\sigma is", 5, r"Put \$ after it"),
        ("A \\(x^2 is", 5, r"Put \\\) after it"),
        ("\\begin{aligned}a", 5, r"Put \\end{aligned} after it"),
        ("$$\na\n$$\nB $c\nd$\n\n![a](b.png)", 11, "no file b.png"),
        ("$$\na\n$$\n$\\href{two.md}{a}$", 8, "whole address"),
        ("$\\includegraphics{tree.png}$", 5, "cannot be used"),
        ("A\nB $\\fraq12$", 6, "Undefined control sequence"),
        ("A\n\n<!-- b\n\nC", 7, "comment does not end"),
        ("A <!-- b\n\nC <!-- d -->", 5, "comment does not end"),
        (
            with_attribute("\n  setting='{}'"),
            6,
            "no attribute setting. It takes .*settings=",
        ),
        (with_attribute('hidden="C"'), 5, "no attribute hidden. It takes .*hide="),
        (with_attribute("C=10"), 5, "(?i)no attribute C. It takes .*settings="),
        (with_attribute('hide="C" hide="n"'), 5, "hide= twice"),
        (FIGURE.replace("soft-margin", "svm"), 6, "no widget called 'svm'"),
        (FIGURE.replace("boundary-lab", "boundarylab"), 6, "Did you mean boundary-lab"),
        (TAG.replace("boundary-lab", "boundry-lab"), 5, "Did you mean boundary-lab"),
        ("<boundary-cel>1</boundary-cel>", 5, "Did you mean boundary-cell"),
        (
            '<boundary-cell file="tree.png">1</boundary-cell>',
            5,
            "file. It takes .*files=",
        ),
        ("## Fit\n\n```cell id=fit\n1\n```", 7, "This cell and a heading above have id=fit"),
        (with_attribute('id="fit"') + "\n\n## Fit", 7, "heading and a figure above have id=fit"),
        ("```cell id=a\n1\n```\n<boundary-cell id=a>2</boundary-cell>", 8, "Two cells have id=a"),
        ('<div>\n<boundary-lab widget="line></boundary-lab>\n</div>', 6, "straight quotes"),
        ("<boundary-cell>\n1", 5, "no </boundary-cell>"),
        (
            "<boundary-cell>1\n<template data-chek>2</template></boundary-cell>",
            6,
            "data-check,",
        ),
    ],
)
def test_a_mistake_is_reported_once_at_its_line(folder, typed, line, cause):
    (remark,) = remarks_on(folder, typed)
    assert (remark.line, remark.is_mistake) == (line, True)
    assert re.search(cause, remark.text)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("::: try\nThe last words.", "does not end"),
        ("```cell\nx = 1\n\ny = 2\n", "does not end"),
        (with_attribute('width="600"'), "no attribute width"),
        ("[a](/syllabus.html)", "cannot check it"),
        (f"    {TAG}", "printed as code"),
        ("Type <name> here.", "no </name>"),
        ("So $x is large.", "no partner"),
        ("::: question A?\n- [ ] B\n- [x] C\n:::", "put a line @choice"),
    ],
)
def test_a_page_that_may_be_right_is_only_warned_of(folder, typed, cause):
    (remark,) = remarks_on(folder, typed)
    assert (remark.line, remark.is_mistake) == (5, False)
    assert cause in remark.text


def test_no_file_outside_the_folder_is_taken_and_no_private_one_by_a_link_to_it(folder):
    (folder / "alias.csv").symlink_to("key.csv")
    reading = reading_of(folder, "![a](../outside #1.png) [b](alias.csv)")
    assert reading.lesson.files == []
    assert [remark.text.split(",")[0] for remark in reading.report.remarks] == [
        "alias.csv is kept private by private.txt"
    ]


def test_a_title_and_the_contents_have_formulas_and_no_notes(folder):
    head = "# The $\\sigma^2$ <!-- a note --> rule\n\nOf $\\frac{1}{w_1}$.<!-- a note -->\n\n"
    lesson = lesson_of(folder, "## $x$\n\n## A [b](two.md) $y$. <!-- a note -->", head=head)
    assert (lesson.title, lesson.summary) == ("The σ² rule", "Of 1/w₁.")
    assert 'class="katex"' in lesson.heading
    assert "note" not in repr(lesson)
    for anchor, words in lesson.sections:
        assert f'<h2 id="{anchor}">' in lesson.body
        assert 'class="katex"' in words
        assert "<a " not in words
    assert lesson.body.count(".</span>") == lesson.sections[1][1].count(".</span>") == 1
