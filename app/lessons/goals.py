"""What a task asks for, as in `until loss < 0.2 and errors = 0`.

A result that the figure shows is judged as it is shown, so a recall of 0.9497 that reads 95.0% is
at least 0.95. static/scripts/lesson/goals.js makes the same comparisons in the page.
"""

import json
import operator
import re
from functools import lru_cache
from typing import Any, NamedTuple

import param

from boundarylab.figure.base import Figure
from boundarylab.figure.page.player import final_view, to_json
from boundarylab.figure.settings import is_number
from boundarylab.figure.view import as_shown

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_KINDS = {
    int: "a number",
    float: "a number",
    bool: "true or false",
    str: "a word",
    list: "a list",
    dict: "a group of results",
}
_CONDITION = re.compile(r"([\w.]+)\s*(<=|>=|!=|<|>|=)\s*([^\s<>=]+)")


class Condition(NamedTuple):
    name: str  # of a result, or else of a setting. `w.0` is the first item of `w`
    relation: str
    value: Any


def parse_goal(text: str) -> list[Condition]:
    goal = []
    for part in re.split(r"\s+and\s+", text.strip()):
        if not (found := _CONDITION.fullmatch(part)):
            raise ValueError(
                f"A goal ends its line and is written as in “until loss < 0.2”. {part!r} is not."
            )
        try:
            value = json.loads(found[3])
        except ValueError:
            value = found[3]
        if found[2] in _ORDERS and not is_number(value):
            raise ValueError(f"{found[2]} needs a number after it, and {found[3]!r} is not one.")
        goal.append(Condition(found[1], found[2], value))
    return goal


def is_met(goal: list[Condition], figure: Figure) -> bool:
    """Raises ValueError for a condition that no state of the figure could change."""
    known, shown = _known(type(figure), to_json(figure.settings()))
    actual = {name: shown.get(name, _looked_up(name, known)) for name, *_ in goal}
    for condition in goal:
        _check_value(condition, actual[condition.name], figure)
    return all(_holds(actual[name], relation, value) for name, relation, value in goal)


def _check_value(condition: Condition, actual: Any, figure: Figure) -> None:
    name, relation, value = condition
    parameter = figure.parameter(name) if name in figure.setting_names() else None
    if isinstance(parameter, param.Selector) and actual in parameter.objects:
        if relation not in _ORDERS and value not in parameter.objects:
            choices = ", ".join(map(str, parameter.objects))
            raise ValueError(f"{name} is never {value}. Choose from: {choices}.")
    elif None not in (actual, value) and _KINDS[type(actual)] != _KINDS[type(value)]:
        raise ValueError(f"{name} is {_KINDS[type(actual)]}, and {value} is not.")


@lru_cache(1024)  # so that a preview fits again only what a save has changed
def _known(kind: type[Figure], settings: str) -> tuple[Any, dict[str, float]]:
    figure = kind(**json.loads(settings))
    view = final_view(figure)
    return json.loads(to_json(figure.settings() | view.results)), as_shown(view.readouts)


def _holds(actual: Any, relation: str, value: Any) -> bool:
    if relation in _ORDERS:
        return is_number(actual) and _ORDERS[relation](actual, value)
    return bool(actual == value) == (relation == "=")


def _looked_up(name: str, known: Any) -> Any:
    for part in name.split("."):
        if known is None:  # a result that this state does not have
            break
        if isinstance(known, list):
            known = {str(index): item for index, item in enumerate(known)}
        if not isinstance(known, dict) or part not in known:
            choices = f" Choose from: {', '.join(known)}." if isinstance(known, dict) else ""
            raise ValueError(f"The figure has no result or setting called {name!r}.{choices}")
        known = known[part]
    return known
