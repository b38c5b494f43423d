"""What is wrong with a lesson, gathered so that its author hears of everything at once."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from markdown_it.token import Token

from boundarylab.toolchain.tools import BuildError


class Remark(NamedTuple):
    path: Path
    line: int  # from 1, or 0 for the whole file
    text: str
    is_mistake: bool = False  # or else a warning, which does not stop the build
    cell: str = ""  # in a notebook, what is said in place of the line

    @property
    def place(self) -> str:
        if self.cell:
            return f"{self.path}, {self.cell}"
        return f"{self.path}:{self.line}" if self.line else str(self.path)

    def __str__(self) -> str:
        kind = "" if self.is_mistake else "warning: "
        return f"{self.place}: {kind}{self.text}".replace("\n", "\n    ")


@dataclass
class Report:
    """Its lines are the parser's, from 0, in a text with no comments or formulas."""

    path: Path
    file_lines: list[int] = field(default_factory=list)  # the number in the file of each such line
    remarks: list[Remark] = field(default_factory=list)
    places: list[str] = field(default_factory=list)  # for a notebook, the cell of each line in it

    def add(self, line: int, text: str, *, is_mistake: bool) -> None:
        self.remarks.append(self.remark(line, text, is_mistake))

    def remark(self, line: int, text: str = "", is_mistake: bool = True) -> Remark:
        number = self.number_of(line)
        cell = "".join(self.places[number - 1 : number])
        return Remark(self.path, number, text, is_mistake, cell)

    def mistake(self, line: int, text: str) -> None:
        self.add(line, text, is_mistake=True)

    def warn(self, line: int, text: str) -> None:
        self.add(line, text, is_mistake=False)

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """A ValueError is a mistake on this line. Reading goes on after the `with` block."""
        try:
            yield
        except ValueError as error:
            self.mistake(line, str(error))

    def has_mistake(self, lines: Iterable[int]) -> bool:
        numbers = set(map(self.number_of, lines))
        return any(remark.is_mistake and remark.line in numbers for remark in self.remarks)

    def number_of(self, line: int) -> int:
        return self.file_lines[line] if line < len(self.file_lines) else line + 1


def line_of(token: Token) -> int:
    return token.map[0] if token.map else 0


def in_order(remarks: Iterable[Remark]) -> list[Remark]:
    """Mistakes come before warnings."""
    return sorted(dict.fromkeys(remarks), key=lambda r: (not r.is_mistake, r.path, r.line))


def stop_at_mistakes(remarks: Iterable[Remark]) -> None:
    """If there is a mistake, raise with every remark, each on a line of its own."""
    listed = in_order(remarks)
    if count := sum(remark.is_mistake for remark in listed):
        heading = f"The lessons have {count} mistake{'s' if count > 1 else ''}."
        raise BuildError("\n".join([heading, *map(str, listed)]))
