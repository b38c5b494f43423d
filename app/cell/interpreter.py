"""Lends Python to a learner's code, and afterwards takes back what the next run relies on."""

import builtins
import io
import sys
import warnings
from collections.abc import Callable
from types import FrameType, ModuleType
from typing import Any, NoReturn, TypeVar

from boundarylab.cell import libraries, ownership, settings
from boundarylab.cell.output import Output, Stream
from boundarylab.plots.picture import Picture
from boundarylab.plots.values import display

FILENAME = "<cell>"
Result = TypeVar("Result")
_IN_BROWSER = sys.maxsize < 2**32
_real_import = builtins.__import__


class NoKeyboard(io.TextIOBase):
    def read(self, size: int | None = -1, /) -> NoReturn:
        raise EOFError("a cell cannot ask for input. Put the value in the code, as in n = 5.")

    readline = read


def lend_interpreter(
    work: Callable[[], Result], main: ModuleType, output: Output, style: dict[str, Any]
) -> Result:
    """This is no context manager, because contextlib calls builtins before they are restored."""
    built_in, system = vars(builtins), vars(sys)
    lent = {
        "stdin": NoKeyboard(),
        "stdout": Stream(output, "stdout"),
        "stderr": Stream(output, "stderr"),
    }
    saved_built_in, saved_streams = dict(built_in), {name: system[name] for name in lent}
    saved_main, depth = sys.modules["__main__"], sys.getrecursionlimit()
    system.update(lent)
    libraries.lend_matplotlib(style)
    if _IN_BROWSER:
        libraries.refuse_downloads()
    built_in.update(__import__=_import, display=display)
    sys.modules["__main__"], Picture.viewer = main, output.show
    with warnings.catch_warnings():  # Each run is warned anew, whatever the last one silenced.
        _show_warnings()
        try:
            return work()
        finally:
            for name in built_in.keys() - saved_built_in.keys():
                del built_in[name]
            built_in.update(saved_built_in)
            system.update(saved_streams)
            sys.setrecursionlimit(depth)
            sys.modules["__main__"], Picture.viewer = saved_main, None
            libraries.take_back_matplotlib(style)
            output.end_printing()
            output.end_drawing()


def _import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> ModuleType:
    """Give a learner NumPy with 64-bit integers. Code that needs no NumPy does not wait for it."""
    is_learners = ownership.is_learners(sys._getframe(1))
    if is_learners and name.partition(".")[0] == "IPython":
        return libraries.ipython(name if fromlist else "IPython")
    module = _real_import(name, globals, locals, fromlist, level)
    if _IN_BROWSER and name.startswith("urllib"):
        libraries.refuse_downloads()
    if is_learners:
        settings.note_defaults()
    # pandas may come through scikit-learn, after the learner's last import.
    is_whole_pandas = name == "pandas" and hasattr(module, "__all__")
    if not (_IN_BROWSER and (is_learners or is_whole_pandas)):
        return module
    if "numpy" not in sys.modules and not name.startswith("boundarylab"):
        return module
    from boundarylab.cell.stand_ins import stand_in

    return stand_in(module)


def _show_warnings() -> None:
    """Name the learner's line, and not the library's, and warn once for each such line."""
    shown = set()

    def show(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        frame: FrameType | None = sys._getframe()
        while frame and not ownership.is_cell(frame.f_code.co_filename):
            frame = frame.f_back
        place = f"Line {frame.f_lineno}: " if frame else ""
        if frame and frame.f_code.co_filename != FILENAME:
            place = f"{frame.f_code.co_filename[1:-1]}, {place}".capitalize()
        if (text := f"{place}{category.__name__}: {message}") not in shown:
            shown.add(text)
            from boundarylab.cell.errors import without_quoted_frames

            print(without_quoted_frames(text), file=sys.stderr)

    warnings.showwarning = show
    warnings.simplefilter("always", append=True)
    # Python hides these unless the learner made the call, which integers.py does for them.
    warnings.filterwarnings("always", category=DeprecationWarning, module=r"boundarylab\.cell")
    libraries.hide_false_warnings()
