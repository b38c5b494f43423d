"""The playground's fits as `boundarylab` code for a cell, with a file of the rows if need be."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from boundarylab.cell import link
from boundarylab.core.datasets import RECIPES, TABLES
from boundarylab.figure.settings import Rejected
from boundarylab.playground import models
from boundarylab.playground.data.rows import Data
from boundarylab.playground.data.sources import RECIPE_SETTINGS, Source
from boundarylab.playground.exports import code, spreadsheet
from boundarylab.playground.settings import Settings
from boundarylab.playground.view.model_view import ModelView
from boundarylab.playground.view.reports import PARTS

LONGEST_FILE_NAME = 40
TOO_MANY_ROWS = (
    "These rows are too many for a link. Save the CSV and attach it to a cell, "
    "or save the scikit-learn script."
)


def address(settings: Settings, views: Sequence[ModelView]) -> str:
    data = views[0].fit.data
    source, files = data.source, {}
    # A model sorts the labels that it meets, and their order gives colours and breaks ties.
    # Where that would not be the playground's order, y holds positions in place of names.
    own = list(source.class_names)
    is_in_order = source.table is not None or own == sorted(own)
    by_name = is_in_order and data.class_names == own and bool(data.class_sizes.all())
    is_edited = settings.edits or settings.added or settings.test_rows is not None
    split = f"stratified_split(y, {settings.test_fraction}, seed={settings.split_seed})"
    # These make X and y. Built-in data that is as it came needs no file.
    if settings.dataset not in TABLES | RECIPES or is_edited or source.names[source.n_inputs :]:
        title = settings.table_name if settings.dataset == "file" else settings.dataset
        name = re.sub(r"[^\w-]+", "_", PurePosixPath(title).stem)[:LONGEST_FILE_NAME] + ".csv"
        files[name] = spreadsheet.as_csv(data, shown=str).encode()
        lines = _selecting(_reading(name, source, by_name), data, by_name)
        column = f"table[{spreadsheet.split_column(source)!r}]"
        split = f'{column} == "train", {column} == "test"'
    elif source.table is None:
        recipe = {name: getattr(settings, name) for name in RECIPE_SETTINGS}
        made = code.call("make_dataset", {"name": settings.dataset, **recipe})
        lines, by_name = [f"data = {made}", "X, y = data.X, data.y"], False
    else:
        lines = _selecting(f"load_table({settings.dataset!r})", data, by_name)
    if len(data.test):
        lines.append(f"train, test = {split}")
    body = "\n".join([*lines, *(line for view in views for line in ("", *_fitting(view, by_name)))])
    ours = sorted(code.needed_names(body) - {"np", "print", "str"})
    program = f"import numpy as np\nfrom boundarylab import {', '.join(ours)}\n\n{body}\n"
    try:
        return f"embed/cell.html#{link.fragment_for(program, files)}"
    except ValueError:
        raise Rejected(TOO_MANY_ROWS) from None


def _reading(name: str, source: Source, by_name: bool) -> str:
    """The file is clean, so nothing in it is left to a guess."""
    texts = [column for column in source.input_names if column in source.text_names]
    texts += [] if source.has_numeric_classes and by_name else [source.label]
    reading = {"header": True, "footer": 0, "decimal": ".", "missing": []}
    return code.call("read_table", {**reading, "types": dict.fromkeys(texts, "text")}, name)


def _selecting(table: str, data: Data, by_name: bool) -> list[str]:
    positions = f"np.array([{data.names_in_use()!r}.index(str(name)) for name in rows.y])"
    return [
        f"table = {table}",
        f"rows = table.select({data.source.input_names!r}, {data.source.label!r})",
        f"X, y = rows.X, {'rows.y' if by_name else positions}",
    ]


def _fitting(view: ModelView, by_name: bool) -> Iterator[str]:
    fit, data, source = view.fit, view.fit.data, view.fit.data.source
    if fit.pipeline is None:
        yield code.no_fit(fit)
        return
    steps = [
        *(["rows.encoder()"] if source.categories else []),
        *map(repr, models.transformers(fit.spec, {})),
        code.call(fit.model.estimator.__name__, models.arguments(fit.spec)),
    ]
    rows = {part: f"[{part}]" if len(data.test) else "" for part in data.parts}
    training = f"X{rows['train']}, y{rows['train']}"
    yield f"model = make_pipeline({', '.join(steps)}).fit({training})"
    yield from _deciding(view)
    for part, at in rows.items():
        yield f'print(f"{view.tag}{PARTS[part]} error: {{np.mean(predicted{at} != y{at}):.1%}}")'
    if source.n_inputs <= 2 and not source.categories:
        titles = dict(zip(("xlabel", "ylabel"), source.input_names, strict=False))
        names = {} if by_name else {"class_names": data.names_in_use()}
        yield code.call("plot", titles | names, code.Variable(f"model, {training}"))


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
