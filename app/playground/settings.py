"""The playground's whole state."""

from copy import copy
from dataclasses import fields
from itertools import product
from types import SimpleNamespace
from typing import Any, TypeAlias

import param

from boundarylab.core.datasets import RECIPES, TABLES
from boundarylab.core.table import Reading
from boundarylab.core.table.errors import MAX_ROWS
from boundarylab.figure import editor
from boundarylab.figure.widget import SeededWidget
from boundarylab.playground.models import MODELS, options_of
from boundarylab.playground.options import Spec
from boundarylab.plots.look import MAX_CLASSES

READING = tuple(field.name for field in fields(Reading))
DECODING = ("encoding", "sheet")  # these make `table` of the file's bytes
PARSING = tuple(name for name in READING if name not in DECODING)  # and these make rows of it
SECOND = "second_"  # begins the name of each of the second model's settings

_BUILT_IN = {entry.title: name for kind in (TABLES, RECIPES) for name, entry in kind.items()}
_MODEL_NAMES = {model.title: name for name, model in MODELS.items()}
_OPTIONS = {name: option for model in MODELS for name, option in options_of(model).items()}


def _setting(label: str, doc: str) -> Any:
    return param.Parameter(None, label=label, doc=f"Your file: {doc} With null it is worked out.")


class ReadingSettings(param.Parameterized):
    header = _setting("Header", "the line of the columns' names from 1, or true or false.")
    footer = _setting("Leave out at the end", "how many rows at the end to leave out.")
    separator = _setting("Separator", "one character, or “tabs” or “whitespace” for runs of them.")
    decimal = _setting("Decimal mark", "“.” or “,”.")
    encoding = _setting("Encoding", "an encoding's name, such as “cp1251”.")
    missing = _setting("Marks for a missing value", "a list of the marks for a missing value.")
    sheet = _setting("Sheet", "a workbook's sheet, by name or by position from 0.")
    types = _setting("Types", "“text” or “number” for each column that it names.")


