"""A lesson's ```figure fence, whose code ends in `explore` or `interact`, as one more widget."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from markdown_it.token import Token
from markupsafe import Markup

from boundarylab.figure.view import Fault, View
from boundarylab.lessons import cells, fences, posters, tags
from boundarylab.lessons.code_files import imported_modules
from boundarylab.lessons.folder import Folder
from boundarylab.lessons.report import Remark, Report, line_of
from boundarylab.live.widgets import LiveFigure, Plan, figure_class
from boundarylab.plots.scene import Scene
from boundarylab.toolchain.python import figure_server
from boundarylab.widgets.catalog import NAMES

ATTRIBUTES = ("id", "files", "hide")
LIST = "figures"  # embed/figures.json names them all, for a page that has only a figure's name


class FigureCode(NamedTuple):
    """All that the site needs of one, as plain data."""

    name: str
    title: str
    code: str
    files: list[str]  # as paths within the folder
    settings: dict[str, Any]  # as it starts
    plots: Sequence[Scene]
    poster: dict[str, Any]
    alone: Markup  # the element of its embed page
    if_taken: Remark  # what to say if another lesson has a figure of this name


def with_figures(tokens: Sequence[Token], folder: Folder, report: Report) -> list[FigureCode]:
    """Turn each such fence into a <boundary-lab>."""
    found = []
    for fence in tokens:
        if fence.type == "fence" and cells.kind_of(fence.info) == "figure":
            code, fence.type, fence.content = fence.content, "html_block", ""
            with report.at(line_of(fence)):
                found += _made(fence, code, folder, report)
    return found


def _made(fence: Token, code: str, folder: Folder, report: Report) -> list[FigureCode]:
    line, given = line_of(fence), cells.parse_attributes(fence.info, ATTRIBUTES)
    name = _checked_name(given.get("id", ""))
    names = [*fences.given_files(given, folder, report, line), *imported_modules(code, folder)]
    files = {each: folder.path / folder.public_file(each) for each in names}
    if report.has_mistake([line]):
        return []

    def module_of(fault: Fault) -> Path | None:
        return next((path for each, path in files.items() if fault.file.endswith(f"/{each}")), None)

    def draw(figure: LiveFigure) -> View:
        settings = figure.settings().items()
        changes = {each: now for each, now in settings if now != figure.parameter(each).default}
        view = figure_server.ask(code, files, changes)
        if not isinstance(view, View):
            raise ValueError(view[0])
        if fault := view.fault:
            module = module_of(fault)
            place = f"{module}:{fault.line}" if module else report.remark(line + fault.line).place
            raise ValueError(f"Here the figure's code stops, at {place}: {fault.text}")
        return view

    plan = figure_server.ask(code, files, None)
    if not isinstance(plan, Plan):
        return _refuse(report, line, *plan)
    fault = getattr(figure_server.ask(code, files, {}), "fault", None)
    if fault and not module_of(fault):
        return _refuse(report, line, fault.text, fault.line)
    version = figure_server.key_of(report.remark(line).place + code, files)  # as its mistakes say
    key = posters.register(name, version, _drawn_when_set(figure_class(plan, draw, str)))
    poster, alone = posters.poster(key), posters.element(key, address="")
    own = {each: given[each] for each in ("id", "hide") if each in given}
    fence.content = f"{tags.figure({'widget': key} | own)}\n"
    widget, view = posters.drawn(key, "{}")
    start = widget.settings(), view.plots
    taken = f"Another lesson has a figure with id={name}. Give this one another."
    if_taken = report.remark(line, taken)
    title = plan.title or name.replace("-", " ").capitalize()
    return [FigureCode(name, title, code, list(files), *start, poster, alone, if_taken)]


def _drawn_when_set(kind: type[LiveFigure]) -> type[LiveFigure]:
    """So that every state that the lesson names is tried."""

    def prepare(figure: LiveFigure) -> None:
        kind.prepare(figure)
        figure.on_set = figure.draw

    return type(kind.__name__, (kind,), {"prepare": prepare})


def _refuse(report: Report, line: int, words: str, within: int) -> list[FigureCode]:
    """The error is on the line `within` of the fence that begins at `line`."""
    if words.startswith("Traceback") or within:
        if "FileNotFoundError" in words:  # A cell's advice is to press Attach.
            missing = words[words.rindex("FileNotFoundError") :].partition("\n")[0]
            words = f"{missing}\nName its files after the id, as in files=heart.csv."
        words = f"This figure's code stops with an error.\n{words}"
    report.mistake(line + within, words)
    return []


def _checked_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", name):
        raise ValueError(
            "A figure needs an id of letters, digits and hyphens, as in ```figure id=perceptron"
        )
    if name.lower() in (*NAMES, "cell", LIST):
        raise ValueError(f"The site has its own embed/{name} already. Try id=my-{name}.")
    return name
