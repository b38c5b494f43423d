"""A lesson's code: its cells, in fences or in HTML, and fences that are not what was meant."""

import ast
import re
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import unquote

from markdown_it.token import Token

from boundarylab.cell.link import FILE_LIMIT, MAX_FILE_BYTES, MAX_FILES
from boundarylab.core.spelling import did_you_mean
from boundarylab.lessons import cells, elements, tags
from boundarylab.lessons.cells import Cell, Section
from boundarylab.lessons.elements import Element
from boundarylab.lessons.folder import Folder
from boundarylab.lessons.report import Report, line_of

_QUOTING = ("markdown", "md", "text", "html")  # languages in which a fence may show a lesson
_MARKUP = re.compile(r"\s*(:::|<boundary-|```+ ?cell|@(step|task|answer|choice)\b)")
_INDENTED_CUE = re.compile(r"\n\s*(@(?:answer|choice|number))(?!\S)", re.IGNORECASE)


def with_cells(
    tokens: Sequence[Token], folder: Folder, report: Report, *, solutions: bool
) -> list[Cell]:
    """Turn each cell's fence into HTML, and give those of the lesson's cells that can be tried."""
    found: list[Cell] = []
    for token in tokens:
        if token.type == "html_block":
            written = elements.parse(token.content, line_of(token))
            whole = (each for each in written if each.name == tags.CELL and each.end)
            found += [_in_html(cell, written, report) for cell in whole]
        elif token.type == "code_block" and _MARKUP.match(token.content):
            text = "This is indented by four spaces or more, so it is printed as code."
            report.add(line_of(token), text, is_mistake=not solutions)
        elif token.type == "inline" and (cue := _INDENTED_CUE.search(token.content)):
            line = line_of(token) + token.content.count("\n", 0, cue.end())
            report.mistake(line, f"{cue[1]} is indented, so it would be printed.")
        elif token.type == "fence" and _is_closed(token, report):
            if cells.kind_of(token.info) == "cell":
                found += _in_fence(token, folder, report, solutions)
            else:
                _check_plain(token, report)
    return found


def _is_closed(fence: Token, report: Report) -> bool:
    """Or as good as closed. An open one takes in the text, up to the end of the next fence."""
    start, end = fence.map or (0, 0)
    advice = f"This fence does not end. Put {fence.markup} on a line of its own after the code."
    if re.search(rf"^ {{0,3}}{fence.markup}+ ?[\w{{]", fence.content, re.MULTILINE):
        is_sample = fence.info.strip() in _QUOTING
        report.add(start, advice, is_mistake=not is_sample)
        return is_sample
    if len(re.findall(r".*\n|.+", fence.content)) < end - start - 1:  # Its last line closes it.
        return True
    has_prose = "\n\n" in fence.content.strip() and not _is_python(fence.content)
    report.add(start, advice, is_mistake=has_prose)
    return not has_prose


def _is_python(text: str) -> bool:
    """Apart from any hints."""
    with suppress(SyntaxError, ValueError):
        cell = Cell(cells.sections_of(text))
        for code in (cell.starter, cell.check, cell.solution):
            ast.parse(code)
        return not re.search(r"\n\n## ", text) and "\n\n" not in "".join(cell.hints)
    return False


def _check_plain(fence: Token, report: Report) -> None:
    language = "".join(fence.info.lower().split()[:1])
    for kind in ("cell", "figure"):
        if language != kind and (kind in language or did_you_mean(language, [kind])):
            text = f"A {kind} begins with ```{kind}, and not with ```{language}."
            report.mistake(line_of(fence), text)
            return
    is_sample = language in _QUOTING or re.search("```|~~~", fence.content)
    names = (each.name.strip("#% \t") for each in cells.sections_of(fence.content)[1:])
    if not is_sample and any(did_you_mean(name, cells.SECTIONS) for name in names):
        advice = "Begin it with ```cell, or with ```text if that is what you want."
        text = f"This is not a cell, so its check, hints and solution would be printed. {advice}"
        report.mistake(line_of(fence), text)


def given_files(given: dict[str, str], folder: Folder, report: Report, line: int) -> list[str]:
    """Those of a fence's `files=` that it can have."""
    files = []
    for path in cells.paths(given):
        with report.at(line):
            if path.is_absolute() or ".." in path.parts:
                raise ValueError(
                    f"A cell's file must be in the lesson's folder, and {path} is not."
                )
            folder.public_file(str(path))
            files.append(str(path))
    size = sum((folder.path / folder.find(name)).stat().st_size for name in files)
    if len(files) > MAX_FILES or size > MAX_FILE_BYTES:
        report.mistake(line, f"{FILE_LIMIT} These are more: {given['files']}")
    return files


def _in_fence(fence: Token, folder: Folder, report: Report, solutions: bool) -> list[Cell]:
    """Nothing if it has a mistake, which running it would only repeat."""
    line, given = line_of(fence), {}
    with report.at(line):
        given = cells.parse_attributes(fence.info)
    sections = cells.sections_of(fence.content, line + 1)
    cell = Cell(sections, line, given, given_files(given, folder, report, line))
    for fault in cells.faults(sections):
        report.mistake(*fault)
    fence.type, fence.content = "html_block", cells.element(cell, solutions=solutions)
    return [] if report.has_mistake([line, *(each.line for each in sections)]) else [cell]


def _in_html(cell: Element, written: list[Element], report: Report) -> Cell:
    """As scripts/cell/source.js reads it."""
    inner = [each for each in written if cell.holds(each) and each.template is cell.template]
    parts = [("starter", next((each for each in inner if each.name == "pre"), cell))]
    for template in (each for each in inner if each.name == "template"):
        if name := next((n for n in cells.SECTIONS if f"data-{n}" in template.attributes), ""):
            parts.append((name, template))
        else:
            text = "A cell's <template> needs data-check, data-hint or data-solution."
            report.mistake(template.line, text)
    sections = [Section(name, textwrap.dedent(part.text), part.line) for name, part in parts]
    files = [unquote(name.strip()) for name in cell.attributes.get("files", "").split(",") if name]
    return Cell(sections, cell.line, cell.attributes, files)
