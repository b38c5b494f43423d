"""The settings of a model. Each is declared once; the first and second models get a copy."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import param

from boundarylab.core.estimator import Transformer
from boundarylab.core.preprocessing.features import FeatureMap, PolynomialFeatures
from boundarylab.figure.controls import Segments, Select, Setting, Slider, Toggle

Spec: TypeAlias = Mapping[str, Any]  # one model's settings, by name

LogSlider = partial(Slider, log=True)


class MapEntry(NamedTuple):
    title: str
    transformer: Transformer | None = None
    in_sklearn: str = ""


def _appended(columns: str) -> str:
    return f"FunctionTransformer(lambda X: np.column_stack([X, {columns}]))"


def _up_to(title: str, degree: int) -> MapEntry:
    transformer = PolynomialFeatures(degree, include_bias=False)
    return MapEntry(title, transformer, f"PolynomialFeatures({degree}, include_bias=False)")


FEATURE_MAPS = {
    "none": MapEntry("None"),
    "squares": MapEntry("Squares", FeatureMap("squares"), _appended("X**2")),
    "products": MapEntry(
        "Product",
        FeatureMap("products"),
        "PolynomialFeatures(2, interaction_only=True, include_bias=False)",
    ),
    "sum_of_squares": MapEntry(
        "Sum of squares", FeatureMap("sum_of_squares"), _appended("(X**2).sum(axis=1)")
    ),
    "quadratic": _up_to("All terms to degree 2", 2),
    "cubic": _up_to("All terms to degree 3", 3),
}


@dataclass(frozen=True)
class Option:
    parameter: Any
    control: Callable[[str], Setting] | None = None  # given the setting's name
    in_sight: bool = False  # otherwise its control is in a folded group
    applies: Callable[[Spec], bool] = lambda spec: True
    # What cross-validation tries: the simplest model first, since the first of equals wins.
    tuning: Sequence[float] = ()
    argument: str = ""  # the estimator's name for it, if that differs
    needs: Spec = field(default_factory=dict)  # the settings under which a tuned value has effect

    def control_for(self, name: str) -> Setting:
        """Unless the option has its own, the usual one for its kind of Parameter."""
        usual: dict[type, Any] = {param.Boolean: Toggle, param.Selector: Segments}
        return (self.control or usual.get(type(self.parameter), Slider))(name)


def half_decades(first: int, last: int) -> list[float]:
    """Such as 0.1, 0.32, 1, 3.2, 10, all of which a slider can reach."""
    return [float(f"{10 ** (half / 2):.2g}") for half in range(2 * first, 2 * last + 1)]


COST = param.Number(
    1.0,
    bounds=(1e-12, 1e12),
    softbounds=(0.001, 10_000),
    label="Cost C",
    doc="Logistic regression and SVM: the price of a training error.",
)


def cost(switch: str, finite_when: bool) -> Option:
    """C, which the Boolean setting `switch` can make infinite."""
    return Option(
        COST,
        LogSlider,
        in_sight=True,
        applies=lambda spec: spec[switch] == finite_when,
        tuning=half_decades(-3, 3),
        needs={switch: finite_when},
    )


SHARED = {
    "standardize": Option(
        param.Boolean(
            False,
            label="Standardise the features",
            doc="Give each feature mean 0 and variance 1 over the training rows.",
        ),
    ),
    "features": Option(
        param.Selector(
            objects={entry.title: name for name, entry in FEATURE_MAPS.items()},
            label="Extra features",
            doc="A feature map, applied after standardising.",
        ),
        Select,
    ),
}

CLASS_WEIGHT = Option(
    param.Selector(
        objects={"None": "none", "Balanced": "balanced"},
        label="Class weights",
        doc="Logistic regression, SVM and tree: “balanced” gives each class the same total weight.",
    ),
)

LOGISTIC = {
    "C": cost("penalty", finite_when=True),
    "penalty": Option(
        param.Boolean(
            True, label="Penalise large weights", doc="Logistic regression: false makes C infinite."
        ),
    ),
    "class_weight": CLASS_WEIGHT,
}

SVM = {
    "kernel": Option(
        param.Selector(
            objects={"Linear": "linear", "Polynomial": "poly", "RBF": "rbf"},
            label="Kernel",
            doc="SVM: the kernel.",
        ),
        in_sight=True,
    ),
    "C": cost("hard_margin", finite_when=False),
    "gamma": Option(
        param.Number(
            None,
            bounds=(1e-30, 1e30),
            label="Kernel γ",
            doc="SVM: the kernel's γ. null takes it from the data, as gamma='scale' does.",
        ),
        in_sight=True,
        applies=lambda spec: spec["kernel"] != "linear",
        tuning=half_decades(-2, 2),  # times the power of ten that suits the data
    ),
    "degree": Option(
        param.Integer(
            3,
            bounds=(1, 20),
            softbounds=(1, 8),
            label="Degree",
            doc="SVM: the polynomial's degree.",
        ),
        in_sight=True,
        applies=lambda spec: spec["kernel"] == "poly",
        tuning=range(1, 7),
    ),
    "coef0": Option(
        param.Number(
            1.0,
            bounds=(0, 1e6),
            softbounds=(0, 5),
            step=0.1,
            label="Constant term",
            doc="SVM: the polynomial kernel is (γ x·x′ + coef0) to the power of degree.",
        ),
        applies=lambda spec: spec["kernel"] == "poly",
    ),
    "hard_margin": Option(
        param.Boolean(False, label="Hard margin", doc="SVM: allow no slack, so C is infinite."),
    ),
    "class_weight": CLASS_WEIGHT,
}

NEIGHBOURS = {
    "k": Option(
        param.Integer(
            5, bounds=(1, 20_000), softbounds=(1, 75), label="Neighbours k", doc="How many vote."
        ),
        in_sight=True,
        tuning=(75, 51, 35, 25, 15, 11, 7, 5, 3, 1),
        argument="n_neighbors",
    ),
    "weights": Option(
        param.Selector(
            objects={"Equal": "uniform", "By distance": "distance"},
            label="Votes",
            doc="Neighbours: whether nearer ones count for more.",
        ),
    ),
}

TREE = {
    "max_depth": Option(
        param.Integer(
            4,
            bounds=(1, 1000),
            softbounds=(1, 20),
            allow_None=True,
            label="Greatest depth",
            doc="Tree: the most questions that a row is asked. null sets no limit.",
        ),
        partial(Slider, value=20),
        in_sight=True,
        tuning=(1, 2, 3, 4, 6, 8, 12, 20),
    ),
    "class_weight": CLASS_WEIGHT,
}

QDA = {
    "reg_param": Option(
        param.Number(
            0.0,
            bounds=(0, 1),
            step=0.01,
            label="Shrinkage",
            doc="QDA: how far each class's covariance moves towards a round one of variance 1.",
        ),
        in_sight=True,
        tuning=(1, 0.8, 0.6, 0.4, 0.2, 0.1, 0.03, 0.01),
    ),
}


def _count(default: int, most: int, usual: int, label: str, doc: str) -> Any:
    return param.Integer(default, bounds=(1, most), softbounds=(1, usual), label=label, doc=doc)


NETWORK = {
    "hidden_units": Option(
        _count(10, 64, 32, "Units in a layer", "Network: the width of each hidden layer."),
        in_sight=True,
    ),
    "hidden_layers": Option(
        _count(1, 4, 4, "Hidden layers", "Network: the number of hidden layers.")
    ),
    "activation": Option(
        param.Selector(
            objects={"ReLU": "relu", "tanh": "tanh", "Sigmoid": "logistic", "None": "identity"},
            label="Activation",
            doc="Network: what each hidden unit applies.",
        ),
    ),
    "alpha": Option(
        param.Number(
            1e-4,
            bounds=(1e-12, 1e6),
            softbounds=(1e-5, 10),
            label="Weight decay α",
            doc="Network: the penalty on large weights.",
        ),
        LogSlider,
        tuning=(10, 1, 0.1, 0.01, 1e-3, 1e-4),
    ),
    "learning_rate": Option(
        param.Number(
            0.02,
            bounds=(1e-9, 1e6),
            softbounds=(1e-4, 10),
            label="Learning rate",
            doc="Network: Adam's step size.",
        ),
        LogSlider,
    ),
    "epochs": Option(
        _count(500, 10_000, 2000, "Most epochs", "Network: training stops here at the latest."),
        LogSlider,
    ),
    "random_state": Option(
        param.Integer(
            0,
            bounds=(0, 10**9),
            softbounds=(0, 20),
            label="Random start",
            doc="Network: the seed of the first weights.",
        ),
    ),
}
