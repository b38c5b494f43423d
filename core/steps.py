"""Long work that can pause, resume and be cancelled.

Every figure on a page shares one Python, so long work is a generator. It yields the fraction
done after each short piece and returns its result. To pause it, stop calling `next`; to cancel
it, drop it.
"""

from collections.abc import Callable, Generator
from functools import wraps
from inspect import Signature, signature
from typing import ParamSpec, TypeAlias, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Steps: TypeAlias = Generator[float, None, Result]


def finish(steps: Steps[Result]) -> Result:
    """Run the work to its end and return its result."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: Result = end.value
            return result


def at_once(work: Callable[Arguments, Steps[Result]]) -> Callable[Arguments, Result]:
    """From a function `name_steps`, the function `name`, which finishes the same work."""

    @wraps(work)
    def whole(*values: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        return finish(work(*values, **keywords))

    whole.__name__ = whole.__qualname__ = work.__name__.removesuffix("_steps")
    vars(whole)["__signature__"] = signature(work).replace(return_annotation=Signature.empty)
    return whole


def as_part(steps: Steps[Result], index: int, count: int) -> Steps[Result]:
    """Report the work's progress as that of part `index` among `count` equal parts."""
    return steps if count == 1 else between(steps, index / count, (index + 1) / count)


def between(steps: Steps[Result], start: float, end: float) -> Steps[Result]:
    """Report the work's progress as going from `start` to `end` of a larger whole."""
    while True:
        try:
            fraction = next(steps)
        except StopIteration as finished:
            result: Result = finished.value
            return result
        yield start + (end - start) * fraction
