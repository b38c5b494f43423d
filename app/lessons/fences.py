"""A lesson's code: its cells, in fences or in HTML, and fences that are not what was meant."""

import ast
import re
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it.token import Token

from boundarylab.cell.link import FILE_LIMIT, MAX_FILE_BYTES, MAX_FILES
from boundarylab.core.spelling import did_you_mean
from boundarylab.lessons import cells, elements, tags
from boundarylab.lessons.elements import Element
from boundarylab.lessons.folder import Folder
from boundarylab.lessons.report import Report, line_of

_QUOTING = ("markdown", "md", "text", "html")  # languages in which a fence may show a lesson
_MARKUP = re.compile(r"\s*(:::|<boundary-|```+ ?cell|@(step|task|answer|choice)\b)")
_INDENTED_CUE = re.compile(r"\n\s*(@(?:answer|choice|number))(?!\S)", re.IGNORECASE)


class Placed(NamedTuple):
    cell: cells.Cell
    lines: dict[str, int]  # where the cell, and its starter, check and solution, begin
    files: list[str]  # as paths within the folder, or as addresses elsewhere
    attributes: dict[str, str]


def with_cells(
    tokens: Sequence[Token], folder: Folder, report: Report, *, solutions: bool
) -> list[Placed]:
    """Turn each cell's fence into HTML, and give all the lesson's cells."""
    placed: list[Placed] = []
    for token in tokens:
        if token.type == "html_block":
            written = elements.parse(token.content)
            whole = (each for each in written if each.name == tags.CELL and each.end)
            placed += [_in_html(cell, written, line_of(token), report) for cell in whole]
        elif token.type == "code_block" and _MARKUP.match(token.content):
            text = "This is indented by four spaces or more, so it is printed as code."
            report.add(line_of(token), text, is_mistake=not solutions)
        elif token.type == "inline" and (cue := _INDENTED_CUE.search(token.content)):
            line = line_of(token) + token.content.count("\n", 0, cue.end())
            report.mistake(line, f"{cue[1]} is indented, so it would be printed.")
        elif token.type == "fence" and _is_closed(token, report):
            if cells.is_cell(token.info):
                placed += _in_fence(token, folder, report, solutions)
            else:
                _check_plain(token, report)
    return placed


def _is_closed(fence: Token, report: Report) -> bool:
    """Or as good as closed. An open one takes in the text, up to the end of the next fence."""
    start, end = fence.map or (0, 0)
    advice = f"This fence does not end. Put {fence.markup} on a line of its own after the code."
    if re.search(rf"^ {{0,3}}{fence.markup}+ ?[\w{{]", fence.content, re.MULTILINE):
        is_sample = fence.info.strip() in _QUOTING
        report.add(start, advice, is_mistake=not is_sample)
        return is_sample
    if len(fence.content.split("\n")) - fence.content.endswith("\n") < end - start - 1:
        return True
    if not fence.content and end - start > 1:
        return True
    has_prose = "\n\n" in fence.content.strip() and not _is_python(fence.content)
    report.add(start, advice, is_mistake=has_prose)
    return not has_prose


def _is_python(text: str) -> bool:
    """Apart from any hints."""
    with suppress(SyntaxError, ValueError):
        cell = cells.parse_cell(text)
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
    names = (name.strip("#% \t") for name, _ in cells.markers(fence.content))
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


def _in_fence(fence: Token, folder: Folder, report: Report, solutions: bool) -> list[Placed]:
    line, given = line_of(fence), {}
    with report.at(line):
        given = cells.parse_attributes(fence.info)
    files = given_files(given, folder, report, line)
    faults = cells.faults(fence.content)
    for offset, text in faults:
        report.mistake(line + 1 + offset, text)
    if faults:
        return []
    cell, source = cells.parse_cell(fence.content), fence.content.split("\n")
    lines = {"cell": line}
    for name, marker in [("starter", -1), *cells.markers(fence.content)]:
        first = next((n for n in range(marker + 1, len(source)) if source[n]), 0)
        lines[name] = line + 1 + first
    fence.type = "html_block"
    fence.content = cells.element(cell if solutions else cell._replace(solution=""), given)
    is_supplied = len(files) == len(cells.paths(given)) and (given or "=" not in fence.info)
    # A cell that lacks a file has had its mistake, and running it would only repeat that.
    return [Placed(cell if is_supplied else cells.Cell("", "", [], ""), lines, files, given)]


def _in_html(cell: Element, written: list[Element], first_line: int, report: Report) -> Placed:
    """As scripts/cell/source.js reads it."""
    inner = [each for each in written if cell.holds(each) and each.template is cell.template]
    parts = dict.fromkeys(cells.SECTIONS, "")
    lines = dict.fromkeys(("cell", "starter"), first_line + cell.line)
    for template in (each for each in inner if each.name == "template"):
        line = first_line + template.line
        if name := next((name for name in parts if f"data-{name}" in template.attributes), ""):
            lines.setdefault(name, line + template.text.startswith("\n"))
            parts[name] = f"{parts[name]}\n{_code(template)}".lstrip("\n")
        else:
            report.mistake(
                line, "A cell's <template> needs data-check, data-hint or data-solution."
            )
    starter = _code(next((each for each in inner if each.name == "pre"), cell))
    files = [unquote(name.strip()) for name in cell.attributes.get("files", "").split(",") if name]
    whole = cells.Cell(starter, parts["check"], [parts["hint"]], parts["solution"])
    return Placed(whole, lines, files, cell.attributes)


def _code(element: Element) -> str:
    return textwrap.dedent(element.text).strip("\n").rstrip()
