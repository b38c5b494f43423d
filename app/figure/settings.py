"""Checks a setting against its Parameter, in words meant for a teacher rather than a programmer."""

import json
from typing import Any

import param

# Of settings that are stored. The versions differ only for the playground: see its migrations.py.
VERSION = 3
# This ends the attribute of a setting whose name, such as `start`, a figure needs for itself.
ASIDE = "__"


class Rejected(ValueError):
    """An input that a widget turns down. The message is shown, and the state stays as it was."""


def cost_setting(default: float, slider: tuple[float, float] = (0.01, 1000)) -> Any:
    """The Parameter `C` of a figure with a soft margin."""
    return param.Number(
        default, bounds=(1e-6, 1e9), softbounds=slider, label="Cost C",
        doc="The price of a unit of slack.",
    )  # fmt: skip


def omissions(*layers: str) -> Any:
    """The Parameter `omit`, by which a lesson brings in the parts of a picture one at a time."""
    return param.ListSelector([], objects=list(layers), doc="The layers to leave out of the view.")


def labels_setting() -> Any:
    return param.Boolean(False, doc="Name things on the plot, where there is room, not below it.")


def name_of(parameter: Any) -> str:
    return str(parameter.name).removesuffix(ASIDE)


def checked(parameter: Any, value: Any) -> Any:
    """The value as the Parameter stores it."""
    if value is None and parameter.allow_None:
        return None
    if isinstance(parameter, param.ListSelector):
        if isinstance(value, list) and all(name in parameter.objects for name in value):
            return value
    elif isinstance(parameter, param.Selector):
        matches = [option for option in parameter.objects if _equal(option, value)]
        if matches:
            return matches[0]
    elif isinstance(parameter, param.Number):
        low, high = parameter.bounds or (None, None)
        whole = isinstance(parameter, param.Integer)
        if (
            is_number(value)
            and (low is None or value >= low)
            and (high is None or value <= high)
            and (not whole or value == int(value))
        ):
            return int(value) if whole else value
    elif isinstance(value, _plain_type(parameter)):
        return value
    shown = json.dumps(value, ensure_ascii=False, default=repr)
    shown = shown if len(shown) <= 60 else shown[:59] + "…"
    raise Rejected(f"{name_of(parameter)} must be {expected(parameter)}, not {shown}.")


def expected(parameter: Any) -> str:
    """The values that a Parameter takes."""
    if isinstance(parameter, param.Selector):
        amount = "a list of any" if isinstance(parameter, param.ListSelector) else "one"
        return f"{amount} of {', '.join(map(str, parameter.objects))}"
    if isinstance(parameter, param.Number):
        kind = "a whole number" if isinstance(parameter, param.Integer) else "a number"
        low, high = parameter.bounds or (None, None)
        if low is not None and high is not None:
            return f"{kind} from {low:.10g} to {high:.10g}"
        if low is not None:
            return f"{kind}, at least {low:.10g}"
        return kind if high is None else f"{kind}, at most {high:.10g}"
    names = {bool: "true or false", list: "a list", dict: "an object", str: "text", object: "JSON"}
    return names[_plain_type(parameter)]


def from_text(parameter: Any, text: str) -> Any:
    """The value that text in an address stands for: itself for a name, and otherwise JSON."""
    if isinstance(parameter, param.String):
        return text
    if isinstance(parameter, param.ListSelector) and not text.startswith("["):
        return text.replace(",", " ").split()
    if isinstance(parameter, param.Selector) and text in parameter.objects:
        return text
    listed = isinstance(parameter, param.List) and not text.startswith(("[", "null"))
    try:
        return json.loads(f"[{text}]" if listed else text)
    except (ValueError, RecursionError):
        try:
            return float(text)  # also reads .5 and 1.
        except ValueError:
            return text


def is_number(value: object) -> bool:
    """Whether this is a number that arithmetic can use: finite, and not true or false."""
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300


def _equal(option: object, value: object) -> bool:
    return option == value and isinstance(option, bool) == isinstance(value, bool)


def _plain_type(parameter: Any) -> type:
    kinds = {param.Boolean: bool, param.List: list, param.Dict: dict, param.String: str}
    # A bare Parameter takes any JSON, which its figure must check.
    return next((plain for kind, plain in kinds.items() if isinstance(parameter, kind)), object)
