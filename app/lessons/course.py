"""The lessons of one site, ours and a teacher's together, with no link to one that it lacks."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from boundarylab.lessons.contents import USUAL
from boundarylab.lessons.moved import MOVED
from boundarylab.lessons.private import folded
from boundarylab.lessons.reading import Lesson
from boundarylab.lessons.series import Series

_LINK = re.compile(r'<a href="([a-z]+)\.html(?:#([^"]*))?">(.*?)</a>', re.DOTALL)


class Course(NamedTuple):
    numbered: list[Lesson]
    appendices: list[Lesson]
    moved: dict[str, dict[str, str]]  # as much of MOVED as leads to a lesson of ours on this site

    @classmethod
    def of(cls, ours: Sequence[Lesson], series: Series | None = None) -> "Course":
        contents, own = (series.contents, series.lessons) if series else (USUAL, [])
        # A page that the teacher publishes as it is takes its name too.
        files = series.files if series else {}
        taken = set(map(folded, [*files, *(f"{lesson.name}.html" for lesson in own)]))
        free = {lesson.name: lesson for lesson in ours if f"{lesson.name}.html" not in taken}
        kept = {name: free[name] for part in contents for name in part if name in free}
        on_site = {folded(lesson.name): lesson for lesson in (*kept.values(), *own)}
        on_site |= {
            name: replace(each, lede=_linked(each.lede, on_site), body=_linked(each.body, on_site))
            for name, each in kept.items()
        }
        numbered, appendices = ([on_site[n] for n in part if n in on_site] for part in contents)
        moved = {
            old: {anchor: new for anchor, new in homes.items() if new in kept}
            for old, homes in MOVED.items()
            if old in free
        }
        return cls(numbered, appendices, moved)

    @property
    def lessons(self) -> list[Lesson]:
        return self.numbered + self.appendices

    def named(self, name: str) -> Lesson | None:
        return next((lesson for lesson in self.lessons if folded(lesson.name) == name), None)

    def number_of(self, lesson: Lesson) -> int:
        """From 1, or 0 for an appendix."""
        return self.numbered.index(lesson) + 1 if lesson in self.numbered else 0

    def after(self, lesson: Lesson) -> Lesson | None:
        number = self.number_of(lesson)
        return self.numbered[number] if 0 < number < len(self.numbered) else None


def _linked(html: str, lessons: dict[str, Lesson]) -> Markup:
    """A link to a lesson that is left out becomes plain words."""

    def mended(link: re.Match[str]) -> str:
        name, anchor, words = link.groups()
        if name not in lessons:
            return words
        fragment = f"#{anchor}" if f' id="{anchor}"' in lessons[name].body else ""
        return f'<a href="{quote(lessons[name].name)}.html{fragment}">{words}</a>'

    return Markup(_LINK.sub(mended, str(html)))
