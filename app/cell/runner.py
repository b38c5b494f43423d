"""Runs a code cell. static/scripts/cell/worker.js calls it, and relays what it sends.

The first Run waits for this module, so what only errors and checks need is imported late.
"""

import ast
import io
import linecache
from collections.abc import Callable
from types import ModuleType
from typing import Any

from boundarylab.cell.interpreter import FILENAME, lend_interpreter
from boundarylab.cell.magics import without_magics
from boundarylab.cell.output import Output, Send
from boundarylab.cell.slips import slips_in
from boundarylab.plots.values import show_result


class Runner:
    """Runs code with fresh variables each time. Imported modules stay, as in any Python."""

    def __init__(self, send: Send) -> None:
        self._output = Output(send)

    def run(self, code: str, check: str = "", hide_wanted: bool = False) -> None:
        """Run the code and, if it reaches its end, an exercise's check."""
        self._output.begin()
        code, skipped = without_magics(code)
        if skipped:
            self._output.report("note", "\n".join(skipped))
        lines = io.StringIO(f"{code}\n").readlines()
        linecache.cache[FILENAME] = (len(code), None, lines, FILENAME)
        self._code, self._check, self._main = code, check, ModuleType("__main__")
        self._variables, self._hide_wanted = vars(self._main), hide_wanted
        try:
            self._report()
        finally:
            self._variables.clear()  # This closes, and so completes, a file that was left open.

    def _report(self) -> None:
        try:
            value = self._lend(self._execute)
        except SystemExit as end:
            call = f"sys.exit({'' if end.code is None else repr(end.code)})"
            unchecked = " The check did not run." if self._check else ""
            self._output.report("note", f"The code ended early, with {call}.{unchecked}")
        except BaseException as error:
            if isinstance(error, MemoryError):
                self._variables.clear()  # The report needs some memory too.
            from boundarylab.cell.errors import explain

            self._output.report("error", *explain(error, FILENAME))
            self._advise(error)
        else:
            if value:
                self._output.report("value", value)
            if self._check:
                self._judge()
            else:
                self._advise()

    def _execute(self) -> str:
        """Run the code, and give the text of its last expression, if that is to be shown."""
        tree = ast.parse(self._code, FILENAME)
        last: ast.expr = ast.Constant(None, lineno=1, col_offset=0)
        if tree.body and isinstance(end := tree.body[-1], ast.Expr) and not self._is_silenced(end):
            last = end.value
            tree.body.pop()
        # Whatever this Python was started with, the learner's asserts and docstrings count.
        body = compile(tree, FILENAME, "exec", optimize=0)
        ending = compile(ast.Expression(last), FILENAME, "eval", optimize=0)
        exec(body, self._variables)
        return show_result(eval(ending, self._variables))

    def _is_silenced(self, statement: ast.stmt) -> bool:
        """By a semicolon, as in a notebook."""
        line = self._code.encode().splitlines()[(statement.end_lineno or 0) - 1]
        return line[statement.end_col_offset :].lstrip().startswith(b";")

    def _judge(self) -> None:
        from boundarylab.cell import checks

        def execute() -> None:
            tree = ast.parse(self._check, checks.FILENAME)
            exec(compile(tree, checks.FILENAME, "exec", optimize=0), self._variables)

        self._variables.update(expect=checks.expect, require=checks.require)
        try:
            self._lend(execute)
        except BaseException as error:
            text, line = checks.failure_report(
                self._check, error, FILENAME, hide_wanted=self._hide_wanted
            )
            self._output.report("failed", text, line)
            explained = isinstance(error, checks.CheckFailed | NameError) and not line
            self._advise(None if explained else error, failed_check=self._check)
        else:
            self._output.report("passed", "Your code passes the check.")

    def _advise(self, error: BaseException | None = None, failed_check: str = "") -> None:
        failed = error is not None or bool(failed_check)
        slips = slips_in(self._code, failed=failed, check=failed_check)
        if error is None:
            self._output.advise(slips)
        else:
            from boundarylab.cell.advice import advise

            advise(self._output, error, slips)

    def _lend(self, work: Callable[[], Any]) -> Any:
        return lend_interpreter(work, self._main, self._output)
