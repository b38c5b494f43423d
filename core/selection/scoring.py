"""What `scoring=` means: one number for a fitted model on some rows. Higher is always better."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import signature
from numbers import Real
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from boundarylab.core.arguments import parameters_of
from boundarylab.core.arrays import Floats, Labels
from boundarylab.core.estimator import Classifier
from boundarylab.core.metrics.classification import accuracy_score, log_loss
from boundarylab.core.metrics.precision import (
    balanced_accuracy_score,
    f1_score,
    precision_score,
    recall_score,
)
from boundarylab.core.metrics.roc import roc_auc_score
from boundarylab.core.numerics.batches import in_chunks
from boundarylab.core.steps import Steps, finish
from boundarylab.core.validation import check_choice, check_features

ScoreFunction: TypeAlias = Callable[[Any, Any, Any], float]  # of a fitted model, X and y
Scoring: TypeAlias = str | ScoreFunction | None

METHODS = ("predict", "predict_proba", "decision_function")


@dataclass(frozen=True)
class Scorer:
    """A metric, and which of a model's answers it judges."""

    metric: Callable[..., Any]
    methods: tuple[str, ...]  # the first that the model has is used
    greater_is_better: bool
    options: dict[str, Any]

    def __call__(self, model: Classifier, X: ArrayLike, y: ArrayLike) -> float:
        return finish(self.steps(model, X, y))

    def steps(
        self, model: Any, X: ArrayLike, y: ArrayLike, predicted: Labels | None = None
    ) -> Steps[float]:
        """The score, in short pieces. Give `predicted` if the model's classes are known already."""
        method, options = choose_method(model, self.methods), self.options
        if method == "predict":
            answers = (yield from model.predict_steps(X)) if predicted is None else predicted
        else:
            answers = yield from answer_steps(model, method, X)
            if len(model.classes_) == 2:
                answers = self._of_positive_class(answers, model.classes_)
            if "labels" in parameters_of(self.metric):
                options = {"labels": model.classes_, **options}  # these rows may lack a class
        value = _check_score(self.metric(y, answers, **options))
        return value if self.greater_is_better else -value

    def _of_positive_class(self, answers: Floats, classes: Labels) -> Floats:
        first_is_positive = "pos_label" in self.options and self.options["pos_label"] == classes[0]
        if answers.ndim == 2:
            return answers[:, 0 if first_is_positive else 1]
        return -answers if first_is_positive else answers


def make_scorer(
    score_func: Callable[..., Any],
    *,
    response_method: str | Sequence[str] = "predict",
    greater_is_better: bool = True,
    **options: Any,
) -> Scorer:
    """A `scoring` that calls `score_func(y, the model's answers, **options)`."""
    methods = (response_method,) if isinstance(response_method, str) else tuple(response_method)
    for method in methods:
        check_choice("response_method", method, METHODS)
    return Scorer(score_func, methods, greater_is_better, options)


SCORERS = {
    "accuracy": make_scorer(accuracy_score),
    "balanced_accuracy": make_scorer(balanced_accuracy_score),
    "neg_log_loss": make_scorer(log_loss, response_method="predict_proba", greater_is_better=False),
    "roc_auc": make_scorer(roc_auc_score, response_method=("decision_function", "predict_proba")),
    **{
        f"roc_auc_{kind}{suffix}": make_scorer(
            roc_auc_score, response_method="predict_proba", multi_class=kind, average=average
        )
        for kind in ("ovr", "ovo")
        for suffix, average in {"": "macro", "_weighted": "weighted"}.items()
    },
    **{
        f"{name}_{average}".removesuffix("_binary"): make_scorer(metric, average=average)
        for name, metric in {
            "precision": precision_score,
            "recall": recall_score,
            "f1": f1_score,
        }.items()
        for average in ("binary", "macro", "micro", "weighted")
    },
}


def check_scoring(scoring: Scoring) -> ScoreFunction:
    """Return the function that `scoring` names. None is accuracy."""
    if not callable(scoring):
        return SCORERS[check_choice("scoring", "accuracy" if scoring is None else scoring, SCORERS)]
    try:
        signature(scoring).bind("model", "X", "y")
    except TypeError:
        name = getattr(scoring, "__name__", "metric")
        raise ValueError(
            "A function for scoring takes (model, X, y). "
            f"For one that takes (y_true, y_pred), write scoring=make_scorer({name})."
        ) from None
    return scoring


def score_steps(
    scorer: ScoreFunction, model: Classifier, X: Floats, y: Labels, predicted: Labels | None = None
) -> Steps[float]:
    """A fitted model's score, in short pieces unless the scorer is a plain function."""
    if isinstance(scorer, Scorer):
        return (yield from scorer.steps(model, X, y, predicted))
    return _check_score(scorer(model, X, y))


def choose_method(model: Classifier, methods: Sequence[str]) -> str:
    """The first of the methods that the model has."""
    own = [method for method in (*methods, *METHODS) if hasattr(model, method)]
    if own[0] not in methods:
        lacking = "probabilities" if "predict_proba" in methods else "decision_function"
        raise ValueError(f"{model!r} gives no {lacking}. It has {' and '.join(own)}.")
    return own[0]


def answer_steps(model: Any, method: str, X: ArrayLike) -> Steps[Any]:
    """The answers of one of the model's `METHODS`, in short pieces."""
    if own_steps := getattr(model, f"{method}_steps", None):
        return (yield from own_steps(X))
    return (yield from in_chunks(getattr(model, method), check_features(X)))


def _check_score(value: object) -> float:
    if not isinstance(value, Real):
        raise ValueError(f"scoring must give one number, not {value!r}.")
    return float(value)
