"""Tries a lesson's exercises, so that no student is blamed for a fault in one."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from boundarylab.core.spelling import did_you_mean
from boundarylab.lessons.fences import Placed
from boundarylab.lessons.figure_code import imported_modules
from boundarylab.lessons.folder import Folder
from boundarylab.lessons.reading import ParsedLesson
from boundarylab.lessons.report import Report
from boundarylab.lessons.series import Series
from boundarylab.site.exercises import trials
from boundarylab.site.exercises.trials import Result, Step, Trial


def check_exercises(series: Series) -> None:
    folder, planned = series.folder, []
    for reading in series.readings:
        for place, placed in enumerate(reading.cells):
            name = placed.attributes.get("session")
            above = [
                p for p in reading.cells[:place] if name and p.attributes.get("session") == name
            ]
            planned.append((reading, placed, above, dict(_plan(placed, above, folder))))
    results = trials.results([trial for *_, plan in planned for trial in plan.values()])
    for reading, placed, above, plan in planned:
        found = {part: results[trial] for part, trial in plan.items()}
        # A notebook's files are found in its code.
        lacks_a_file = not reading.report.places and _check_files(placed, above, reading, folder)
        if "check" in found and not _is_sound(found["check"], placed, reading.report):
            continue
        if "solution" in found:
            is_sure = not any(map(_is_unsolved, above))
            _judge_solution(found["solution"], placed, reading.report, lacks_a_file, is_sure)
        if "plain" in found:
            _judge_plain(found["plain"], placed, reading.report)
        if "starter" in found and found["starter"].verdict == "passed":
            text = "The starter passes its check already, so the reader has nothing to do."
            reading.report.warn(placed.lines["cell"], text)


def _plan(placed: Placed, above: list[Placed], folder: Folder) -> Iterator[tuple[str, Trial]]:
    """In a session, the solution of each cell above stands in for its starter."""
    cell, is_in_session = placed.cell, bool(placed.attributes.get("session"))
    if cell.check:
        yield "check", Trial(None, cell.check)
    if not all(folder.find(name) for each in (*above, placed) for name in each.files):
        return  # A cell in HTML may fetch its files from elsewhere.
    before, given = [], dict[str, Path]()
    for each in (*above, placed):
        own = {name: folder.path / folder.find(name) for name in each.files}
        own = {PurePosixPath(name).name: path for name, path in own.items()} | own
        new = tuple((name, path) for name, path in own.items() if name not in given)
        may_fail = "errors" in each.attributes or _is_unsolved(each)
        before.append(Step(each.cell.solution or each.cell.starter, may_fail, new))
        given |= new

    def trial(code: str) -> Trial:
        session = (*before[:-1], before[-1]._replace(code=code)) if is_in_session else ()
        return Trial(code, cell.check, tuple(given.items()), session)

    if cell.check:
        yield "starter", trial(cell.starter)
    if cell.solution:
        yield "solution", trial(cell.solution)
    elif is_in_session and not cell.check:
        yield "plain", trial(cell.starter)


def _is_unsolved(placed: Placed) -> bool:
    return bool(placed.cell.check) and not placed.cell.solution


def _check_files(
    placed: Placed, above: list[Placed], reading: ParsedLesson, folder: Folder
) -> bool:
    """Whether its code names a file of the folder that it is not given, nor the reader offered."""
    code = "\n".join((placed.cell.starter, placed.cell.check, placed.cell.solution))
    paths = {name for each in (*above, placed) for name in each.files}
    known = paths | {PurePosixPath(name).name for name in paths}
    for_cells = {name for other in reading.cells for name in other.files}
    lacking = False
    for name in filter(lambda name: name not in paths, imported_modules(code, folder)):
        text = f"This cell's code imports {name}, which it is not given. Add files={name}."
        reading.report.warn(placed.lines["cell"], text)
        lacking = True
    for typed in sorted(set(re.findall(r"""["']([^"'\n]+\.\w+)["']""", code)) - known):
        base = PurePosixPath(typed).name
        name = next((name for name in folder.names if PurePosixPath(name).name == base), "")
        if base in known:
            text = f"The cell's file is not at {typed!r}. Write {base!r}."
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


def _judge_plain(result: Result, placed: Placed, report: Report) -> None:
    """A session's cell that is no exercise. It may be meant for the reader to finish."""
    line = placed.lines["starter"] + max(result.line - 1, 0)
    untried = "so the cells below it are untried."
    if result.verdict == "late":
        report.warn(line, f"This was still running after {trials.TIME_LIMIT} seconds, {untried}")
    elif result.verdict == "crashed":
        report.warn(line, f"This cell crashed Python, {untried}")
    elif result.verdict == "error" and "errors" not in placed.attributes:
        last_words = result.text.strip().rpartition("\n")[2]
        report.warn(
            line, f"This stops with an error, {untried}\n{last_words}\n{result.advice}".strip()
        )


def _judge_solution(
    result: Result, placed: Placed, report: Report, lacks_a_file: bool, is_sure: bool
) -> None:
    """It is not `is_sure` below an exercise that has no solution, whose answer it may need."""
    first = placed.lines["solution"]
    line = first + max(result.line - 1, 0)
    last_words = result.text.strip().rpartition("\n")[2]
    # The reader may be meant to attach it, or to write it in an earlier cell.
    may_work = last_words.startswith("FileNotFoundError") and not lacks_a_file
    may_work |= not is_sure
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
