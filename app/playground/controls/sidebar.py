"""Which controls are in sight, and which are in each group: data, models, results and exports."""

import math
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import combinations
from typing import Any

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
from boundarylab.playground.data.state import WithData
from boundarylab.playground.exports import sharing
from boundarylab.playground.fitting import tuning
from boundarylab.playground.fitting.decisions import own_threshold
from boundarylab.playground.models import MODELS, options_of
from boundarylab.playground.options import Spec
from boundarylab.playground.settings import SECOND, plotted
from boundarylab.playground.view.threshold_charts import ThresholdCharts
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

Controls = Iterator[Control]


def controls(
    owner: WithData, file: OwnFile, charts: ThresholdCharts, caveats: Sequence[str]
) -> list[Control]:
    """`caveats` are why a script's numbers may differ."""
    data, is_own = owner.data(), owner.dataset == "file"
    datasets = {
        title: name for title, name in owner.parameter("dataset").names.items() if name != "file"
    }
    if owner.table is not None:
        datasets[f"File: {clipped(owner.table_name)}"] = "file"
    # A group with a new title starts afresh, so the columns of a new file come into sight.
    rows = "Your columns and test rows" if is_own else "Data: inputs and test rows"
    models = [*_options(owner, data, "", (False,)), Select("second_model")]
    if owner.second_model != "none":
        models += _options(owner, data, SECOND, (True, False))
    positive = Select("positive", options={name: k for k, name in enumerate(data.short_names)})
    results = [*[positive] * (not owner.is_deciding), *_cross_validation(owner)]
    return [
        Select("dataset", options=datasets),
        FilePicker("open_file", "Open your own file…", FILE_TYPES, MAX_BYTES),
        *file_panel.panel(owner, file, data.source.table),
        Select("model"),
        *_options(owner, data, "", (True,)),
        *_margin_pairs(owner, data),
        Toggle("decide"),
        *([*_threshold(owner, data, charts), positive] if owner.is_deciding else []),
        *_tools(owner, data),
        *_picture(owner, data),
        Group(rows, [*_rows(owner, data), Note(FILE_NOTE)], open=is_own),
        Group("Model settings", models, open=owner.second_model != "none"),
        Group("Results and cross-validation", results, open=owner.cross_validate),
        Group("Share and export", [*_exports(sharing.in_words(owner, data), caveats)], open=False),
    ]


def _options(owner: WithData, data: Data, prefix: str, in_sight: tuple[bool, ...]) -> Controls:
    spec = owner.spec(prefix)
    for name, option in options_of(spec["model"]).items():
        if option.in_sight in in_sight and option.applies(spec):
            if name == "gamma":
                yield from _gamma(prefix + name, spec, data)
            else:
                yield option.control_for(prefix + name)


def _gamma(name: str, spec: Spec, data: Data) -> Controls:
    decade, automatic = tuning.gamma_decade(spec, data), tuning.automatic_gamma(spec, data)
    span = (min(decade / 1000, 0.1), max(decade * 1000, 10))
    if spec["gamma"] is None:
        yield Slider(name, "Kernel γ, from the data", automatic, log=True, span=span)
    else:
        yield Slider(name, log=True, span=span)
        yield Button("automatic_gamma", "Take γ from the data", argument=name)


def _margin_pairs(owner: WithData, data: Data) -> Controls:
    if len(data.class_names) > 2 and any(MODELS[spec["model"]].is_svm for spec in owner.specs()):
        # Only classes that have training rows have a machine.
        pairs = combinations(data.class_sizes.nonzero()[0].tolist(), 2)
        if options := {data.pair_name(pair): list(pair) for pair in pairs}:
            wanted = sorted(owner.pair)
            shown = wanted if wanted in options.values() else next(iter(options.values()))
            yield Select("pair", value=shown, options=options)


def _threshold(owner: WithData, data: Data, charts: ThresholdCharts) -> Controls:
    own = own_threshold(MODELS[owner.model], data)
    label = f"Threshold on the {MODELS[owner.model].scale}"
    if own is None and owner.threshold is None:
        label = "Threshold: move it to apply it"
    yield Slider("threshold", label, charts.rest if own is None else own, span=charts.span)
    yield Button("own_rule", "Use the model's own rule", enabled=owner.threshold is not None)


def _tools(owner: WithData, data: Data) -> Controls:
    yield Segments("tool", options=None if owner.layout().can_place else TOOLS_WITHOUT_PLACES)
    if owner.tool in ("add", "brush", "relabel"):
        known = len(data.class_names)
        names = told_apart(data.source.possible_classes, LONGEST_TITLE)
        options = {
            name if index < known else f"{name} (new)": index
            for index, name in enumerate(names[: max(known, owner.new_class) + 1])
        }
        kind = Segments if len("".join(options)) <= _MOST_LETTERS_IN_SEGMENTS else Select
        yield kind("new_class", options=options)


