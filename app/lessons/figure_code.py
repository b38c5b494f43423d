"""A lesson's ```figure fence, whose code ends in `explore` or `interact`, as one more widget."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from markdown_it.token import Token
from markupsafe import Markup

from boundarylab.figure.view import Fault, View
from boundarylab.lessons import cells, elements, fences, posters, tags
from boundarylab.lessons.folder import Folder
from boundarylab.lessons.report import Remark, Report, line_of
from boundarylab.live.widgets import LiveFigure, Plan, figure_class
from boundarylab.site.python import figure_server
from boundarylab.widgets.catalog import NAMES

ATTRIBUTES = ("id", "files", "hide")
LIST = "figures"  # embed/figures.json names them all, for a page that has only a figure's name
_IMPORTED = re.compile(r"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([^\n#;]+))", re.MULTILINE)


class FigureCode(NamedTuple):
    """All that the site needs of one, as plain data."""

    name: str
    title: str
    code: str
    files: list[str]  # as paths within the folder
    settings: list[str]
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
                found += _Fence(fence, code, folder, report).placed()
    return found


class _Fence:
    def __init__(self, token: Token, code: str, folder: Folder, report: Report) -> None:
        self._token, self._code, self._report, self._line = token, code, report, line_of(token)
        self._given = cells.parse_attributes(token.info, ATTRIBUTES)
        self._name = _checked_name(self._given.get("id", ""))
        names = fences.given_files(self._given, folder, report, self._line)
        names = list(dict.fromkeys([*names, *imported_modules(code, folder)]))
        self._files = {name: folder.path / folder.public_file(name) for name in names}

    def placed(self) -> list[FigureCode]:
        if self._report.has_mistake([self._line]):
            return []
        plan = figure_server.ask(self._code, self._files, None)
        if not isinstance(plan, Plan):
            return self._refuse(*plan)
        first = figure_server.ask(self._code, self._files, {})
        if isinstance(first, View) and first.fault:
            return self._refuse_fault(first.fault)
        key = posters.register(self._name, self._key(), self._kind(plan))
        own = {name: self._given[name] for name in ("id", "hide") if name in self._given}
        posters.element(key, **own)  # so that a slip in `hide` is reported here
        tag = elements.start_tag(tags.FIGURE, {"widget": key} | own)
        self._token.content = f"{tag}</{tags.FIGURE}>\n"
        taken = f"Another lesson has a figure with id={self._name}. Give this one another."
        return [
            FigureCode(
                self._name, plan.title, self._code, list(self._files),
                posters.kind_of(key).setting_names(), posters.poster(key),
                posters.element(key, address=""), self._report.remark(self._line, taken, True),
            )
        ]  # fmt: skip

    def _key(self) -> str:
        """With where it is, which its mistakes name."""
        return figure_server.key_of(f"{self._place(0)}{self._code}", self._files)

    def _kind(self, plan: Plan) -> type[LiveFigure]:
        def draw(figure: LiveFigure) -> View:
            changes = {
                name: value
                for name, value in figure.settings().items()
                if value != figure.parameter(name).default
            }
            view = figure_server.ask(self._code, self._files, changes)
            if not isinstance(view, View):
                raise ValueError(view[0])
            if view.fault:
                raise ValueError(f"Here the figure's code stops, at {self._words(view.fault)}")
            return view

        def prepare(figure: LiveFigure) -> None:
            kind.prepare(figure)
            figure.on_set = figure.draw  # So every state that the lesson names is tried.

        kind = figure_class(plan, draw, str)
        return type(kind.__name__, (kind,), {"prepare": prepare})

    def _refuse(self, words: str, line: int) -> list[FigureCode]:
        if words.startswith("Traceback") or line:
            if "FileNotFoundError" in words:  # A cell's advice is to press Attach.
                missing = words[words.rindex("FileNotFoundError") :].partition("\n")[0]
                words = f"{missing}\nName its files after the id, as in files=heart.csv."
            words = f"This figure's code stops with an error.\n{words}"
        self._report.mistake(self._line + line, words)
        return []

    def _refuse_fault(self, fault: Fault) -> list[FigureCode]:
        if self._module(fault):
            return self._refuse(f"This figure's code stops, at {self._words(fault)}", 0)
        return self._refuse(fault.text, fault.line)

    def _module(self, fault: Fault) -> Path | None:
        return next((p for n, p in self._files.items() if fault.file.endswith(f"/{n}")), None)

    def _words(self, fault: Fault) -> str:
        module = self._module(fault)
        return f"{f'{module}:{fault.line}' if module else self._place(fault.line)}: {fault.text}"

    def _place(self, line: int) -> str:
        return str(self._report.remark(self._line + line, "", True)).removesuffix(": ")


def _checked_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", name):
        raise ValueError(
            "A figure needs an id of letters, digits and hyphens, as in ```figure id=perceptron"
        )
    if name.lower() in (*NAMES, "cell", LIST):
        raise ValueError(f"The site has its own embed/{name} already. Try id=my-{name}.")
    return name


def imported_modules(code: str, folder: Folder) -> Iterator[str]:
    """Those of the folder that the code imports, and that they import in turn."""
    codes, seen = [code], set[str]()
    for text in codes:
        listed = ",".join(map("".join, _IMPORTED.findall(text)))
        imported = set(re.findall(r"(?:^|,)\s*(\w+)", listed))
        for name in folder.names:
            top = name.partition("/")[0].removesuffix(".py")
            if name.endswith(".py") and top in imported and name not in seen:
                seen.add(name)
                codes.append((folder.path / name).read_text("utf-8", "replace"))
                yield name
