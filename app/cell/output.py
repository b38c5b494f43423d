"""What a run sends to the page, and the caps on it.

Code can get round these caps, so static/scripts/cell/sandbox.js holds a run to its own.
"""

import io
from collections.abc import Callable

from boundarylab.plots.picture import Picture

# The kind of output, its text, and the learner's line that it is about, or 0.
Send = Callable[[str, str, int], object]

MAX_PRINTED = 50_000
MAX_ENDING = 2_000  # of what is printed past that
MAX_REPORT = 10_000
MAX_PLOTS = 50  # tables too
MAX_PLOT_SIZE = 1_500_000


class Output:
    """Sends each piece at once: while Python is busy, nothing could flush a buffer."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self.begin()

    def begin(self) -> None:
        self._printed = self._plots = 0
        self._ending = ""

    def write(self, kind: str, text: str) -> None:
        room = MAX_PRINTED - self._printed
        self._printed += len(text)
        if text and room > 0:
            self._send(kind, text[:room], 0)
        if room < len(text):
            self._ending = (self._ending + text[max(room, 0) :])[-MAX_ENDING:]
        if 0 <= room < len(text):
            limit = f"Output is limited to {MAX_PRINTED:,} characters."
            self.report("note", f"{limit} Of the rest, only the end will be shown.")

    def end_printing(self) -> None:
        """Send the last lines that the cap held back: after a long loop, they are the results."""
        ending, self._ending = self._ending, ""
        if len(ending) == MAX_ENDING:
            ending = ending.partition("\n")[2] or ending
        if ending:
            self._send("stdout", ending, 0)

    def show(self, picture: Picture) -> None:
        if len(picture.html) > MAX_PLOT_SIZE:
            raise ValueError("This plot is too detailed for a cell. Draw fewer points.")
        self._plots += 1
        if self._plots <= MAX_PLOTS:
            self._send("plot", picture.html, 0)
        elif self._plots == MAX_PLOTS + 1:
            limit = f"Output is limited to {MAX_PLOTS} plots and tables."
            self.report("note", f"{limit} The rest are left out.")

    def report(self, kind: str, text: str, line: int = 0) -> None:
        """Send a value, an error, a verdict or a note, even after printing has met its cap."""
        if (extra := len(text) - MAX_REPORT) > 0:
            half = MAX_REPORT // 2
            text = f"{text[:half]}\n… {extra:,} characters left out …\n{text[-half:]}"
        self._send(kind, text, line)

    def advise(self, sentences: list[str]) -> None:
        """Each is a paragraph, with code between backticks."""
        if sentences:
            self.report("advice", "\n".join(sentences))


class Stream(io.TextIOBase):
    """Stands in for sys.stdout or sys.stderr."""

    encoding = "utf-8"

    def __init__(self, output: Output, kind: str) -> None:
        self._output, self._kind = output, kind

    def writable(self) -> bool:
        return True

    def write(self, text: str, /) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._output.write(self._kind, text)
        return len(text)
