"""The playground's fits as a scikit-learn script, which carries the rows and the split."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from textwrap import indent

import numpy as np

from boundarylab.core.selection.splitters import stratified_folds
from boundarylab.figure.settings import Rejected
from boundarylab.playground import models
from boundarylab.playground.data.rows import Data
from boundarylab.playground.data.sources import Source
from boundarylab.playground.exports import code, script_text
from boundarylab.playground.exports.caveats import OF_THE_SOLVER, caveats, curve_caveats
from boundarylab.playground.fitting.fit import Fit
from boundarylab.playground.fitting.tuning import MEASURES, Tuning
from boundarylab.playground.options import FEATURE_MAPS, Spec
from boundarylab.playground.view import coefficients
from boundarylab.playground.view.model_view import ModelView

NEARLY_HARD_C = 1e8  # scikit-learn's SVC has no hard margin
TAB = "    "


def for_sklearn(views: Sequence[ModelView], curve: Tuning | str) -> str:
    """`curve` is the cross-validation curve, or why there is none."""
    data, lines = views[0].fit.data, [line for view in views for line in _fitting(view)]
    if isinstance(curve, Tuning):
        lines += _cross_validating(curve, views[0].fit)
    body = "\n".join(lines)
    called = tuple(f"def {name}(" for name in code.needed_names(body))
    functions = [each for each in script_text.FUNCTIONS.split("\n\n\n") if each.startswith(called)]
    return script_text.WHOLE.format(
        imports="\n".join(_imports("\n".join([body, *functions]))),
        features=data.source.input_names,
        categories={column: data.names_in_use(column) for column in data.source.categories},
        classes=data.names_in_use(),
        positive=views[0].positive,
        body=indent(body, TAB),
        functions="".join(f"\n\n{function}\n" for function in functions),
        rows="\n".join(_rows(data)),
    )


def _imports(program: str) -> Iterator[str]:
    needed, known = code.needed_names(program), dict(script_text.IMPORTS)
    for model in models.MODELS.values():
        known[model.sklearn_module] = {
            *known.get(model.sklearn_module, ()),
            model.estimator.__name__,
        }
    for module in sorted(known):
        if names := sorted(known[module] & needed):
            yield f"from sklearn.{module} import {', '.join(names)}"


def _fitting(view: ModelView) -> Iterator[str]:
    fit = view.fit
    yield _heading(view.tag + fit.model.title)
    if fit.pipeline is None:
        yield code.no_fit(fit)
        return
    fitting = f"model = {_pipeline(fit.spec, fit.data.source)}\nmodel.fit(X[~test], y[~test])"
    yield from _with_caveats(fitting, [*caveats(view)], fit)
    yield f"report({_scores(fit)}(model, X), y, test, threshold={view.threshold!r})"
    if fit.model.is_svm:
        yield 'print(f"Support vectors: {len(model[-1].support_):,}")'
    elif fit.model.gives_probabilities:
        yield "report_log_loss(probabilities(model, X), y, test)"
    if fit.equation and fit.spec["features"] == "none":
        yield f"terms = {list(fit.equation.terms)!r}"
        for score in coefficients.scores_of(fit, fit.equation, view.pair, view.positive):
            where = f"row={score.row}, sign={score.sign}, digits={score.digits}"
            yield f"report_equation({score.plain_name!r}, model, terms, {where})"


def _cross_validating(curve: Tuning, fit: Fit) -> Iterator[str]:
    request, measure = curve.request, MEASURES[curve.request.scoring]
    argument = request.option.argument or request.name
    yield _heading(f"{request.folds}-fold cross-validation")
    yield f"def model_at({argument}):"
    yield indent(f"return {_pipeline(request.spec, fit.data.source, tuned=argument)}\n", TAB)
    yield "def measure(model, X, y):"
    yield f"    return {script_text.MEASURES[request.scoring].format(scores=_scores(fit))}\n"
    trying = script_text.CURVE.format(
        values=list(curve.path.values),
        folds=_folds(fit.data, request.folds),
        name=request.name,
        measure=measure.name,
        form=measure.form.strip("{}"),
        best=measure.best,
        choose="min" if measure.sign < 0 else "max",
    )
    yield from _with_caveats(trying.rstrip(), [*curve_caveats(curve, fit)], fit)


def _heading(title: str) -> str:
    return f"\nprint({chr(10) + title!r})"


def _with_caveats(fitting: str, reasons: list[str], fit: Fit) -> list[str]:
    if "epochs" in fit.spec or any(why in OF_THE_SOLVER for why in reasons):
        fitting = script_text.FOREWARNED + indent(fitting, TAB)
    return [*(f'print("The numbers may differ.", {why!r})' for why in reasons), fitting]


def _scores(fit: Fit) -> str:
    """The name of the function that gives each row's scores."""
    return "margins" if fit.model.gives_margins else "probabilities"


def _pipeline(spec: Spec, source: Source, tuned: str = "") -> str:
    """The argument `tuned` is left to a variable of that name."""
    model = models.MODELS[spec["model"]]
    if not model.sklearn_module:
        raise Rejected(f"scikit-learn has no model like this one ({model.title}).")
    arguments = {**models.arguments(spec), **model.sklearn_arguments}
    if spec.get("hard_margin"):
        arguments["C"] = NEARLY_HARD_C
    if tuned:
        arguments[tuned] = code.Variable(tuned)
    maker = "logistic_regression" if spec["model"] == "logistic" else model.estimator.__name__
    steps = (
        _encoding(source) if source.categories else "",
        "StandardScaler()" if spec["standardize"] else "",
        FEATURE_MAPS[spec["features"]].in_sklearn,
        code.call(maker, arguments),
    )
    return _listing("make_pipeline", filter(None, steps))


def _encoding(source: Source) -> str:
    """A text column's 0/1 columns take its place."""
    parts = []
    for is_text, run in groupby(range(source.n_inputs), source.categories.__contains__):
        columns = list(run)
        encoded = [f"(dummies(), [{column}])" for column in columns]
        parts += encoded if is_text else [f'("passthrough", {columns})']
    return _listing("make_column_transformer", parts)


def _listing(function: str, values: Iterable[str]) -> str:
    """A call with each value on a line of its own."""
    lines = "".join(f"{value},\n" for value in values)
    return f"{function}(\n{indent(lines, TAB)})"


def _folds(data: Data, count: int) -> str:
    """StratifiedKFold objects to a class that has fewer rows than there are folds."""
    if count <= data.class_sizes[data.class_sizes > 0].min():
        return f"StratifiedKFold({count})"
    fold_of = np.zeros(len(data.train), dtype=int)
    for fold, (_, held_out) in enumerate(stratified_folds(data.training.y, count)):
        fold_of[held_out] = fold
    return f"PredefinedSplit({fold_of.tolist()})"


def _rows(data: Data) -> list[str]:
    """A line for each row: its inputs, the position of its class, and 1 for a test row."""
    columns = zip(data.inputs.tolist(), data.y.tolist(), data.is_test.tolist(), strict=True)
    return [",".join(map(repr, [*row, label, int(is_test)])) for row, label, is_test in columns]
