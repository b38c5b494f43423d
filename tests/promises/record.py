"""Writes down what the installed boundarylab promises. Run it once at each release:

PYTHONPATH=tests python tests/promises/record.py tests/promises/COMMIT
"""

import inspect
import json
import re
import sys
from importlib import import_module
from pathlib import Path

import param

import boundarylab
from support.lessons import LESSONS, body

IMPORT_PATHS = {
    "cell.link": ["fragment_for"],
    "core.activations": ["softmax"],
    "core.estimator": ["Classifier", "ProbabilisticClassifier"],
    "core.selection": ["cross_val_score_steps", "cross_val_proba_steps", "validation_path_steps"],
    "core.solvers.smo": ["smo"],
    "core.validation": ["check_training_data"],
    "figure.controls": ["Control", "Slider"],
    "figure.events": ["Pointer"],
    "figure.view": ["Readout", "View"],
    "figure.widget": ["Widget"],
    "plots.box": ["Box"],
    "plots.scene": ["Scene"],
}
ANCHOR = r'<(?:h[23]|boundary-\w+|div class="asked")[^>]*? id="(.*?)"'
TABLE = "len;wid;note;kind\n1,5;2,25;x;é\n2,5;1,75;y;é\nNA;1;x;b\n3,5;0,5;x;b\n4,25;3,5;y;b\n"
PLAYGROUND_STATES = [
    {"model": "svm", "kernel": "rbf", "standardize": True, "test_fraction": 0.3, "selected": 4},
    {"dataset": "moons", "edits": [[3], [5, 0.5, 0.5, 1]], "second_model": "tree", "model": "knn"},
    {"dataset": "blank", "added": [[-1, 0, 0], [1, 0.5, 2], [0, 2, 1]], "features": "squares"},
    {"dataset": "iris", "y": "", "cross_validate": True},
    {"dataset": "file", "table": TABLE, "edits": [[2, 3, 1, 1]], "added": [[2, 2, 2]]},
    {"inputs": ["island", "bill_length_mm", "body_mass_g"], "edits": [[7, 2]], "threshold": 0.4},
]


def arguments(function):
    """Each argument's name, whether it may be given by position, and its default."""
    return [
        [name, argument.kind != argument.KEYWORD_ONLY, repr(argument.default)]
        for name, argument in inspect.signature(function).parameters.items()
        if argument.kind not in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD)
    ]


def callables():
    found = {name: getattr(boundarylab, name) for name in [*boundarylab.__all__, "widget"]}
    for name, kind in list(found.items()):
        if isinstance(kind, type) and not issubclass(kind, Exception):
            members = inspect.getmembers(kind, inspect.isfunction)
            found |= {f"{name}.{method}": own for method, own in members if method[0] != "_"}
    return found


def fitted_attributes():
    data, found = boundarylab.make_dataset("moons", 30), {}
    for name, kind in callables().items():
        if hasattr(kind, "fit") and name not in ("Pipeline", "GridSearchCV"):
            model = kind().fit(data.X, data.y)
            learned = (own for own in dir(model) if own.endswith("_") and own[0] != "_")
            found[name] = [own for own in learned if hasattr(model, own)]
    return found


def results(widget):
    """As a page gets them."""
    drawn = widget.draw()
    while inspect.isgenerator(drawn):
        try:
            next(drawn)
        except StopIteration as end:
            drawn = end.value
    return json.loads(json.dumps(drawn.results, default=lambda array: array.tolist()))


def widget_surface(name):
    widget = boundarylab.widget(name)
    ranges = {}
    for setting in widget.setting_names():
        parameter = widget.parameter(setting)
        ends = parameter.bounds if isinstance(parameter, param.Number) else None
        allowed = [*getattr(parameter, "objects", []), *(ends or [])]
        ranges[setting] = [value for value in allowed if value is not None]
    return {
        "defaults": widget.settings(),
        "extremes": ranges,
        "buttons": widget.action_names(),
        "results": results(widget),
    }


def stored_work(settings):
    playground = boundarylab.widget("playground", **settings)
    found = results(playground)
    del found["n_left_out"]  # A link leaves those rows behind.
    return {
        "link": playground.copy_link().content,
        "project": playground.save_project().content,
        "results": found,
    }


def record(folder):
    names = import_module("boundarylab.widgets.catalog").NAMES
    errors = [name for name in callables() if name.endswith("Error")]
    surface = {
        "python": {
            "errors": errors,
            "arguments": {n: arguments(f) for n, f in callables().items() if n not in errors},
            "fitted": fitted_attributes(),
            "paths": IMPORT_PATHS,
        },
        "widgets": {name: widget_surface(name) for name in names},
        "stored": dict(enumerate(map(stored_work, PLAYGROUND_STATES))),
        "anchors": {name: re.findall(ANCHOR, body(name)) for name in LESSONS},
    }
    for part, entries in surface.items():
        lines = (f"{json.dumps(str(key))}: {json.dumps(value)}" for key, value in entries.items())
        (folder / f"{part}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