class Settings(SeededWidget, ReadingSettings):
    dataset: Any = param.Selector(
        objects=_BUILT_IN | {"Blank page": "blank", "Your file": "file"},
        label="Data",
        doc="Where the rows come from. “file” is the setting table.",
    )
    table = param.String(None, doc="Your own table, as the text of a CSV or TSV file.")
    table_bytes = param.String(
        None, doc="The workbook or other file that table was made of, in base 64; null for UTF-8."
    )
    table_name = param.String("Your table", doc="What the menu calls your table.")
    all_columns = param.Boolean(
        False,
        label="Links carry every column",
        doc="Whether a link or a snippet carries all of table, and not just the columns in use.",
    )
    x = param.String(TABLES["penguins"].features[0], label="Across", doc="A feature's column.")
    y = param.String(
        TABLES["penguins"].features[1], label="Up", doc="The other feature's column, or empty."
    )
    label = param.String(TABLES["penguins"].label, label="Label", doc="The column of classes.")
    inputs = param.List(
        None,
        label="Inputs of the model",
        doc="The names of the columns that the model uses; null for the plotted ones.",
    )
    view: Any = param.Selector(
        objects={"Slice": "slice", "Components": "components"},
        label="Picture of many inputs",
        doc="How a model of more than two inputs is drawn.",
    )
    held = param.Dict(
        {},
        doc="The slice's value of each input that is not plotted, by name. "
        "One that is left out has its median, or its commonest value.",
    )
    n = param.Integer(
        200,
        bounds=(MAX_CLASSES, MAX_ROWS),
        softbounds=(20, 10_000),
        label="Size",
        doc="Made-up data: how many points.",
    )
    noise = param.Number(
        1.0,
        bounds=(0, 100),
        softbounds=(0, 3),
        step=0.05,
        label="Noise",
        doc="Made-up data: the scatter, as a multiple of the usual.",
    )
    classes = param.Integer(
        3, bounds=(2, MAX_CLASSES), label="Classes", doc="How many classes “clusters” has."
    )
    edits = param.List(
        doc="Changed rows as [row, x, y, class] or [row, class], and removed ones as [row], "
        "from 0. Values in columns that are not the plotted ones are [row, {name: value}, class]."
    )
    added = param.List(doc="Points added by hand, as [x, y, class] with classes from 0.")
    drawing = param.List(doc="The points of the blank page, while other data is shown.")
    set_aside = param.Dict({}, doc="The set-up and edits of each data set that is not on show.")
    limits = editor.limits_setting()
    test_fraction = param.Number(
        0.0,
        bounds=(0, 0.99),
        softbounds=(0, 0.9),
        step=0.05,
        label="Share held out for testing",
        doc="The share of each class that is kept out of training. 0 trains on every row.",
    )
    split_seed = param.Integer(
        0, bounds=(0, 10**9), label="Seed of the split", doc="Which rows are held out."
    )
    test_rows = param.List(None, doc="The rows to hold out, from 0; null draws them by the seed.")

    tool: Any = param.Selector(
        objects={name.title(): name for name in ("move", "add", "brush", "relabel", "remove")},
        label="Points",
        doc="What a tap or a drag on the plot does.",
    )
    new_class = param.Integer(
        0, bounds=(0, MAX_CLASSES - 1), label="Class", doc="The class that the tools give."
    )
    selected = param.Integer(
        None, bounds=(0, None), doc="The picked row, from 0. Added points follow the data set's."
    )
    pair = param.List([0, 1], label="Margins of", doc="SVM: the two classes whose margins show.")

    model: Any = param.Selector(objects=_MODEL_NAMES, label="Model", doc="The classifier.")
    second_model: Any = param.Selector(
        objects={"None": "none"} | _MODEL_NAMES,
        label="Second model",
        doc="Another classifier, on the same data.",
    )
    positive = param.Integer(
        1,
        bounds=(0, MAX_CLASSES - 1),
        label="Positive class",
        doc="The class that precision, recall, AUC and the threshold are of.",
    )
    decide = param.Boolean(
        False,
        label="Choose a threshold",
        doc="Show the scores and the ROC and precision–recall curves. A threshold does so too.",
    )
    threshold = param.Number(
        None,
        bounds=(-1e12, 1e12),
        softbounds=(0, 1),
        step=0.01,
        label="Threshold",
        doc="The probability above which a row is called positive, or the score for an SVM; "
        "null for the model's own rule.",
    )
    cross_validate = param.Boolean(
        False, label="Cross-validate", doc="Cross-validate the first model on the training rows."
    )
    tuned: Any = param.Selector(
        objects={
            option.parameter.label: name for name, option in _OPTIONS.items() if option.tuning
        },
        label="Setting to try",
        doc="What the curve varies. If the model lacks it, the model's own first choice.",
    )
    scoring: Any = param.Selector(
        objects={"Error": "accuracy", "AUC": "roc_auc", "Log loss": "neg_log_loss"},
        label="Judge by",
        doc="What cross-validation measures.",
    )
    folds = param.Integer(
        5, bounds=(2, 20), softbounds=(2, 10), label="Folds", doc="The number of folds."
    )

    @classmethod
    def defaults(cls) -> dict[str, Any]:
        return {name: copy(cls.param[name].default) for name in cls.setting_names()}

    @property
    def is_deciding(self) -> bool:
        return bool(MODELS[self.model].scale) and (self.decide or self.threshold is not None)

    def threshold_of(self, spec: Spec) -> float | None:
        """It is on the first model's scale, so a second with another keeps its own rule."""
        alike = MODELS[spec["model"]].scale == MODELS[self.model].scale
        return self.threshold if alike and self.is_deciding else None

    def spec(self, prefix: str = "") -> Spec:
        """The settings of the first model, or with `SECOND` of the second."""
        model = getattr(self, prefix + "model")
        return {name: getattr(self, prefix + name) for name in ("model", *options_of(model))}

    def specs(self) -> list[Spec]:
        return [self.spec()] if self.second_model == "none" else [self.spec(), self.spec(SECOND)]


State: TypeAlias = Settings | SimpleNamespace  # the settings as they are, or as they are to be


def plotted(state: State) -> list[str]:
    return [state.x, state.y] if state.y else [state.x]


for _prefix, (_name, _option) in product(("", SECOND), _OPTIONS.items()):
    _parameter = copy(_option.parameter)
    _parameter.doc = f"As {_name}, for the second model." if _prefix else _parameter.doc
    Settings.param.add_parameter(_prefix + _name, _parameter)
