"""scikit-learn's arguments that ours do not list. Each is honoured or refused, never ignored."""

from collections.abc import Callable, Collection
from functools import lru_cache, wraps
from inspect import signature
from typing import Any

from boundarylab.core.steps import Arguments, Result
from boundarylab.core.validation import ArgumentError

# The values that ask for what happens anyway, by the argument's name.
HONOURED: dict[str, tuple[Any, ...]] = {
    **dict.fromkeys(("sample_weight", "class_weight", "groups", "random_state"), (None,)),
    **dict.fromkeys(("params", "memory", "transform_input"), (None,)),
    "n_jobs": (None, 1, -1),
    "verbose": (0,),
    "error_score": ("raise",),
    "pre_dispatch": ("2*n_jobs",),
    "normalize": (True,),
    "as_frame": (False,),
}
_DISCRIMINANT: dict[str, tuple[Any, ...]] = {
    **dict.fromkeys(("shrinkage", "covariance_estimator"), (None,)),
    "solver": ("svd",),
    "store_covariance": (True, False),
    "tol": (1e-4,),
}
# And where the answer depends on whose argument it is.
HONOURED_BY: dict[str, dict[str, tuple[Any, ...]]] = {
    "confusion_matrix": {"normalize": (None,)},
    "balanced_accuracy_score": {"adjusted": (False,)},
    "roc_auc_score": {"max_fpr": (None, 1)},
    "load_digits": {"n_class": (10,)},
    "LogisticRegression": {
        "solver": ("newton-cholesky",),
        "penalty": ("l2",),
        "l1_ratio": (None, 0),
        "multi_class": ("auto",),
        "fit_intercept": (True,),
        "dual": (False,),
        "intercept_scaling": (1,),
    },
    "SVC": {
        "shrinking": (False,),
        "probability": (False,),
        "decision_function_shape": ("ovr",),
        "break_ties": (True,),
    },
    "KNeighborsClassifier": {
        "metric": ("minkowski", "euclidean", "l2"),
        "p": (2,),
        "metric_params": (None,),
        "algorithm": ("auto",),
    },
    "DecisionTreeClassifier": {
        "splitter": ("best",),
        "max_features": (None,),
        "max_leaf_nodes": (None,),
        "min_impurity_decrease": (0,),
        "ccp_alpha": (0,),
        "min_weight_fraction_leaf": (0,),
        "monotonic_cst": (None,),
    },
    "MLPClassifier": {
        "solver": ("adam",),
        "learning_rate": ("constant",),
        "batch_size": ("auto", 200),
        "early_stopping": (False,),
        "n_iter_no_change": (10,),
        "shuffle": (True,),
        "beta_1": (0.9,),
        "beta_2": (0.999,),
        "epsilon": (1e-08,),
    },
    "LinearDiscriminantAnalysis": _DISCRIMINANT | {"n_components": (None,)},
    "QuadraticDiscriminantAnalysis": _DISCRIMINANT,
    "StandardScaler": {"copy": (True,), "with_mean": (True,), "with_std": (True,)},
    "PolynomialFeatures": {"order": ("C",), "interaction_only": (False,)},
}
# Where scikit-learn has our names.
NAMESAKES = {
    "datasets": "load_breast_cancer load_digits load_iris",
    "discriminant_analysis": "LinearDiscriminantAnalysis QuadraticDiscriminantAnalysis",
    "linear_model": "LogisticRegression",
    "metrics": "accuracy_score auc balanced_accuracy_score classification_report confusion_matrix "
    "f1_score log_loss make_scorer precision_recall_curve precision_score recall_score "
    "roc_auc_score roc_curve",
    "model_selection": "GridSearchCV KFold LeaveOneOut StratifiedKFold cross_val_predict "
    "cross_val_score train_test_split",
    "naive_bayes": "GaussianNB",
    "neighbors": "KNeighborsClassifier",
    "neural_network": "MLPClassifier",
    "pipeline": "Pipeline make_pipeline",
    "preprocessing": "PolynomialFeatures StandardScaler",
    "svm": "SVC",
    "tree": "DecisionTreeClassifier",
}
RENAMED = {"estimator": "model", "y_pred": "y_proba"}  # scikit-learn's name, and ours


def in_scikit_learn(name: str, quote: str = "") -> str:
    """A sentence to add to a message, with a space before it. Nothing, if the name is only ours."""
    for module, names in NAMESAKES.items():
        if name in names.split():
            line = f"{quote}from sklearn.{module} import {name}{quote}"
            return (
                f" This is boundarylab's {name}. For scikit-learn's, which has more, write {line}"
            )
    return ""


def check_unlisted(owner: str, name: str, value: object, listed: Collection[str]) -> None:
    """Let an argument that `owner` does not list pass only if it asks for what happens anyway."""
    honoured = (HONOURED | HONOURED_BY.get(owner, {})).get(name, ())
    is_plain = isinstance(value, str | int | float | None)
    if not (is_plain and value in honoured):
        written = f"{name}={value!r}" if is_plain else name
        raise ArgumentError(
            f"{owner} cannot take {written}. It has: {', '.join(listed) or 'no parameters'}."
            + in_scikit_learn(owner.partition(".")[0])
        )


def explains_arguments(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Have a function, or a method, answer for the keywords that it does not list."""
    title = function.__qualname__.removesuffix(".__init__")

    @wraps(function)
    def checked(*values: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        for name in [name for name in keywords if name not in parameters_of(function)]:
            value, ours = keywords.pop(name), RENAMED.get(name, name)
            if ours in parameters_of(function) and ours not in keywords:
                keywords[ours] = value
            else:
                owner = f"{type(values[0]).__name__}.{function.__name__}" if "." in title else title
                check_unlisted(owner, name, value, parameters_of(function))
        return function(*values, **keywords)

    return checked


@lru_cache
def parameters_of(function: Callable[..., Any]) -> dict[str, Any]:
    """The default of each parameter of a function or a class, by name."""
    parameters = signature(function).parameters
    return {name: parameters[name].default for name in parameters if name != "self"}
