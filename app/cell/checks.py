"""An exercise's hidden check, and the helpers that it is written with."""

import ast
import io
from contextlib import redirect_stderr, redirect_stdout, suppress
from traceback import walk_tb
from typing import Any

import numpy as np

from boundarylab.cell.errors import explain
from boundarylab.plots.picture import Picture
from boundarylab.plots.pyplot import show_open_figures

FILENAME = "<check>"


class CheckFailed(AssertionError):
    """Its message is for the learner."""

    without_wanted = ""  # the same, with nothing that gives away the value that was wanted


def expect(tried: str, got: object, wanted: object, tolerance: float = 1e-6) -> None:
    """Fail unless `got` has the shape of `wanted`, and each number is within `tolerance` of it."""
    if _matches(got, wanted, tolerance):
        return
    seen, cause, nearly = f"Tried:  {tried}\nGot:    {_shown(got)}", "", ""
    if got is None:
        cause = "\nIs a return missing?"
    elif (shape := _array(got).shape) != (wanted_shape := _array(wanted).shape):
        cause = f"\nThe shape is {shape}, and should be {wanted_shape}."
    elif _shown(got) == _shown(wanted):
        nearly = f"\nThey differ in what is not shown, by more than {tolerance:g}."
    failure = CheckFailed(f"{seen}\nWanted: {_shown(wanted)}{cause}{nearly}")
    failure.without_wanted = seen + cause
    raise failure


def require(condition: object, message: str) -> None:
    """Fail with this message unless the condition holds."""
    if not condition:
        raise CheckFailed(message)


def rerun(code: str, filename: str, variables: dict[str, Any]) -> dict[str, Any]:
    """Run the learner's code again unseen, for a check that watches it. Gives its variables."""
    viewer, Picture.viewer = Picture.viewer, lambda _: None
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            exec(compile(code, filename, "exec", optimize=0), variables)
    finally:
        show_open_figures()
        Picture.viewer = viewer
    return variables


def failure_report(
    check: str, error: BaseException, learner_file: str, *, hide_wanted: bool
) -> tuple[str, int]:
    """What to say when the check has raised, and the learner's line to mark, or 0."""
    if isinstance(error, CheckFailed):
        return (hide_wanted and error.without_wanted) or str(error), 0
    text, line = explain(error, learner_file)
    if isinstance(error, NameError) and not line:
        return f"The check needs `{error.name}`, which your code does not define.", 0
    return f"Tried:  {_attempt(check, error)}\nGot:    an error\n\n{text}", line


def _attempt(check: str, error: BaseException) -> str:
    """What the check was doing: in the words of its `expect`, or else as its line of code."""
    stack = [at for at in walk_tb(error.__traceback__) if at[0].f_code.co_filename == FILENAME]
    if not stack:
        return "to read the check itself"
    frame, line = stack[-1]
    for node in ast.walk(ast.parse(check)):
        match node:
            case ast.Call(func=ast.Name("expect"), args=[words, *_]):
                if node.lineno <= line <= (node.end_lineno or 0):
                    with suppress(Exception):  # The words may be what failed.
                        tried = compile(ast.Expression(words), FILENAME, "eval")
                        return str(eval(tried, frame.f_globals, frame.f_locals))
    return check.split("\n")[line - 1].strip()


def _array(value: object) -> np.ndarray:
    try:
        return np.asarray(value)
    except ValueError:  # rows of different lengths
        return np.fromiter(value, dtype=object)  # type: ignore[call-overload, no-any-return]


def _matches(got: object, wanted: object, tolerance: float) -> bool:
    ours, theirs = _array(got), _array(wanted)
    if ours.shape != theirs.shape:
        return False
    if ours.dtype.kind in "biuf" and theirs.dtype.kind in "biuf":
        return bool(np.allclose(ours, theirs, rtol=0, atol=tolerance))
    return all(map(np.array_equal, ours.flat, theirs.flat))


def _shown(value: object) -> str:
    array = _array(value)
    if array.dtype == object:
        return repr(value)
    formatter: Any = {"float_kind": "{:.6g}".format, "int": str, "bool": str}
    return np.array2string(array, separator=", ", threshold=24, prefix=" " * 8, formatter=formatter)
