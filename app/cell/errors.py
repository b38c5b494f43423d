"""Python's own tracebacks, cut down to the learner's lines."""

import re
from traceback import StackSummary, TracebackException

from boundarylab.cell.ownership import is_cell

MAX_LINES = 40
_QUOTED_FRAMES = re.compile(
    r'^(Traceback \(most recent call last\):\n)?(  File "/.*\n(    .*\n)*)+', re.MULTILINE
)


def explain(error: BaseException, filename: str) -> tuple[str, int]:
    """The text to show, and the line of `filename` to mark, or 0."""
    summary = TracebackException.from_exception(error)
    _keep_cells_frames(summary)
    lines = without_quoted_frames("".join(summary.format())).splitlines()
    if len(lines) > MAX_LINES:
        half = MAX_LINES // 2
        lines[half:-half] = [f"  … {len(lines) - MAX_LINES:,} lines left out …"]
    if isinstance(error, SyntaxError) and error.filename == filename:
        line = error.lineno
    else:
        line = next((at.lineno for at in summary.stack[::-1] if at.filename == filename), 0)
    return "\n".join(lines), line or 0


def without_quoted_frames(text: str) -> str:
    """A search in scikit-learn quotes the whole traceback of each fit that failed."""
    return _QUOTED_FRAMES.sub("", text)


def _keep_cells_frames(summary: TracebackException) -> None:
    waiting = [summary]
    while waiting:
        each = waiting.pop()
        each.stack = StackSummary(frame for frame in each.stack if is_cell(frame.filename))
        # An error that a library raised and caught by itself would come before the learner's line.
        for link in ("__cause__", "__context__"):
            earlier = getattr(each, link)
            if earlier and not any(is_cell(frame.filename) for frame in earlier.stack):
                setattr(each, link, None)
        waiting += filter(None, [each.__cause__, each.__context__, *(each.exceptions or [])])
