"""The playground's fits as `boundarylab` code for a cell, with a file of the rows if need be."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from boundarylab.cell import link
from boundarylab.core.datasets import RECIPES, TABLES
from boundarylab.figure.settings import Rejected
from boundarylab.playground import models
from boundarylab.playground.data.rows import Data
from boundarylab.playground.data.sources import RECIPE_SETTINGS
from boundarylab.playground.exports import code, spreadsheet
from boundarylab.playground.fitting import warnings
from boundarylab.playground.settings import Settings
from boundarylab.playground.view.model_view import ModelView
from boundarylab.playground.view.reports import PARTS

LONGEST_FILE_NAME = 40
TOO_MANY_ROWS = (
    "These rows are too many for a link. Save the CSV and attach it to a cell, "
    "or save the scikit-learn script."
)


class CellProgram:
    """Gathers the lines, with the names that they import and the file that they read."""

    def __init__(self, settings: Settings, data: Data) -> None:
        self._settings, self._data = settings, data
        self._imports: set[str] = set()
        self._lines: list[str] = []
        self._files: dict[str, bytes] = {}
        # A model sorts the labels that it meets, and their order gives colours and breaks ties.
        # Where that would not be the playground's order, y holds positions in place of names.
        own = list(data.source.class_names)
        is_in_order = data.source.table is not None or own == sorted(own)
        self._by_name = is_in_order and data.class_names == own and bool(data.class_sizes.all())

    def add_rows(self) -> None:
        """Make X, y, train and test. Built-in data that is as it came needs no file."""
        settings, source = self._settings, self._data.source
        is_built_in = settings.dataset in TABLES | RECIPES
        is_edited = settings.edits or settings.added or settings.test_rows is not None
        if not is_built_in or is_edited or source.names[source.n_inputs :]:
            self._read_file()
            return
        if source.table is None:
            recipe = {name: getattr(settings, name) for name in RECIPE_SETTINGS}
            made = self._call("make_dataset", name=settings.dataset, **recipe)
            self._lines += [f"data = {made}", "X, y = data.X, data.y"]
            self._by_name = False
        else:
            self._select(self._call("load_table", settings.dataset))
        if len(self._data.test):
            self._imports.add("stratified_split")
            split = f"stratified_split(y, {settings.test_fraction}, seed={settings.split_seed})"
            self._lines.append(f"train, test = {split}")

    def add_model(self, view: ModelView) -> None:
        fit, data = view.fit, self._data
        self._lines.append("")
        if fit.pipeline is None:
            self._lines.append(f'print("There is no fit.", {warnings.failure(fit)!r})')
            return
        before = models.transformers(fit.spec, {})
        self._imports |= {"make_pipeline", *(type(step).__name__ for step in before)}
        steps = [
            *(["rows.encoder()"] if data.source.categories else []),
            *map(repr, before),
            self._call(fit.model.estimator.__name__, **models.arguments(fit.spec)),
        ]
        rows = {part: f"[{part}]" if len(data.test) else "" for part in data.parts}
        training = f"X{rows['train']}, y{rows['train']}"
        self._lines += [
            f"model = make_pipeline({', '.join(steps)}).fit({training})",
            *_deciding(view),
            *(
                f'print(f"{view.tag}{PARTS[part]} error: {{np.mean(predicted{at} != y{at}):.1%}}")'
                for part, at in rows.items()
            ),
        ]
        if data.source.n_inputs <= 2 and not data.source.categories:
            labels = dict(zip(("xlabel", "ylabel"), data.source.input_names, strict=False))
            named = [f"{axis}={title!r}" for axis, title in labels.items()]
            if not self._by_name:
                named.append(f"class_names={data.names_in_use()!r}")
            self._imports.add("plot")
            self._lines.append(f"plot(model, {training}, {', '.join(named)})")

    def address(self) -> str:
        head = ["import numpy as np", f"from boundarylab import {', '.join(sorted(self._imports))}"]
        try:
            fragment = link.fragment_for("\n".join([*head, "", *self._lines, ""]), self._files)
        except ValueError:
            raise Rejected(TOO_MANY_ROWS) from None
        return f"embed/cell.html#{fragment}"

    def _call(self, function: str, /, *values: object, **arguments: object) -> str:
        self._imports.add(function)
        return code.call(function, arguments, values)

    def _read_file(self) -> None:
        settings, data = self._settings, self._data
        title = settings.table_name if settings.dataset == "file" else settings.dataset
        name = re.sub(r"[^\w-]+", "_", PurePosixPath(title).stem)[:LONGEST_FILE_NAME] + ".csv"
        self._files[name] = spreadsheet.as_csv(data, shown=str).encode()
        # The file is clean, so nothing in it is left to a guess.
        source, reading = data.source, {"header": True, "footer": 0, "decimal": ".", "missing": []}
        texts = [column for column in source.input_names if column in source.text_names]
        texts += [] if source.has_numeric_classes and self._by_name else [source.label]
        self._select(self._call("read_table", name, **reading, types=dict.fromkeys(texts, "text")))
        if len(data.test):
            split = f"table[{spreadsheet.split_column(data.source)!r}]"
            self._lines.append(f'train, test = {split} == "train", {split} == "test"')

    def _select(self, table: str) -> None:
        source, labels = self._data.source, "rows.y"
        if not self._by_name:
            names = self._data.names_in_use()
            labels = f"np.array([{names!r}.index(str(name)) for name in rows.y])"
        self._lines += [
            f"table = {table}",
            f"rows = table.select({source.input_names!r}, {source.label!r})",
            f"X, y = rows.X, {labels}",
        ]


def address(settings: Settings, views: Sequence[ModelView]) -> str:
    cell = CellProgram(settings, views[0].fit.data)
    cell.add_rows()
    for view in views:
        cell.add_model(view)
    return cell.address()


def _deciding(view: ModelView) -> list[str]:
    fit = view.fit
    classes = fit.estimator.classes_.tolist()
    if view.threshold is None or view.positive not in classes:
        return ["predicted = model.predict(X)"]
    scores = "model.decision_function(X)" if fit.model.gives_margins else "model.predict_proba(X)"
    if fit.model.gives_margins and len(classes) == 2:
        scores = f"np.outer({scores}, [-1, 1])"
    own = f"scores[:, {classes.index(view.positive)}]"
    return [
        f"scores = {scores}  # a column for each class",
        f"{own} = np.where({own} > {view.threshold!r}, np.inf, -np.inf)  # the threshold",
        "predicted = model.classes_[scores.argmax(axis=1)]",
    ]
