"""All the lessons in a teacher's folder, the files that go with them, and what is wrong."""

import os
import posixpath
import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import filterfalse
from pathlib import Path

from boundarylab.core.spelling import did_you_mean
from boundarylab.lessons import contents, elements, private
from boundarylab.lessons.addresses import Link, outside, paths_in
from boundarylab.lessons.contents import COURSE, Contents
from boundarylab.lessons.folder import Folder, is_lesson, stem_of
from boundarylab.lessons.moved import MOVED
from boundarylab.lessons.reading import Lesson, ParsedLesson, read
from boundarylab.lessons.report import Remark, Report
from boundarylab.toolchain.tools import Files

_REFERRING = (".html", ".htm", ".svg", ".css")  # files that may need others in turn
_LIKE_A_LESSON = re.compile(r"[^/]+\.(md|markdown|md\.txt|ipynb|ipynb\.(txt|json))", re.I)
_ANSWER = re.compile(
    rb"<template[^>]*data-solution|# ?%% ?solution|^@answer|^::: ?question"
    rb'|"format": "boundarylab-key"',
    re.I | re.M,
)


@dataclass
class Series:
    folder: Folder
    readings: list[ParsedLesson]
    files: dict[str, Path]  # to be published beside the lessons, by their paths in the folder
    about_files: list[Remark]
    contents: Contents

    @classmethod
    def read(cls, path: Path, *, solutions: bool = True, drafts: bool = False) -> "Series":
        folder = Folder.read(path)
        readings = [_reading(folder, name, solutions) for name in folder.lessons(drafts=drafts)]
        order, mistakes = contents.read(folder, [each.lesson.name for each in readings])
        series = cls(folder, readings, {}, [*folder.mistakes, *mistakes], order)
        for lesson in series.lessons:
            for name in lesson.files:
                series._publish(name)
        series.about_files += series._misnamed()
        if not solutions:
            series.about_files += series._answers_in_files()
        return series

    @property
    def lessons(self) -> list[Lesson]:
        return [reading.lesson for reading in self.readings]

    def remarks(self, site: Files, moved: dict[str, dict[str, str]]) -> list[Remark]:
        """Everything that is wrong, given the finished site's files, and its `Course.moved`."""
        for reading in self.readings:
            for link in reading.links:
                with reading.report.at(link.line):
                    self._check(link, site, moved, reading.report)
        return self.about_files + [each for r in self.readings for each in r.report.remarks]

    def listing(self) -> str:
        """What is published from the folder, and what is not."""
        pages = [reading.report.path.name for reading in self.readings]
        lines = [f"From {self.folder.path}, the site has:"]
        for name in pages:
            note = "  (a draft, which `build` leaves out)" if name in self.folder.drafts else ""
            note += "  (in place of the site's own)" * (Path(name).stem.lower() in COURSE)
            lines.append(f"  lessons/{stem_of(name)}.html{note}")
        lines += [f"  lessons/{name}" for name in sorted(self.files)]
        taken = dict.fromkeys(each for lesson in self.lessons for each in lesson.taken)
        lines += [f"  of {file}, within a page: {', '.join(columns)}" for file, columns in taken]
        left = [name for name in self._left_out() if name not in dict(list(taken))]
        listed = [name for name in left if self.folder.is_private(name)]
        drafts = [name for name in left if name in self.folder.drafts and name not in listed]
        unused = [name for name in left if name not in (*listed, *drafts)]
        for why, names in (("private", listed), ("drafts", drafts), ("unused", unused)):
            if names:
                more = f" and {len(names) - 8:,} more" if len(names) > 8 else ""
                lines.append(f"Left out as {why}: {', '.join(names[:8])}{more}")
        return "\n".join(lines)

    def _left_out(self) -> list[str]:
        used = {*self.files.values(), *(reading.report.path for reading in self.readings)}
        used.add(self.folder.path / self.folder.find(contents.LIST))
        return [name for name in self.folder.names if self.folder.path / name not in used]

    def _publish(self, name: str) -> None:
        """With the files that it needs in turn, under the names by which it asks for them."""
        if name in self.files:
            return
        path = self.files[name] = self.folder.path / self.folder.find(name)
        sources = filter(is_lesson, self.folder.names)
        if path.resolve() in {(self.folder.path / n).resolve() for n in sources}:
            text = "A lesson's source is never published, since it holds your notes and answers."
            self.about_files.append(Remark(path, 0, text, True))
        if not name.lower().endswith(_REFERRING):
            return
        pages = {f"{lesson.name}.html" for lesson in self.lessons}
        for needed in sorted(paths_in(path.read_text("utf-8", "replace"), name) - pages):
            if needed.startswith(("..", "/")) or needed == ".":
                continue
            try:
                if self.folder.public_file(needed) not in self.folder.lessons():
                    self._publish(needed)
            except ValueError as error:
                is_private = bool(self.folder.find(needed))
                self.about_files.append(Remark(path, 0, str(error), is_private))

    def _answers_in_files(self) -> Iterator[Remark]:
        for path in self.files.values():
            if os.access(path, os.R_OK) and _ANSWER.search(path.read_bytes()):
                text = "This is published as it is, so --no-solutions cannot take its answers out."
                yield Remark(path, 0, text, True)

    def _misnamed(self) -> Iterator[Remark]:
        unlinked = (name for name in self.folder.names if name not in self.files)
        yield from private.strays(self.folder.path, filterfalse(self.folder.is_private, unlinked))
        seen: dict[str, Path] = {}
        for reading in self.readings:
            path = reading.report.path
            if (other := seen.setdefault(private.folded(path.stem), path)) != path:
                text = f"This and {other.name} would be one page. Rename one, or keep it private."
                yield Remark(path, 0, text, True)
        for name in filterfalse(self.folder.is_private, self._left_out()):
            if _LIKE_A_LESSON.fullmatch(name) and not is_lesson(name):
                text = "This is not read as a lesson, whose name ends in .md or .ipynb."
                yield Remark(self.folder.path / name, 0, text)

    def _check(
        self, link: Link, site: Files, moved: dict[str, dict[str, str]], report: Report
    ) -> None:
        spellings = (link.path, f"{link.path}.html", posixpath.join(link.path, "index.html"))
        path = next((p for p in map(posixpath.normpath, spellings) if p in site), "")
        shown = posixpath.relpath(link.path, "lessons")
        if not path and os.path.isfile(self.folder.path / shown):  # noqa: PTH113 (it never raises)
            raise ValueError(outside(shown))
        lesson = shown.removesuffix(".html")
        if not path and lesson in COURSE:
            raise ValueError(f"{contents.LIST} leaves out {lesson}, so no lesson can link to it.")
        if not path:
            pages = (posixpath.relpath(name, "lessons") for name in site if name.endswith(".html"))
            raise ValueError(f"The site has no {shown}.{did_you_mean(shown, pages)}")
        # With = in it, a fragment holds a figure's settings.
        if link.fragment not in ("", "top") and "=" not in link.fragment and path.endswith(".html"):
            anchors = _anchors(site[path])
            if link.fragment in (*anchors, *moved.get(lesson, ())):
                return
            if home := MOVED.get(lesson, {}).get(link.fragment):
                text = f"#{link.fragment} is now in our lesson {home}, which this site lacks."
                report.warn(link.line, f"{text} The link leads to the top of {shown}.")
            else:
                advice = did_you_mean(f"#{link.fragment}", (f"#{each}" for each in anchors))
                raise ValueError(f"{shown} has no anchor #{link.fragment}.{advice}")


def _reading(folder: Folder, name: str, solutions: bool) -> ParsedLesson:
    try:
        content = (folder.path / name).read_bytes()
        # A figure is made from its modules and its data too.
        others = (folder.path / other for other in folder.names if not is_lesson(other))
        stamps = tuple(path.stat().st_mtime_ns for path in others if path.exists())
    except OSError:
        return read(folder.path / name, folder, solutions=solutions)
    reading = _remembered(folder, name, solutions, (content, stamps))
    return replace(reading, report=deepcopy(reading.report))


@lru_cache(64)
def _remembered(folder: Folder, name: str, solutions: bool, _version: object) -> ParsedLesson:
    """So that a preview reads only the lesson that was saved."""
    return read(folder.path / name, folder, solutions=solutions)


@lru_cache(16)
def _anchors(page: bytes) -> list[str]:
    shown = [each for each in elements.parse(page.decode(errors="replace")) if not each.template]
    ids = [each.attributes.get("id") for each in shown]
    names = [each.attributes.get("name") for each in shown if each.name == "a"]
    return [anchor for anchor in ids + names if anchor]
