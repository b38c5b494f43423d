"""The elements of some HTML, each with its place, so that one can change and the rest stay."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from html.parser import HTMLParser
from itertools import accumulate

Change = tuple[int, int, str]  # where a span starts and ends, and what takes its place


@dataclass
class Element:
    name: str
    pairs: list[tuple[str, str]]  # its attributes, any repeated one too
    tag: str  # its start tag, as it was typed
    line: int
    start: int
    template: "Element | None"  # that it is in
    text: str = ""  # as a browser's textContent
    end: int | None = None  # after its end tag, if it has one

    @property
    def attributes(self) -> dict[str, str]:
        return dict(self.pairs)

    def line_of(self, attribute: str) -> int:
        return self.line + self.tag.count("\n", 0, max(self.tag.lower().find(f"{attribute}="), 0))

    def holds(self, other: "Element") -> bool:
        return self.start < other.start < (self.end or 0)

    def retagged(self, pairs: Iterable[tuple[str, str]]) -> Change:
        """Its start tag with these attributes, and on as many lines as it had."""
        tag = start_tag(self.name, pairs).removesuffix(">")
        tag += "\n" * (self.tag.count("\n") - tag.count("\n")) + "/" * self.tag.endswith("/>")
        return self.start, self.start + len(self.tag), f"{tag}>"


def parse(html: str, first_line: int = 0) -> list[Element]:
    parser = _Parser(str(html), first_line)
    parser.feed(str(html))
    parser.close()
    return parser.elements


def start_tag(name: str, pairs: Iterable[tuple[str, str]]) -> str:
    return f"<{name}" + "".join(f' {key}="{escape(value)}"' for key, value in pairs) + ">"


def spliced(html: str, changes: Iterable[Change]) -> str:
    """The changes come in order, and an outer one wins."""
    html, pieces, done = str(html), [], 0
    for start, end, new in changes:
        if start >= done:
            pieces += [html[done:start], new]
            done = end
    return "".join([*pieces, html[done:]])


class _Parser(HTMLParser):
    def __init__(self, html: str, first_line: int) -> None:
        super().__init__()
        self.elements: list[Element] = []
        self._html, self._first_line = html, first_line
        self._line_starts = [0, *accumulate(len(line) + 1 for line in html.split("\n"))]
        self._open: list[Element] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        pairs = [(name, value or "") for name, value in attrs]
        typed, line = self.get_starttag_text() or "", self._first_line + self.getpos()[0] - 1
        element = Element(tag, pairs, typed, line, self._place(), self._last_open("template"))
        self.elements.append(element)
        self._open.append(element)

    def handle_endtag(self, tag: str) -> None:
        if element := self._last_open(tag):
            is_self_closed = self._place() == element.start
            last = element.start + len(element.tag) - 1 if is_self_closed else self._place()
            element.end = self._html.index(">", last) + 1
            self._open = [other for other in self._open if other is not element]

    def handle_data(self, data: str) -> None:
        for element in reversed(self._open):
            element.text += data
            if element.name == "template":
                break

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """A browser takes `<![` for a comment, where Python's parser may raise."""
        return self.parse_bogus_comment(i)

    def _last_open(self, name: str) -> Element | None:
        return next((each for each in reversed(self._open) if each.name == name), None)

    def _place(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column
