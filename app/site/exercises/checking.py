"""Tries a lesson's exercises, so that no student is blamed for a fault in one."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from boundarylab.core.spelling import did_you_mean
from boundarylab.lessons.cells import Cell
from boundarylab.lessons.code_files import imported_modules
from boundarylab.lessons.folder import Folder
from boundarylab.lessons.reading import ParsedLesson
from boundarylab.lessons.report import Report
from boundarylab.lessons.series import Series
from boundarylab.site.exercises import trials
from boundarylab.site.exercises.trials import Result, Step, Trial

_LATE = f"still running after {trials.TIME_LIMIT} seconds"


def check_exercises(series: Series) -> None:
    folder, planned = series.folder, []
    for reading in series.readings:
        sessions: dict[str, list[Cell]] = {}
        for cell in reading.cells:
            chain = [cell]  # the cells of its session, down to itself
            if name := cell.attributes.get("session"):
                chain = sessions[name] = [*sessions.get(name, []), cell]
            planned.append((reading, chain, dict(_plan(chain, folder))))
    results = trials.results([trial for *_, plan in planned for trial in plan.values()])
    for reading, chain, plan in planned:
        cell, report = chain[-1], reading.report
        found = {part: results[trial] for part, trial in plan.items()}
        # A notebook's files are found in its code.
        lacks = [] if report.places else list(_ungiven_files(chain, reading, folder))
        for text in lacks:
            report.warn(cell.line, text)
        if cell.check and not _is_sound(found["check"], cell, report):
            continue
        if "solution" in found:
            is_sure = not any(map(_is_unsolved, chain))
            _judge_solution(found["solution"], cell, report, bool(lacks), is_sure)
        if "starter" in found:
            _judge_starter(found["starter"], cell, report)


def _plan(chain: list[Cell], folder: Folder) -> Iterator[tuple[str, Trial]]:
    """In a session, the solution of each cell above stands in for its starter."""
    cell, is_in_session = chain[-1], bool(chain[-1].attributes.get("session"))
    if cell.check:
        yield "check", Trial(None, cell.check)
    if not all(folder.find(name) for each in chain for name in each.files):
        return  # A cell in HTML may fetch its files from elsewhere.
    steps, given = [], dict[str, Path]()
    for each in chain:
        own = {name: folder.path / folder.find(name) for name in each.files}
        own = {PurePosixPath(name).name: path for name, path in own.items()} | own
        new = tuple((name, path) for name, path in own.items() if name not in given)
        may_fail = "errors" in each.attributes or _is_unsolved(each)
        steps.append(Step(each.solution or each.starter, may_fail, new))
        given |= new

    def trial(code: str) -> Trial:
        session = (*steps[:-1], steps[-1]._replace(code=code)) if is_in_session else ()
        return Trial(code, cell.check, tuple(given.items()), session)

    if cell.check or (is_in_session and not cell.solution):
        yield "starter", trial(cell.starter)
    if cell.solution:
        yield "solution", trial(cell.solution)


def _is_unsolved(cell: Cell) -> bool:
    return bool(cell.check) and not cell.solution


def _ungiven_files(chain: list[Cell], reading: ParsedLesson, folder: Folder) -> Iterator[str]:
    """Words about each file of the folder that its code names, and the reader is not offered."""
    code = "\n".join((chain[-1].starter, chain[-1].check, chain[-1].solution))
    paths = {name for each in chain for name in each.files}
    known = paths | {PurePosixPath(name).name for name in paths}
    for_cells = {name for other in reading.cells for name in other.files}
    for name in imported_modules(code, folder):
        if name not in paths:
            yield f"This cell's code imports {name}, which it is not given. Add files={name}."
    for typed in sorted(set(re.findall(r"""["']([^"'\n]+\.\w+)["']""", code)) - known):
        base = PurePosixPath(typed).name
        name = next((name for name in folder.names if PurePosixPath(name).name == base), "")
        if base in known:
            yield f"The cell's file is not at {typed!r}. Write {base!r}."
        elif name and (name in for_cells or name not in reading.lesson.files):
            yield f"This cell's code names {typed}, which it is not given. Add files={name}."


def _is_sound(result: Result, cell: Cell, report: Report) -> bool:
    faults = [(result.line, f"This check cannot run. {result.text}")] * (result.verdict == "error")
    for name, line in result.calls:
        is_the_readers = name in re.findall(r"\w+", f"{cell.starter} {cell.solution}")
        if not is_the_readers and (advice := did_you_mean(name, ("expect", "require"))):
            faults.append((line, f"There is no `{name}`.{advice}"))
    for line, text in faults:
        report.mistake(cell.line_of("check", line), text)
    return not faults


def _judge_starter(result: Result, cell: Cell, report: Report) -> None:
    """With no check, it is a session's cell, which may yet be meant for the reader to finish."""
    line, untried = cell.line_of("starter", result.line), "so the cells below it are untried."
    match result.verdict, bool(cell.check):
        case "passed", True:
            text = "The starter passes its check already, so the reader has nothing to do."
            report.warn(cell.line, text)
        case "late", False:
            report.warn(line, f"This was {_LATE}, {untried}")
        case "crashed", False:
            report.warn(line, f"This cell crashed Python, {untried}")
        case "error", False if "errors" not in cell.attributes:
            report.warn(line, f"This stops with an error, {untried}\n{_cause(result)}")


def _judge_solution(
    result: Result, cell: Cell, report: Report, lacks_a_file: bool, is_sure: bool
) -> None:
    """It is not `is_sure` below an exercise that has no solution, whose answer it may need."""
    line, last_words = cell.line_of("solution", result.line), _last_line(result.text)
    # The reader may be meant to attach it, or to write it in an earlier cell.
    may_work = (last_words.startswith("FileNotFoundError") and not lacks_a_file) or not is_sure
    match result.verdict:
        case "late":
            report.warn(line, f"This solution was {_LATE}, so it is untried.")
        case "crashed":
            report.warn(line, "This solution crashed Python. Try it in the page.")
        case "ended" if cell.check:
            report.mistake(line, "This solution exits before its check can run.")
        case "error":
            text = f"This solution stops with an error in a cell.\n{_cause(result)}"
            if last_words.startswith("NameError") and cell.check:
                text += "\nA solution takes the place of the whole starter."
            # With no check, it may be only a part that the reader is to put in.
            report.add(line, text, is_mistake=bool(cell.check) and not may_work)
        case "failed":
            tried, _, traceback = result.text.partition("\n\n")
            text = f"This solution does not pass its check.\n{tried}\n{_last_line(traceback)}"
            report.add(line, text.strip(), is_mistake=not may_work)


def _cause(result: Result) -> str:
    return f"{_last_line(result.text)}\n{result.advice}".strip()


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]
