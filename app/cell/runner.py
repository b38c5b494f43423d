"""Runs a code cell. static/scripts/cell/worker.js calls it, and relays what it sends.

The first Run waits for this module, so what only errors and checks need is imported late.
"""

import ast
import re
from collections.abc import Callable
from itertools import count, groupby
from types import CodeType
from typing import Any

from boundarylab.cell.interpreter import FILENAME
from boundarylab.cell.live import LeftRunning
from boundarylab.cell.magics import without_magics
from boundarylab.cell.output import Output, Send
from boundarylab.cell.ownership import is_cell
from boundarylab.cell.slips import slips_in
from boundarylab.cell.workspace import Workspace
from boundarylab.plots.values import show_result

_JOINT = re.compile(r"# %% Cell \d+")


class Runner:
    """Runs code, and reports on it. Imported libraries stay, as in any Python."""

    def __init__(self, send: Send, *, draws_figures: bool = True) -> None:
        self._output, self._draws_figures = Output(send, self._keep_running), draws_figures
        self.figures: dict[int, LeftRunning] = {}  # until the page drops them
        self._keys = count(1)

    def run(
        self,
        code: str,
        check: str = "",
        hide_wanted: bool = False,
        workspace: Workspace | None = None,
        filename: str = FILENAME,
        ran: Callable[[bool], None] = lambda _: None,
    ) -> None:
        """Run the code and, if it reaches its end, an exercise's check.

        Between the two, `ran` is told whether it did. With no workspace, a fresh one is used once.
        """
        self._output.begin()
        code, skipped = without_magics(code)
        if skipped:
            self._output.report("note", "\n".join(skipped))
        self._workspace = workspace or Workspace()
        self._workspace.sources[filename] = code
        self._code, self._check, self._filename, self._ran = code, check, filename, ran
        self._variables, self._hide_wanted = self._workspace.variables, hide_wanted
        self._shown: list[LeftRunning] = []
        try:
            self._report()
        finally:
            while self._shown:
                self._shown.pop().detach()
            if not workspace:
                self._workspace.close()

    def play(self, key: int, message: str) -> str:
        return self.figures[key].play(message)

    def drop(self, key: int) -> None:
        self.figures.pop(key, None)

    def is_using(self, folder: str) -> bool:
        return any(running.workspace.folder == folder for running in self.figures.values())

    def _keep_running(self, figure: object) -> tuple[str, int]:
        """Gives its first state, and the key by which the page will know it."""
        running, key = LeftRunning(figure, self._workspace), next(self._keys)
        state = running.player.answer([{"kind": "redraw"}]) if self._draws_figures else ""
        self.figures[key] = running
        self._shown.append(running)
        return state, key

    def _report(self) -> None:
        try:
            value = self._lend(self._execute)
        except SystemExit as end:
            self._ran(False)
            call = f"sys.exit({'' if end.code is None else repr(end.code)})"
            unchecked = " The check did not run." if self._check else ""
            self._output.report("note", f"The code ended early, with {call}.{unchecked}")
        except BaseException as error:
            if isinstance(error, MemoryError):
                self._variables.clear()  # The report needs some memory too.
            self._ran(False)
            from boundarylab.cell.errors import explain

            self._output.report("error", *explain(error, self._filename))
            self._mark_elsewhere(error)
            self._advise(error)
        else:
            self._ran(True)
            if value:
                self._output.report("value", value)
            if self._check:
                self._judge()
            else:
                self._advise()

    def _execute(self) -> str:
        """Run the code, and give the text of its last expression, if that is to be shown.

        A link to a session's cell joins several. Each shows its own result and figures.
        """
        lines = self._code.split("\n")
        joints = [number for number, line in enumerate(lines, 1) if _JOINT.fullmatch(line)]
        statements = ast.parse(self._code, self._filename).body
        parts = groupby(statements, lambda each: sum(joint < each.lineno for joint in joints))
        value = ""
        for body, ending in [self._compiled(list(part)) for _, part in parts]:
            if value:
                print(value)
            exec(body, self._variables)
            value = show_result(eval(ending, self._variables))
        return value

    def _compiled(self, statements: list[ast.stmt]) -> tuple[CodeType, CodeType]:
        last: ast.expr = ast.Constant(None, lineno=1, col_offset=0)
        if isinstance(end := statements[-1], ast.Expr) and not self._is_silenced(end):
            last = end.value
            statements.pop()
        # Whatever this Python was started with, the learner's asserts and docstrings count.
        body = compile(ast.Module(statements, []), self._filename, "exec", optimize=0)
        return body, compile(ast.Expression(last), self._filename, "eval", optimize=0)

    def _is_silenced(self, statement: ast.stmt) -> bool:
        """By a semicolon, as in a notebook."""
        line = self._code.encode().splitlines()[(statement.end_lineno or 0) - 1]
        return line[statement.end_col_offset :].lstrip().startswith(b";")

    def _judge(self) -> None:
        from boundarylab.cell import checks

        def execute() -> None:
            tree = ast.parse(self._check, checks.FILENAME)
            exec(compile(tree, checks.FILENAME, "exec", optimize=0), self._variables)

        learners = dict(self._variables)
        self._variables.update(expect=checks.expect, require=checks.require)
        self._variables.setdefault(
            "rerun", lambda: checks.rerun(self._code, self._filename, dict(learners))
        )
        try:
            self._lend(execute)
        except BaseException as error:
            text, line = checks.failure_report(
                self._check, error, self._filename, hide_wanted=self._hide_wanted
            )
            self._output.report("failed", text, line)
            self._mark_elsewhere(error)
            explained = isinstance(error, checks.CheckFailed | NameError) and not line
            self._advise(None if explained else error, failed_check=self._check)
        else:
            self._output.report("passed", "Your code passes the check.")
        self._variables.clear()
        self._variables.update(learners)

    def _mark_elsewhere(self, error: BaseException) -> None:
        """If it arose in a function from another cell, that cell's editor marks the line."""
        filename, line, at = self._filename, 0, error.__traceback__
        while at:
            if is_cell(at.tb_frame.f_code.co_filename):
                filename, line = at.tb_frame.f_code.co_filename, at.tb_lineno
            at = at.tb_next
        if filename != self._filename:
            self._output.report("mark", filename, line)

    def _advise(self, error: BaseException | None = None, failed_check: str = "") -> None:
        failed = error is not None or bool(failed_check)
        slips = slips_in(self._code, failed=failed, check=failed_check)
        if error is None:
            self._output.advise(slips)
        else:
            from boundarylab.cell.advice import advise

            self._lend(lambda: advise(self._output, error, slips))

    def _lend(self, work: Callable[[], Any]) -> Any:
        return self._workspace.lend(work, self._output)
