"""The playground's models. An entry gives one its settings, controls, tuning and exported code."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from boundarylab.core.estimator import Classifier, ProbabilisticClassifier, Transformer, clone
from boundarylab.core.models.gaussian import (
    GaussianNB,
    LinearDiscriminantAnalysis,
    QuadraticDiscriminantAnalysis,
)
from boundarylab.core.models.logistic import LogisticRegression
from boundarylab.core.models.neighbors import KNeighborsClassifier
from boundarylab.core.models.network.classifier import MLPClassifier
from boundarylab.core.models.svm.svc import SVC
from boundarylab.core.models.tree import DecisionTreeClassifier
from boundarylab.core.pipeline import Pipeline, make_pipeline
from boundarylab.core.preprocessing.encoding import DummyEncoder
from boundarylab.core.preprocessing.scaling import StandardScaler
from boundarylab.playground import options
from boundarylab.playground.options import FEATURE_MAPS, Option, Spec

MAX_NONLINEAR_ROWS = 20_000
_OTHER_DIVISOR = (
    "Older releases of scikit-learn divide a covariance by a little less than its rows."
)

Categories: TypeAlias = Mapping[int, Sequence[str]]  # the values of each input that is text


@dataclass(frozen=True)
class Model:
    title: str
    estimator: type[Classifier]
    options: Mapping[str, Option] = field(default_factory=dict)
    # The estimator's arguments, where they are not simply its options.
    arguments: Callable[[Spec], dict[str, Any]] | None = None
    sklearn_module: str = ""  # where scikit-learn has one of the same name and arguments
    sklearn_arguments: Mapping[str, Any] = field(default_factory=dict)  # to make it agree with us
    sklearn_caveat: str = ""  # why its numbers may differ, whatever the data
    is_linear: Callable[[Spec], bool] = lambda spec: False
    minds_scale: Callable[[Spec], bool] = lambda spec: False
    expects_small_values: bool = False  # near 0, however even the features' spreads are

    @property
    def gives_probabilities(self) -> bool:
        return issubclass(self.estimator, ProbabilisticClassifier)

    @property
    def gives_margins(self) -> bool:
        return self.estimator.gives == "margins"

    @property
    def is_svm(self) -> bool:
        return issubclass(self.estimator, SVC)

    @property
    def scale(self) -> str:
        """What a threshold is set on. A model that gives only classes has none, and no AUC."""
        return "probability" if self.gives_probabilities else "score" if self.gives_margins else ""


def _svm_arguments(spec: Spec) -> dict[str, Any]:
    arguments = {"C": math.inf if spec["hard_margin"] else spec["C"], "kernel": spec["kernel"]}
    if spec["kernel"] != "linear":
        arguments["gamma"] = spec["gamma"] or "scale"
    if spec["kernel"] == "poly":
        arguments |= {"degree": spec["degree"], "coef0": spec["coef0"]}
    return arguments


MODELS = {
    "logistic": Model(
        "Logistic regression",
        LogisticRegression,
        options.LOGISTIC,
        lambda spec: {"C": spec["C"] if spec["penalty"] else math.inf},
        "linear_model",
        is_linear=lambda spec: True,
    ),
    "svm": Model(
        "Support vector machine",
        SVC,
        options.SVM,
        _svm_arguments,
        "svm",
        {"tol": 1e-6, "break_ties": True},
        is_linear=lambda spec: spec["kernel"] == "linear",
        minds_scale=lambda spec: spec["kernel"] != "linear",
    ),
    "knn": Model(
        "Nearest neighbours",
        KNeighborsClassifier,
        options.NEIGHBOURS,
        sklearn_module="neighbors",
        sklearn_caveat="Among neighbours that are equally far, scikit-learn may choose others.",
        minds_scale=lambda spec: True,
    ),
    "tree": Model(
        "Decision tree",
        DecisionTreeClassifier,
        options.TREE,
        sklearn_module="tree",
        sklearn_arguments={"random_state": 0},
        sklearn_caveat="Among splits that are equally good, scikit-learn chooses at random.",
    ),
    "mlp": Model(
        "Neural network",
        MLPClassifier,
        options.NETWORK,
        lambda spec: {
            "hidden_layer_sizes": (spec["hidden_units"],) * spec["hidden_layers"],
            "activation": spec["activation"],
            "alpha": spec["alpha"],
            "learning_rate_init": spec["learning_rate"],
            "max_iter": spec["epochs"],
            "random_state": spec["random_state"],
        },
        "neural_network",
        sklearn_caveat=(
            "scikit-learn draws other first weights, so its network ends elsewhere, "
            "and may not have converged by then."
        ),
        expects_small_values=True,
        minds_scale=lambda spec: True,
    ),
    "lda": Model(
        "Linear discriminant (LDA)",
        LinearDiscriminantAnalysis,
        sklearn_module="discriminant_analysis",
        sklearn_caveat=_OTHER_DIVISOR,
        is_linear=lambda spec: True,
    ),
    "qda": Model(
        "Quadratic discriminant (QDA)",
        QuadraticDiscriminantAnalysis,
        options.QDA,
        sklearn_module="discriminant_analysis",
        sklearn_arguments={"tol": 0.0},  # or it would take small units for a flat class
        sklearn_caveat=_OTHER_DIVISOR,
        minds_scale=lambda spec: spec["reg_param"] > 0,
    ),
    "naive_bayes": Model("Naive Bayes", GaussianNB, sklearn_module="naive_bayes"),
}


def options_of(model: str) -> dict[str, Option]:
    """Options of one name are one setting of the playground, so they must share a Parameter."""
    own = MODELS[model].options
    owners = {"every model": options.SHARED} | {m.title: m.options for m in MODELS.values()}
    for owner, theirs in owners.items():
        for name in own.keys() & theirs.keys():
            if own[name].parameter is not theirs[name].parameter:
                raise ValueError(
                    f"{MODELS[model].title} and {owner} both declare an option {name!r}. Share one "
                    f"Option, or give the new one another name, with argument={name!r}."
                )
    return {**own, **options.SHARED}


def arguments(spec: Spec) -> dict[str, Any]:
    model = MODELS[spec["model"]]
    own = {option.argument or name: spec[name] for name, option in model.options.items()}
    found = model.arguments(spec) if model.arguments else own
    found.pop("class_weight", None)
    return found | ({"class_weight": "balanced"} if is_balanced(spec) else {})


def is_balanced(spec: Spec) -> bool:
    return spec.get("class_weight") == "balanced"


def describe(spec: Spec) -> str:
    """The model with each setting that has a say, for a picture that is taken away."""
    said = []
    for name, option in options_of(spec["model"]).items():
        value = spec[name]
        if option.applies(spec) and (option.in_sight or value != option.parameter.default):
            shown = f"{value:g}" if isinstance(value, float) else str(value).lower()
            said.append(f"{name} = {'scale' if (name, value) == ('gamma', None) else shown}")
    return ", ".join([MODELS[spec["model"]].title, *said])


def transformers(spec: Spec, categories: Categories) -> list[Transformer]:
    """The unfitted steps between a row's inputs and the model."""
    steps = (
        DummyEncoder(categories) if categories else None,
        StandardScaler() if spec["standardize"] else None,
        clone(FEATURE_MAPS[spec["features"]].transformer),
    )
    return [step for step in steps if step]


def build(spec: Spec, categories: Categories) -> Pipeline:
    estimator = MODELS[spec["model"]].estimator(**arguments(spec))
    return make_pipeline(*transformers(spec, categories), estimator)


def check_size(spec: Spec, rows: int) -> None:
    if rows > MAX_NONLINEAR_ROWS and not MODELS[spec["model"]].is_linear(spec):
        raise ValueError(
            f"This model trains on at most {MAX_NONLINEAR_ROWS:,} rows, and there are {rows:,}. "
            "Choose logistic regression, LDA or a linear SVM, or hold out more rows for testing."
        )