def _picture(owner: WithData, data: Data) -> Controls:
    """Nothing, while the plot shows every input."""
    if data.source.n_inputs > 2:
        yield Segments("view")
    if owner.plane().kind != "slice":
        return
    yield Group("Where the slice lies", [*_slice(owner, data)], open=False)
    names = [clipped(name, LONGEST_NAME_IN_A_PAIR) for name in data.source.names]
    if pairs := [f"{names[across]} and {names[up]}" for across, up in data.telling_pairs]:
        buttons = [Button("plot_pair", pair, argument=rank) for rank, pair in enumerate(pairs)]
        yield Group("Pairs that part the classes best", buttons, open=False)


def _slice(owner: WithData, data: Data) -> Controls:
    yield Row(
        Button("hold_at_picked", "At the picked row", enabled=owner.selected is not None),
        Button("hold_at_typical", "Typical", enabled=bool(owner.held)),
    )
    for column, value in planes.held_values(data, owner.layout().axes, owner.held).items():
        choices = data.source.categories.get(column) or tuple(data.ranges[column].tolist())
        yield _held(f"{HELD}{column}", data.source.names[column], value, choices)


@lru_cache(maxsize=256)  # there may be a hundred
def _held(name: str, title: str, value: float | str, choices: tuple[Any, ...]) -> Control:
    """One entry of the setting `held`: a menu of words, or a slider between two numbers."""
    label = escape(clipped(title))
    if isinstance(value, str):
        kind, inside = (
            "select",
            Select(name, options={v: v for v in choices}).inside(None, value, label),
        )
    else:
        low, high = choices
        step = 10.0 ** math.floor(math.log10(max((high - low) / SLIDER_STOPS, 1e-100)))
        slider = Slider(name, span=(math.floor(low / step) * step, math.ceil(high / step) * step))
        kind, inside = "slider", slider.inside(param.Number(step=step), value, label)
    return file_panel.Shown(f'<div class="control {kind}" data-control="held">{inside}</div>')


def _rows(owner: WithData, data: Data) -> Controls:
    if table := data.source.table:
        yield from _columns(owner, table, data.source.giveaways)
    elif owner.dataset in RECIPES:
        if owner.dataset == "clusters":
            yield Slider("classes")
        yield from (Slider("n", log=True), Slider("noise"))
        yield Row(NumberBox("seed"), Button("resample", "New sample"))
    if owner.dataset != "blank":
        yield Slider("test_fraction")
        if owner.test_fraction:
            yield NumberBox("split_seed")


def _columns(owner: WithData, table: Table, giveaways: Collection[str]) -> Controls:
    """Once the inputs are ticked, the axes are chosen among them."""
    inputs = {name: name for name in table.feature_columns if name != owner.label}
    yield Select("label", options={name: name for name in table.columns})
    yield Checklist("inputs", value=plotted(owner), options=inputs, not_in_all=giveaways)
    if unusable := [name for name in table.columns if name not in (*inputs, owner.label)]:
        listed = clipped(", ".join(unusable), 120)
        yield Note(f"Not listed, for too many different words or none: {listed}.")
    allowed = {*(owner.inputs or inputs), *plotted(owner)}
    axes = {name: name for name in table.feature_columns if name in allowed}
    yield from (Select("x", options=axes), Select("y", options={"(nothing)": ""} | axes))


def _cross_validation(owner: WithData) -> Controls:
    yield Toggle("cross_validate")
    if not owner.cross_validate:
        return
    spec = owner.spec()
    options = {option.parameter.label: name for name, option in tuning.tunable(spec).items()}
    if len(options) > 1:
        yield Select("tuned", value=tuning.tuned_name(spec, owner.tuned), options=options)
    yield from (Segments("scoring"), Slider("folds"))
    if owner.threshold is not None and owner.scoring == "accuracy":
        yield Note("The curve's errors are by the model's own rule, not by your threshold.")
    if not spec.get("penalty", True):
        yield Note("The curve is of fits with a penalty. Using the best turns that on.")
    yield Button("use_best", "Use the best", primary=True)


def _exports(carried: str, caveats: Sequence[str]) -> Controls:
    yield Row(Button("copy_link", "Copy link"), Button("save_project", "Save project"))
    if carried:
        yield Note(f"A link {carried} A project holds the whole table.")
        yield Toggle("all_columns")
    yield Row(Button("save_png", "PNG"), Button("save_svg", "SVG"), Button("save_csv", "CSV"))
    yield Button("open_in_cell", "Open in a cell")
    yield Button("save_script", "scikit-learn script")
    if caveats:
        yield Note(" ".join(["The script's numbers may differ.", *caveats]))
