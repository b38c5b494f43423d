"""What a run sends to the page, and the caps on it.

Code can get round these caps, so static/scripts/cell/sandbox.js holds a run to its own.
"""

import io
from collections.abc import Callable

from boundarylab.plots.picture import Live, Picture

# The kind of output, its text, and the learner's line that it is about, or 0.
Send = Callable[[str, str, int], object]

MAX_PRINTED = 50_000
MAX_ENDING = 2_000  # of what is printed past that
MAX_REPORT = 10_000
MAX_PLOTS = 50  # tables too
MAX_PLOT_SIZE = 1_500_000
_TOO_DETAILED = "This plot is too detailed for a cell. Draw fewer points."


class Output:
    """Sends each piece at once: while Python is busy, nothing could flush a buffer."""

    def __init__(self, send: Send, start: Callable[[Live], tuple[str, int]] | None = None) -> None:
        """`start` takes a live figure, and gives its first state and its key."""
        self._send, self._start = send, start
        self.begin()

    def begin(self) -> None:
        self._printed = self._plots = 0
        self._ending = ""
        self._shown: list[Picture | None] = []  # None once its run has ended
        self._drawn_on: dict[int, Picture] = {}  # since they were sent, by their places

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

    def end_drawing(self) -> None:
        drawn_on, self._drawn_on, self._shown = self._drawn_on, {}, [None] * len(self._shown)
        for place, picture in drawn_on.items():
            if len(html := picture.html) <= MAX_PLOT_SIZE:
                self._send("replot", html, place)
            else:
                self.report("note", _TOO_DETAILED)

    def show(self, picture: Picture | Live) -> None:
        if isinstance(picture, Picture) and picture in self._shown:
            self._drawn_on[self._shown.index(picture)] = picture
            return
        html = picture.html if isinstance(picture, Picture) else ""
        if len(html) > MAX_PLOT_SIZE:
            raise ValueError(_TOO_DETAILED)
        self._plots += 1
        if self._plots <= MAX_PLOTS and isinstance(picture, Picture):
            self._shown.append(picture)
            self._send("plot", html, 0)
        elif self._plots <= MAX_PLOTS and isinstance(picture, Live) and self._start:
            self._send("figure", *self._start(picture))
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
