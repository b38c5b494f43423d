"""Tries a lesson's exercises, so that no student is blamed for a fault in one."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from boundarylab.core.spelling import did_you_mean
from boundarylab.lessons.fences import Placed
from boundarylab.lessons.folder import Folder
from boundarylab.lessons.reading import ParsedLesson
from boundarylab.lessons.report import Report
from boundarylab.lessons.series import Series
from boundarylab.site.exercises import trials
from boundarylab.site.exercises.trials import Result, Trial


def check_exercises(series: Series) -> None:
    readings, folder = series.readings, series.folder
    planned = [(r, placed, dict(_plan(placed, folder))) for r in readings for placed in r.cells]
    results = trials.results([trial for *_, plan in planned for trial in plan.values()])
    for reading, placed, plan in planned:
        found = {part: results[trial] for part, trial in plan.items()}
        lacks_a_file = _check_files(placed, reading, folder)
        if "check" in found and not _is_sound(found["check"], placed, reading.report):
            continue
        if "solution" in found:
            _judge_solution(found["solution"], placed, reading.report, lacks_a_file)
        if "starter" in found and found["starter"].verdict == "passed":
            text = "The starter passes its check already, so the reader has nothing to do."
            reading.report.warn(placed.lines["cell"], text)


def _plan(placed: Placed, folder: Folder) -> Iterator[tuple[str, Trial]]:
    cell, names = placed.cell, [folder.find(name) for name in placed.files]
    if cell.check:
        yield "check", Trial(None, cell.check)
    if all(names):  # A cell in HTML may fetch its files from elsewhere.
        opened_as = (PurePosixPath(name).name for name in placed.files)
        files = tuple(zip(opened_as, (folder.path / name for name in names), strict=True))
        if cell.solution:
            yield "solution", Trial(cell.solution, cell.check, files)
        if cell.check:
            yield "starter", Trial(cell.starter, cell.check, files)


def _check_files(placed: Placed, reading: ParsedLesson, folder: Folder) -> bool:
    """Whether its code names a file of the folder that it is not given, nor the reader offered."""
    code = "\n".join((placed.cell.starter, placed.cell.check, placed.cell.solution))
    known = {PurePosixPath(name).name for name in placed.files}
    for_cells = {name for other in reading.cells for name in other.files}
    lacking = False
    for typed in sorted(set(re.findall(r"""["']([^"'\n]+\.\w+)["']""", code)) - known):
        base = PurePosixPath(typed).name
        name = next((name for name in folder.names if PurePosixPath(name).name == base), "")
        if base in known:
            text = f"Code opens a cell's file by its name alone: write {base!r} for {typed!r}."
        elif name and (name in for_cells or name not in reading.lesson.files):
            text = f"This cell's code names {typed}, which it is not given. Add files={name}."
        else:
            continue
        reading.report.warn(placed.lines["cell"], text)
        lacking = True
    return lacking


def _is_sound(result: Result, placed: Placed, report: Report) -> bool:
    first = placed.lines["check"] - 1
    if result.verdict == "error":
        report.mistake(first + result.line, f"This check cannot run. {result.text}")
        return False
    is_sound = True
    for name, line in result.calls:
        is_the_readers = name in re.findall(r"\w+", f"{placed.cell.starter} {placed.cell.solution}")
        if not is_the_readers and (advice := did_you_mean(name, ("expect", "require"))):
            report.mistake(first + line, f"There is no `{name}`.{advice}")
            is_sound = False
    return is_sound


def _judge_solution(result: Result, placed: Placed, report: Report, lacks_a_file: bool) -> None:
    first = placed.lines["solution"]
    line = first + max(result.line - 1, 0)
    last_words = result.text.strip().rpartition("\n")[2]
    # The reader may be meant to attach it, or to write it in an earlier cell.
    may_work = last_words.startswith("FileNotFoundError") and not lacks_a_file
    if result.verdict == "late":
        text = (
            f"This solution was still running after {trials.TIME_LIMIT} seconds, so it is untried."
        )
        report.warn(first, text)
    elif result.verdict == "crashed":
        report.warn(first, "This solution crashed Python. Try it in the page.")
    elif result.verdict == "ended" and placed.cell.check:
        report.mistake(first, "This solution exits before its check can run.")
    elif result.verdict == "error":
        text = f"This solution stops with an error in a cell.\n{last_words}\n{result.advice}"
        if last_words.startswith("NameError") and placed.cell.check:
            text = f"{text.strip()}\nA solution takes the place of the whole starter."
        # With no check, it may be only a part that the reader is to put in.
        is_mistake = bool(placed.cell.check) and not may_work
        report.add(line, text.strip(), is_mistake=is_mistake)
    elif result.verdict == "failed":
        tried, _, traceback = result.text.partition("\n\n")
        text = f"This solution does not pass its check.\n{tried}\n{last_words if traceback else ''}"
        report.add(line, text.strip(), is_mistake=not may_work)
