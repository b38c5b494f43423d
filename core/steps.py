"""Long work that can pause, resume and be cancelled.

Every figure on a page shares one Python, so long work is a generator. It yields the fraction
done after each short piece and returns its result. To pause it, stop calling `next`; to cancel
it, drop it.
"""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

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
