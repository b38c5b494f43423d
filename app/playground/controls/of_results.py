"""The controls that change how a fit is shown and judged, and never the fit."""

from boundarylab.figure.controls import (
    Button,
    Control,
    Group,
    Note,
    Row,
    Segments,
    Select,
    Slider,
    Toggle,
)
from boundarylab.playground.controls.special import Held, InEffect
from boundarylab.playground.data import planes
from boundarylab.playground.data.rows import Data
from boundarylab.playground.data.state import DataState
from boundarylab.playground.fitting import tuning
from boundarylab.playground.fitting.decisions import own_threshold
from boundarylab.playground.models import MODELS
from boundarylab.playground.settings import Settings
from boundarylab.plots.names import clipped

LONGEST_NAME_IN_A_PAIR = 24


def picture(owner: Settings, state: DataState) -> list[Control]:
    """Nothing, while the plot shows every input."""
    data, kind = state.data(), state.plane().kind
    found: list[Control] = [Segments("view")] if data.source.n_inputs > 2 else []
    if kind != "slice":
        return found
    found.append(Group("Where the slice lies", _held(owner, state), open=False))
    if data.telling_pairs:
        found.append(Group("Pairs that part the classes best", _pairs(data), open=False))
    return found


def decision(owner: Settings, data: Data, span: tuple[float, float]) -> list[Control]:
    classes = {name: index for index, name in enumerate(data.short_names)}
    found: list[Control] = [Select("positive", options=classes), Toggle("decide")]
    if not owner.is_deciding:
        return found
    own = own_threshold(MODELS[owner.model], data)
    label = f"Threshold on the {MODELS[owner.model].scale}"
    if own is None and owner.threshold is None:
        label = "Threshold: move it to apply it"
    return [
        *found,
        Slider("threshold", label, sum(span) / 2 if own is None else own, span=span),
        Button("own_rule", "Use the model's own rule", enabled=owner.threshold is not None),
    ]


def cross_validation(owner: Settings) -> list[Control]:
    found: list[Control] = [Toggle("cross_validate")]
    if not owner.cross_validate:
        return found
    spec = owner.spec()
    options = {option.parameter.label: name for name, option in tuning.tunable(spec).items()}
    if len(options) > 1:
        found.append(InEffect("tuned", value=tuning.tuned_name(spec, owner.tuned), options=options))
    found += [Segments("scoring"), Slider("folds")]
    if owner.threshold is not None and owner.scoring == "accuracy":
        found.append(Note("The curve's errors are by the model's own rule, not by your threshold."))
    if not spec.get("penalty", True):
        found.append(Note("The curve is of fits with a penalty. Using the best turns that on."))
    return [*found, Button("use_best", "Use the best", primary=True)]


def _held(owner: Settings, state: DataState) -> list[Control]:
    data = state.data()
    source, ranges = data.source, data.ranges.tolist()
    buttons = Row(
        Button("hold_at_picked", "At the picked row", enabled=owner.selected is not None),
        Button("hold_at_typical", "Typical", enabled=bool(owner.held)),
    )
    return [
        buttons,
        *(
            Held(
                column,
                clipped(source.names[column]),
                source.decoded(column, value),
                (ranges[column][0], ranges[column][1]),
                source.categories.get(column, ()),
            )
            for column, value in planes.held_values(data, state.layout().axes, owner.held).items()
        ),
    ]


def _pairs(data: Data) -> list[Control]:
    names = [clipped(name, LONGEST_NAME_IN_A_PAIR) for name in data.source.names]
    return [
        Button("plot_pair", f"{names[across]} and {names[up]}", argument=rank)
        for rank, (across, up) in enumerate(data.telling_pairs)
    ]
