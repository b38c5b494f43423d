"""Whether a reader has a way to do a task, tried by handling the figure as they might."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import param

from boundarylab.figure.base import Figure
from boundarylab.figure.controls import Action, Button, Control, Group, Row, Setting
from boundarylab.figure.events import Pointer
from boundarylab.figure.page.player import final_view
from boundarylab.site.lessons.goals import Condition, is_met
from boundarylab.site.lessons.staging import Stage

Attempt = Callable[[Figure], object]
_ITEMS_TRIED = 2


def out_of_reach(stage: Stage, answer: dict[str, Any], goal: list[Condition]) -> list[str]:
    """The hidden controls that an answer needs, if no one move stands in for them."""
    controls = list(_leaves(stage.figure().controls()))
    shown = [c for c in controls if not {c.name, "controls"} & set(stage.hidden)]
    left = answer.keys() & {c.name for c in controls if isinstance(c, Setting) and c not in shown}
    if not left:
        return []
    the_rest: Attempt = partial(_set, {name: answer[name] for name in answer.keys() - left})
    moved = []
    for attempt in [the_rest, *_attempts(stage, shown)]:
        figure = stage.figure()
        with suppress(ValueError):
            attempt(figure)
        changed = {name for name, now in figure.settings().items() if now != stage.settings[name]}
        # Whoever can move the points can make any data set.
        left -= changed | ({"dataset"} if "points" in changed else set())
        if not left:
            return []
        moved += [figure] if changed else []
    return [] if any(is_met(goal, figure) for figure in moved) else sorted(left)


def _leaves(controls: Sequence[Control]) -> Iterator[Setting | Action]:
    for control in controls:
        if isinstance(control, Row | Group):
            yield from _leaves(control.controls)
        elif isinstance(control, Setting | Action):
            yield control


def _attempts(stage: Stage, shown: list[Setting | Action]) -> Iterator[Attempt]:
    for control in shown:
        if isinstance(control, Button):
            yield partial(_press, control)
        elif isinstance(control, Setting):
            for value in _extremes(stage.kind.parameter(control.name)):
                yield partial(_set, {control.name: value})
    for plot, scene in enumerate(final_view(stage.figure()).plots):
        places = scene.box.from_unit([(0.3, 0.35), (0.7, 0.6)]).tolist()
        for start, end in (places, places[::-1]):
            for name, _, xy in scene.handles:
                for item, place in enumerate(xy.reshape(-1, 2)[:_ITEMS_TRIED].tolist()):
                    yield partial(_handle, _drag(place, end, name, item, plot))
                    yield partial(_handle, [Pointer("tap", place[0], place[1], name, item, plot)])
            yield partial(_handle, _drag(start, end, None, 0, plot))
            yield partial(_handle, [Pointer("tap", start[0], start[1], plot=plot)])


def _extremes(parameter: Any) -> list[Any]:
    if isinstance(parameter, param.Number):
        return [bound for bound in parameter.get_soft_bounds() if bound is not None]
    return list(parameter.objects) if isinstance(parameter, param.Selector) else [True, False]


def _set(settings: dict[str, Any], figure: Figure) -> None:
    figure.set(**settings)


def _press(button: Button, figure: Figure) -> None:
    getattr(figure, button.name)(*([] if button.argument is None else [button.argument]))
    if final_view(figure).playing:
        figure.tick()


def _drag(
    start: list[float], end: list[float], handle: str | None, item: int, plot: int
) -> list[Pointer]:
    grab = Pointer("grab", start[0], start[1], handle, item, plot)
    moved = grab._replace(x=end[0], y=end[1])
    return [grab, moved._replace(phase="drag"), moved._replace(phase="drop")]


def _handle(events: list[Pointer], figure: Figure) -> None:
    for event in events:
        figure.pointer(event)
