"""The widget that a lesson's ```figure fence makes. Its code runs as it would in a cell."""

import json
import pickle
from functools import lru_cache
from pathlib import Path

from boundarylab.cell.link import fragment_for
from boundarylab.cell.runner import Runner
from boundarylab.cell.workspace import Workspace
from boundarylab.figure.page.player import final_view
from boundarylab.live.widgets import LiveFigure, figure_class


class CodeError(ValueError):
    """Its arguments are the words, and the line of the fence or 0."""

    def __str__(self) -> str:
        return str(self.args[0])


def fence_class(code: str, folder: str, *names: str) -> type[LiveFigure]:
    """`names` are those of the files in the folder that the code is given."""
    files = {name: Path(folder, name).read_bytes() for name in names}
    said: dict[str, tuple[str, int]] = {}
    runner = Runner(lambda kind, text, line: said.update({kind: (text, line)}), draws_figures=False)
    runner.run(code, workspace=Workspace(folder))
    if "error" in said:
        (text, line), (advice, _) = said["error"], said.get("advice", ("", 0))
        raise CodeError(f"{text}\n{advice}".strip(), line)
    if len(runner.figures) != 1:
        calls = f"makes {len(runner.figures)}" if runner.figures else "has none"
        raise CodeError(f"A figure's code ends in one explore or interact, and this {calls}.", 0)
    (running,) = runner.figures.values()
    made = type(running.player.figure)
    assert issubclass(made, LiveFigure)
    return figure_class(
        made.plan,
        lambda figure: running.lend(lambda: made.drawing(figure)),
        lambda: fragment_for(code, files),
    )


_recent_class = lru_cache(8)(fence_class)


def answer_the_build(folder: str, settings: str, code: str, *names: str) -> str:
    """The view of these settings or, with none, the figure's plan, for figure_server.py."""
    found: object
    try:
        kind = _recent_class(code, folder, *names)
        found = final_view(kind(**json.loads(settings))) if settings else kind.plan
    except CodeError as error:
        found = error.args
    return pickle.dumps(found, protocol=4).hex()
