"""The playground's fits as a scikit-learn script, which carries the rows and the split."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from boundarylab.core.selection.splitters import stratified_folds
from boundarylab.figure.settings import Rejected
from boundarylab.playground import models
from boundarylab.playground.data.rows import Data
from boundarylab.playground.exports import code, script_text
from boundarylab.playground.exports.caveats import OF_THE_SOLVER, caveats, curve_caveats
from boundarylab.playground.fitting import warnings
from boundarylab.playground.fitting.fit import Fit
from boundarylab.playground.fitting.tuning import MEASURES, Tuning
from boundarylab.playground.options import FEATURE_MAPS, Spec
from boundarylab.playground.view import coefficients
from boundarylab.playground.view.model_view import ModelView

NEARLY_HARD_C = 1e8  # scikit-learn's SVC has no hard margin


class Script:
    """Gathers the lines of `main`, with the imports and the functions that they use."""

    def __init__(self, data: Data, positive: int) -> None:
        self._data, self._positive = data, positive
        self._imports: dict[str, set[str]] = defaultdict(set)
        self._functions: list[str] = []
        self._body: list[str] = []

    def add_model(self, view: ModelView) -> None:
        fit = view.fit
        self._add_heading(view.tag + fit.model.title)
        if fit.pipeline is None:
            self._body.append(f'print("There is no fit.", {warnings.failure(fit)!r})')
            return
        scores = self._scores(fit)
        fitting = [*self._pipeline("model = ", fit.spec), "model.fit(X[~test], y[~test])"]
        self._add_with_caveats(fitting, caveats(view), fit)
        self._body.append(f"report({scores}(model, X), y, test, threshold={view.threshold!r})")
        self._use("metrics", "confusion_matrix", "precision_score", "recall_score", "roc_auc_score")
        self._functions.append(script_text.REPORT)
        if fit.model.is_svm:
            self._body.append('print(f"Support vectors: {len(model[-1].support_):,}")')
        elif fit.model.gives_probabilities:
            self._use("metrics", "log_loss")
            self._functions.append(script_text.LOG_LOSS)
            self._body.append("report_log_loss(probabilities(model, X), y, test)")
        self._add_equation(view)

    def add_curve(self, curve: Tuning, fit: Fit) -> None:
        request, measure = curve.request, MEASURES[curve.request.scoring]
        self._add_heading(f"{request.folds}-fold cross-validation")
        self._use("dummy", "DummyClassifier")
        metric, judged = script_text.MEASURES[request.scoring]
        self._use("metrics", metric)
        self._functions.append(script_text.CROSS_VALIDATE)
        argument = curve.option.argument or request.name
        self._body += [
            f"def model_at({argument}):",
            *(f"    {line}" for line in self._pipeline("return ", request.spec, tuned=argument)),
            "",
            "def measure(model, X, y):",
            f"    return {judged.format(scores=self._scores(fit))}",
            "",
        ]
        lines = script_text.CURVE.format(
            values=list(curve.path.values),
            folds=self._folds(request.folds),
            name=request.name,
            measure=measure.name,
            form=measure.form.strip("{}"),
            best=measure.best,
            choose="min" if measure.sign < 0 else "max",
        )
        self._add_with_caveats(lines.splitlines(), curve_caveats(curve, fit), fit)

    def text(self) -> str:
        data = self._data
        return script_text.WHOLE.format(
            imports="\n".join(
                f"from sklearn.{module} import {', '.join(sorted(names))}"
                for module, names in sorted(self._imports.items())
            ),
            features=data.source.input_names,
            categories={column: data.names_in_use(column) for column in data.source.categories},
            classes=data.names_in_use(),
            positive=self._positive,
            body="\n".join(f"    {line}".rstrip() for line in self._body),
            functions="".join(f"\n\n{function}" for function in dict.fromkeys(self._functions)),
            rows="\n".join(_rows(data)),
        )

    def _use(self, module: str, *names: str) -> None:
        self._imports[module].update(names)

    def _add_heading(self, title: str) -> None:
        self._body += ["", f"print({chr(10) + title!r})"]

    def _add_with_caveats(self, fitting: list[str], reasons: list[str], fit: Fit) -> None:
        self._body += [f'print("The numbers may differ.", {why!r})' for why in reasons]
        if "epochs" in fit.spec or any(why in OF_THE_SOLVER for why in reasons):
            self._use("exceptions", "ConvergenceWarning")
            fitting = [*script_text.FOREWARNED.splitlines(), *(f"    {line}" for line in fitting)]
        self._body += fitting

    def _scores(self, fit: Fit) -> str:
        """The name of the function that gives each row's scores."""
        name = "margins" if fit.model.gives_margins else "probabilities"
        self._functions.append(script_text.SCORES[name])
        return name

    def _pipeline(self, start: str, spec: Spec, tuned: str = "") -> list[str]:
        """The argument `tuned` is left to a variable of that name."""
        model = models.MODELS[spec["model"]]
        if not model.sklearn_module:
            raise Rejected(f"scikit-learn has no model like this one ({model.title}).")
        scaler = "StandardScaler()" if spec["standardize"] else ""
        steps = list(filter(None, (scaler, FEATURE_MAPS[spec["features"]].in_sklearn)))
        for step in steps:
            self._use("preprocessing", step.partition("(")[0])
        arguments = {**models.arguments(spec), **model.sklearn_arguments}
        if spec.get("hard_margin"):
            arguments["C"] = NEARLY_HARD_C
        if tuned:
            arguments[tuned] = code.Variable(tuned)
        self._use("pipeline", "make_pipeline")
        self._use(model.sklearn_module, maker := model.estimator.__name__)
        if maker == "LogisticRegression":
            self._functions.append(script_text.LOGISTIC)
            maker = "logistic_regression"
        steps = [*self._encoding(), *steps, code.call(maker, arguments)]
        lines = "".join(f"    {step},\n" for step in steps)
        return f"{start}make_pipeline(\n{lines})".splitlines()

    def _encoding(self) -> list[str]:
        """One step, if there is text. Its 0/1 columns take their text column's place."""
        source = self._data.source
        if not source.categories:
            return []
        self._use("compose", "make_column_transformer")
        self._use("preprocessing", "FunctionTransformer", "OneHotEncoder")
        self._functions.append(script_text.DUMMIES)
        parts = []
        for is_text, run in groupby(range(source.n_inputs), source.categories.__contains__):
            columns = list(run)
            encoded = [f"dummies(), [{column}]" for column in columns]
            parts += encoded if is_text else [f'"passthrough", {columns}']
        lines = "".join(f"        ({part}),\n" for part in parts)
        return [f"make_column_transformer(\n{lines}    )"]

    def _add_equation(self, view: ModelView) -> None:
        fit = view.fit
        if fit.equation is None or fit.spec["features"] != "none":
            return
        self._functions.append(script_text.EQUATION)
        self._body.append(f"terms = {list(fit.equation.terms)!r}")
        for score in coefficients.scores_of(fit, view.pair, view.positive):
            digits = fit.equation.digits_needed(score.row)
            where = f"row={score.row}, sign={score.sign}, {digits=}"
            self._body.append(f"report_equation({score.plain_name(fit)!r}, model, terms, {where})")

    def _folds(self, count: int) -> str:
        """StratifiedKFold objects to a class that has fewer rows than there are folds."""
        sizes = self._data.class_sizes
        if count <= sizes[sizes > 0].min():
            self._use("model_selection", "StratifiedKFold")
            return f"StratifiedKFold({count})"
        fold_of = np.zeros(len(self._data.train), dtype=int)
        for fold, (_, held_out) in enumerate(stratified_folds(self._data.training.y, count)):
            fold_of[held_out] = fold
        self._use("model_selection", "PredefinedSplit")
        return f"PredefinedSplit({fold_of.tolist()})"


def for_sklearn(views: Sequence[ModelView], curve: Tuning | str) -> str:
    """`curve` is the cross-validation curve, or why there is none."""
    script = Script(views[0].fit.data, views[0].positive)
    for view in views:
        script.add_model(view)
    if isinstance(curve, Tuning):
        script.add_curve(curve, views[0].fit)
    return script.text()


def _rows(data: Data) -> list[str]:
    """A line for each row: its inputs, the position of its class, and 1 for a test row."""
    columns = zip(data.inputs.tolist(), data.y.tolist(), data.is_test.tolist(), strict=True)
    return [",".join(map(repr, [*row, label, int(is_test)])) for row, label, is_test in columns]
