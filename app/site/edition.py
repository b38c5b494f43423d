"""The site with a teacher's lessons in it."""

import json
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from boundarylab.lessons import contents
from boundarylab.lessons.course import Course
from boundarylab.lessons.folder import is_lesson, names_in
from boundarylab.lessons.reading import Lesson
from boundarylab.lessons.report import Remark, in_order, stop_at_mistakes
from boundarylab.lessons.series import Series
from boundarylab.site.builder import Base
from boundarylab.site.exercises.checking import check_exercises
from boundarylab.toolchain.assets import node_job
from boundarylab.toolchain.packages import VARIABLE, wheels
from boundarylab.toolchain.tools import BuildError, Files


class Edition(NamedTuple):
    named: Files  # all but the assets and the service worker
    listing: str
    warnings: list[str]
    lessons: list[Lesson]  # ours too


def require_lessons(folder: Path, out: Path | None = None) -> None:
    if out and folder.resolve().is_relative_to(out.resolve()):
        raise BuildError(
            f"{folder} is inside {out}, so its answers and private files would be published "
            "with the site. Choose another --out."
        )
    if not any(is_lesson(name) or name.lower() == contents.LIST for name in names_in(folder)):
        advice = " Give --lessons the folder that it is in." if folder.is_file() else ""
        raise BuildError(f"There are no lessons (.md or .ipynb files) in {folder}.{advice}")


def edition(base: Base, folder: Path, *, solutions: bool = True, drafts: bool = False) -> Edition:
    """Raises BuildError with every mistake in every lesson."""
    series = Series.read(folder, solutions=solutions, drafts=drafts)
    if _has_packages(series):
        check_exercises(series)
    named, course = base.named_files(series), Course.of(base.course, series)
    remarks = series.remarks(base.assets.files | named, course.moved)
    ours = [lesson for lesson in course.lessons if lesson not in series.lessons]
    remarks += _figures_of_one_name([*ours, *series.lessons])
    stop_at_mistakes(remarks)
    warnings = [str(remark) for remark in in_order(remarks)]
    return Edition(named, series.listing(), warnings, course.lessons)


def _figures_of_one_name(lessons: list[Lesson]) -> Iterator[Remark]:
    """Each needs a page to itself, even on a host that ignores letter case."""
    owners: dict[str, Lesson] = {}
    for lesson in lessons:
        for figure in lesson.figures:
            if owners.setdefault(figure.name.lower(), lesson) is not lesson:
                yield figure.if_taken


def _has_packages(series: Series) -> bool:
    """Report each cell that needs a package which this site lacks, and say whether all can run."""
    cells = [(reading.report, cell) for reading in series.readings for cell in reading.cells]
    if not cells or wheels():
        return True
    programs = []
    for _, cell in cells:
        names = filter(None, map(series.folder.find, cell.files))
        files = {PurePosixPath(name).name: series.folder.path / name for name in names}
        programs.append(((cell.starter, cell.check, cell.solution), files))
    lists = json.loads(node_job("list-needs.js", "The code could not be read.", programs=programs))
    for (report, cell), titles in zip(cells, lists, strict=True):
        if titles:
            text = f"This code needs {', '.join(titles)}, which this build lacks."
            advice = f"Connect to the network, or name a source in {VARIABLE}."
            report.mistake(cell.line, f"{text} {advice}")
    return not any(lists)
