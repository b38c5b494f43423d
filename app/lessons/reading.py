"""A lesson's file, checked and split into the parts of its page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from markdown_it.token import Token
from markupsafe import Markup

from boundarylab.lessons import (
    dialect,
    elements,
    fences,
    figure_code,
    figures,
    notebooks,
    questions,
    slides,
    tables,
    tags,
)
from boundarylab.lessons.addresses import Addresses, Link, paths_in
from boundarylab.lessons.cells import Cell
from boundarylab.lessons.cover import Cover, cover_of
from boundarylab.lessons.figure_code import FigureCode
from boundarylab.lessons.folder import Folder
from boundarylab.lessons.notebook_file import SUFFIX, DamagedError
from boundarylab.lessons.report import Remark, Report, line_of, stop_at_mistakes
from boundarylab.lessons.typesetting import as_text

_LEFT_OUT_OF_CONTENTS = ("html_block", "link_open", "link_close")


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str  # as plain text
    heading: Markup  # the title with its formulas
    lede: Markup
    summary: str  # the lede as plain text
    sections: list[tuple[str, Markup]]  # each one's anchor and title
    body: Markup
    files: list[str]  # that its page refers to, as paths within its folder
    key: questions.Key = field(default_factory=dict)  # which the page may lack
    cover: Cover = field(default_factory=Cover)
    figures: list[FigureCode] = field(default_factory=list)  # those that its own code makes
    taken: list[tables.Taken] = field(default_factory=list)


@dataclass(frozen=True)
class ParsedLesson:
    """A lesson, as far as its mistakes allow, and what is still to be checked."""

    lesson: Lesson
    report: Report
    links: list[Link] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)


def read_lesson(path: Path, *, solutions: bool = True) -> Lesson:
    """One lesson by itself. Raises BuildError with all the mistakes that need no other to find."""
    reading = read(path, Folder.read(path.parent), solutions=solutions)
    stop_at_mistakes(reading.report.remarks)
    return reading.lesson


def read(path: Path, folder: Folder, *, solutions: bool) -> ParsedLesson:
    report = Report(path)
    try:
        if path.suffix == SUFFIX:
            tokens = notebooks.parse(folder, report, solutions=solutions)
        else:
            tokens = dialect.parse(path.read_text(encoding="utf-8-sig"), report)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start)
        report.mistake(line, "This file is not saved as UTF-8. Choose that under Save As.")
    except OSError as error:
        report.remarks.append(Remark(path, 0, f"It cannot be read: {error.strerror}.", True))
    except DamagedError as error:
        report.remarks.append(Remark(path, 0, str(error), True))
    else:
        return _read(tokens, folder, report, solutions)
    return ParsedLesson(Lesson(path.stem, "", Markup(), Markup(), "", [], Markup(), []), report)


def _read(tokens: list[Token], folder: Folder, report: Report, solutions: bool) -> ParsedLesson:
    if not tokens or tokens[0].tag != "h1" or not tokens[1].content:
        line = line_of(tokens[0]) if tokens else 0
        report.mistake(line, "A lesson must begin with its title, as in “# Margins”.")
        tokens = dialect.parse("# Untitled", report) + tokens
    taken = tables.with_tables(tokens, folder, report)
    addresses = Addresses(folder, report)
    addresses.follow(tokens)
    cells = fences.with_cells(tokens, folder, report, solutions=solutions)
    coded = figure_code.with_figures(tokens, folder, report)
    tags.check(tokens, report)
    tokens, key = questions.asked(tokens, report, solutions=solutions)
    tokens = figures.staged(dialect.replaced(tokens, "try", _try_this), report, solutions=solutions)

    has_lede = len(tokens) > 4 and tokens[3].type == "paragraph_open"
    has_lede = has_lede and "<boundary-" not in tokens[4].content.lower()
    title, summary = as_text(tokens[1]), as_text(tokens[4]) if has_lede else ""
    sections = _sections(tokens)
    heading, lede = dialect.html(tokens[1:2]), dialect.html(tokens[4:5] if has_lede else [])
    body = dialect.html(tokens[6 if has_lede else 3 :])
    if not solutions:
        body = tags.without_solutions(body)
    # What only an answer refers to is left out with the answer.
    kept = {each.attributes.get("id") for each in elements.parse(body) if each.name == tags.FIGURE}
    coded = [figure for figure in coded if figure.name in kept]
    named = addresses.files | {name for cell in cells for name in cell.files if folder.find(name)}
    files = sorted(named & paths_in(heading + lede + body) | {n for f in coded for n in f.files})
    cover = cover_of(body)
    body = slides.with_attributes(tags.with_posters(body))
    lesson = Lesson(
        report.path.stem, title, heading, lede, summary, sections, body, files, key, cover, coded,
        taken,
    )  # fmt: skip
    return ParsedLesson(lesson, report, addresses.links, cells)


def _try_this(words: Token, inside: list[Token]) -> list[Token]:
    if words.content.lower().strip(" .:!") not in ("", "this", "it"):
        inside = [dialect.raw("<p>"), words, dialect.raw("</p>"), *inside]
    return [dialect.raw('<div class="try"><b>Try this</b>'), *inside, dialect.raw("</div>")]


def _sections(tokens: Sequence[Token]) -> list[tuple[str, Markup]]:
    sections: list[tuple[str, Markup]] = []
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open" and opening.tag == "h2":
            if not opening.attrs.get("id"):  # it has no letters, or only a formula
                opening.attrs["id"] = f"section-{len(sections) + 1}"
            # Copies, since rendering moves a stop into the formula before it.
            parts = [
                part.copy()
                for part in inline.children or []
                if part.type not in _LEFT_OUT_OF_CONTENTS
            ]
            words = dialect.html([inline.copy(children=parts)])
            sections.append((str(opening.attrs["id"]), words.strip()))
    return sections
