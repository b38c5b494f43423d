"""Which controls are in sight, and which are in each group: data, models, results and exports."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from itertools import combinations

import param

from boundarylab.core.datasets import RECIPES
from boundarylab.core.table import Table
from boundarylab.core.table.errors import MAX_BYTES, MAX_ROWS
from boundarylab.figure.controls import (
    Button,
    Checklist,
    Control,
    FilePicker,
    Group,
    Note,
    NumberBox,
    Row,
    Segments,
    Select,
    Slider,
    Toggle,
)
from boundarylab.playground.controls import file_panel
from boundarylab.playground.data import planes
from boundarylab.playground.data.own_file import OwnFile
from boundarylab.playground.data.rows import Data
from boundarylab.playground.data.state import DataState
from boundarylab.playground.exports import sharing
from boundarylab.playground.fitting import tuning
from boundarylab.playground.fitting.decisions import own_threshold
from boundarylab.playground.models import MODELS, options_of
from boundarylab.playground.settings import SECOND, Settings, plotted
from boundarylab.plots.names import LONGEST_TITLE, clipped, told_apart

FILE_TYPES = ".csv,.tsv,.txt,.xlsx,.arff,.json,text/csv,text/tab-separated-values,text/plain"
FILE_NOTE = (
    f"You can also drop or paste a CSV, TSV or Excel file of up to {MAX_ROWS:,} rows and "
    f"{MAX_BYTES // 10**6} MB. It stays in this browser, unless you share it."
)
TOOLS_WITHOUT_PLACES = {"Pick": "move", "Relabel": "relabel", "Remove": "remove"}
_MOST_LETTERS_IN_SEGMENTS = 32
LONGEST_NAME_IN_A_PAIR = 24
HELD = "held-"  # then an input's position: the name under which its control sends a value
SLIDER_STOPS = 100  # at least


def controls(
    owner: Settings,
    state: DataState,
    file: OwnFile,
    span: tuple[float, float],
    caveats: Sequence[str],
) -> list[Control]:
    """`span` is that of the scores, and `caveats` are why a script's numbers may differ."""
    data = state.data()
    # A group with a new title starts afresh, so the columns of a new file come into sight.
    is_own = owner.dataset == "file"
    results = [*_decision(owner, data, span), *_cross_validation(owner)]
    return [
        *_data_choice(owner),
        *file_panel.panel(owner, file, data.source.table),
        Select("model"),
        *_model_in_sight(owner, data),
        *_tools(owner, data, can_place=state.layout().can_place),
        *_picture(owner, state),
        Group(
            "Your columns and test rows" if is_own else "Data: inputs and test rows",
            _rows(owner, data),
            open=is_own,
        ),
        Group("Model settings", _model_folded(owner, data), open=owner.second_model != "none"),
        Group("Results and decisions", results, open=owner.cross_validate or owner.is_deciding),
        Group("Share and export", _exports(sharing.in_words(owner, data), caveats), open=False),
    ]


def _exports(carried: str, caveats: Sequence[str]) -> list[Control]:
    of_a_file = [Note(f"A link {carried} A project holds the whole table."), Toggle("all_columns")]
    return [
        Row(Button("copy_link", "Copy link"), Button("save_project", "Save project")),
        *(of_a_file if carried else []),
        Row(Button("save_png", "PNG"), Button("save_svg", "SVG"), Button("save_csv", "CSV")),
        Button("open_in_cell", "Open in a cell"),
        Button("save_script", "scikit-learn script"),
        *([Note(" ".join(["The script's numbers may differ.", *caveats]))] if caveats else []),
    ]


def _data_choice(owner: Settings) -> list[Control]:
    listed = owner.parameter("dataset").names
    options = {title: name for title, name in listed.items() if name != "file"}
    if owner.table is not None:
        options[f"File: {clipped(owner.table_name)}"] = "file"
    return [
        Select("dataset", options=options),
        FilePicker("open_file", "Open your own file…", FILE_TYPES, MAX_BYTES),
    ]


def _tools(owner: Settings, data: Data, *, can_place: bool) -> list[Control]:
    found: list[Control] = [Segments("tool", options=None if can_place else TOOLS_WITHOUT_PLACES)]
    if owner.tool in ("add", "brush", "relabel"):
        known = len(data.class_names)
        names = told_apart(data.source.possible_classes, LONGEST_TITLE)
        options = {
            name if index < known else f"{name} (new)": index
            for index, name in enumerate(names[: max(known, owner.new_class) + 1])
        }
        kind = Segments if len("".join(options)) <= _MOST_LETTERS_IN_SEGMENTS else Select
        found.append(kind("new_class", options=options))
    undo = Button("undo", "Undo", enabled=bool(owner.history.past))
    return [*found, Row(undo, Button("redo", "Redo", enabled=bool(owner.history.future)))]


def _rows(owner: Settings, data: Data) -> list[Control]:
    found: list[Control] = []
    if table := data.source.table:
        found += _columns(owner, table, data.source.giveaways)
    elif owner.dataset in RECIPES:
        if owner.dataset == "clusters":
            found.append(Slider("classes"))
        found += [Slider("n", log=True), Slider("noise")]
        found.append(Row(NumberBox("seed"), Button("resample", "New sample")))
    if owner.dataset != "blank":
        found.append(Slider("test_fraction"))
        if owner.test_fraction:
            found.append(NumberBox("split_seed"))
    return [*found, Note(FILE_NOTE)]


def _columns(owner: Settings, table: Table, giveaways: Collection[str]) -> list[Control]:
    """Once the inputs are ticked, the axes are chosen among them."""
    inputs = {name: name for name in table.feature_columns if name != owner.label}
    allowed = {*(owner.inputs or inputs), *plotted(owner)}
    axes = {name: name for name in table.feature_columns if name in allowed}
    unusable = [name for name in table.columns if name not in (*inputs, owner.label)]
    why = f"Not listed, for too many different words or none: {clipped(', '.join(unusable), 120)}."
    return [
        Select("label", options={name: name for name in table.columns}),
        Checklist("inputs", value=plotted(owner), options=inputs, not_in_all=giveaways),
        *[Note(why)] * bool(unusable),
        Select("x", options=axes),
        Select("y", options={"(nothing)": ""} | axes),
    ]


def _model_in_sight(owner: Settings, data: Data) -> list[Control]:
    return [*_options(owner, data, "", (True,)), *_margin_pairs(owner, data)]


def _model_folded(owner: Settings, data: Data) -> list[Control]:
    found = [*_options(owner, data, "", (False,)), Select("second_model")]
    if owner.second_model != "none":
        found += _options(owner, data, SECOND, (True, False))
    return found


def _options(owner: Settings, data: Data, prefix: str, in_sight: tuple[bool, ...]) -> list[Control]:
    spec = owner.spec(prefix)
    found: list[Control] = []
    for name, option in options_of(spec["model"]).items():
        if option.in_sight in in_sight and option.applies(spec):
            found += (
                _gamma(owner, data, prefix)
                if name == "gamma"
                else [option.control_for(prefix + name)]
            )
    return found


def _gamma(owner: Settings, data: Data, prefix: str) -> list[Control]:
    spec = owner.spec(prefix)
    decade = tuning.gamma_decade(spec, data)
    span = (min(decade / 1000, 0.1), max(decade * 1000, 10))
    name, automatic = prefix + "gamma", tuning.automatic_gamma(spec, data)
    if spec["gamma"] is None:
        return [Slider(name, "Kernel γ, from the data", automatic, log=True, span=span)]
    back = Button("automatic_gamma", "Take γ from the data", argument=name)
    return [Slider(name, log=True, span=span), back]


def _margin_pairs(owner: Settings, data: Data) -> list[Control]:
    """Only classes that have training rows have a machine."""
    has_margins = any(MODELS[spec["model"]].is_svm for spec in owner.specs())
    if len(data.class_names) == 2 or not has_margins:
        return []
    pairs = combinations(data.class_sizes.nonzero()[0].tolist(), 2)
    options = {data.pair_name(pair): list(pair) for pair in pairs}
    if not options:
        return []
    wanted = sorted(owner.pair)
    shown = wanted if wanted in options.values() else next(iter(options.values()))
    return [Select("pair", value=shown, options=options)]


def _picture(owner: Settings, state: DataState) -> list[Control]:
    """Nothing, while the plot shows every input."""
    data, kind = state.data(), state.plane().kind
    found: list[Control] = [Segments("view")] if data.source.n_inputs > 2 else []
    if kind != "slice":
        return found
    found.append(Group("Where the slice lies", _held(owner, state), open=False))
    if data.telling_pairs:
        found.append(Group("Pairs that part the classes best", _telling_pairs(data), open=False))
    return found


def _decision(owner: Settings, data: Data, span: tuple[float, float]) -> list[Control]:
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


def _cross_validation(owner: Settings) -> list[Control]:
    found: list[Control] = [Toggle("cross_validate")]
    if not owner.cross_validate:
        return found
    spec = owner.spec()
    options = {option.parameter.label: name for name, option in tuning.tunable(spec).items()}
    if len(options) > 1:
        found.append(Select("tuned", value=tuning.tuned_name(spec, owner.tuned), options=options))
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


def _telling_pairs(data: Data) -> list[Control]:
    names = [clipped(name, LONGEST_NAME_IN_A_PAIR) for name in data.source.names]
    return [
        Button("plot_pair", f"{names[across]} and {names[up]}", argument=rank)
        for rank, (across, up) in enumerate(data.telling_pairs)
    ]


@dataclass(frozen=True)
class Held(Control):
    """One entry of the setting `held`: a slider over a `span`, or a menu of text `values`."""

    column: int
    label: str
    value: float | str
    span: tuple[float, float]
    values: tuple[str, ...] = ()

    def html(self, owner: param.Parameterized) -> str:
        return _held_html(self)


@lru_cache(maxsize=256)  # there may be a hundred, at every move of a drag
def _held_html(held: Held) -> str:
    name, label = f"{HELD}{held.column}", escape(held.label)
    if held.values:
        menu = Select(name, options={value: value for value in held.values})
        kind, inside = "select", menu.inside(None, held.value, label)
    else:
        low, high = held.span
        step = 10.0 ** math.floor(math.log10(max((high - low) / SLIDER_STOPS, 1e-100)))
        slider = Slider(name, span=(math.floor(low / step) * step, math.ceil(high / step) * step))
        kind, inside = "slider", slider.inside(param.Number(step=step), held.value, label)
    return f'<div class="control {kind}" data-control="held">{inside}</div>'
