"""scikit-learn's arguments that ours do not list. Each is honoured or refused, never ignored."""

from collections.abc import Callable, Collection
from functools import lru_cache, wraps
from inspect import signature
from typing import Any, NamedTuple, ParamSpec, TypeVar

from boundarylab.core.validation import ArgumentError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Fixed(NamedTuple):
    """An argument that leaves no choice here."""

    reason: str  # why, and what to write
    honoured: tuple[Any, ...] = ()  # the values that ask for what happens anyway


_ONE_CORE = "Everything runs on one core, as it must in a page. Leave it out."
_OTHER_SOLVER = "It tunes a solver that is not used here. Leave it out."
_EUCLIDEAN = "Distance is always Euclidean. Leave it out."
_STANDARD = "Features are always centred and scaled. Leave it out."
_ADAM = "Training is by Adam, at a constant rate, in batches of 200 rows. Leave it out."
_PRUNING = "To keep a tree small, write max_depth or min_samples_leaf."
_SHRINKAGE = "Only QuadraticDiscriminantAnalysis shrinks a covariance, by reg_param."

# Each by its name, after that of its owner where the answer depends on the owner.
FIXED = {
    "n_jobs": Fixed(_ONE_CORE, (None, 1, -1)),
    "verbose": Fixed("Nothing is printed as it works. Leave it out.", (0,)),
    "sample_weight": Fixed(
        "Rows have no weights of their own. To weigh classes, give the model class_weight.", (None,)
    ),
    "groups": Fixed("For folds by group, give cv a list of (train, test) row numbers.", (None,)),
    "error_score": Fixed("A fit that fails always raises its error. Leave it out.", ("raise",)),
    "pre_dispatch": Fixed(_ONE_CORE, ("2*n_jobs",)),
    "params": Fixed("A fit takes only X and y. Leave it out.", (None,)),
    "memory": Fixed("Every step is fitted afresh. Leave it out.", (None,)),
    "transform_input": Fixed("A fit takes only X and y. Leave it out.", (None,)),
    "normalize": Fixed("Leave it out, and multiply the result by the number of rows.", (True,)),
    "confusion_matrix.normalize": Fixed(
        "Leave it out, and for shares of each true class write m / m.sum(axis=1, keepdims=True).",
        (None,),
    ),
    "balanced_accuracy_score.adjusted": Fixed(
        "For k classes, leave it out and write (k * score - 1) / (k - 1).", (False,)
    ),
    "roc_auc_score.max_fpr": Fixed("The area is always that of the whole curve.", (None, 1)),
    "load_digits.n_class": Fixed("Leave it out, and keep the rows where y < n_class.", (10,)),
    "as_frame": Fixed("Leave it out, and use `data` with `feature_names`.", (False,)),
    "class_weight": Fixed("Use LogisticRegression, SVC or DecisionTreeClassifier.", (None,)),
    "random_state": Fixed("Nothing in it is random. Leave it out.", (None,)),
    "LogisticRegression.solver": Fixed(
        "There is one solver, Newton's method, and it finds the exact optimum. Leave it out.",
        ("newton-cholesky",),
    ),
    "LogisticRegression.penalty": Fixed(
        "The penalty is always L2, and C sets its strength. For none, write C=float('inf').",
        ("l2",),
    ),
    "LogisticRegression.l1_ratio": Fixed("The penalty is always L2. Leave it out.", (None, 0)),
    "LogisticRegression.multi_class": Fixed(
        "Two classes always share a sigmoid, and more share a softmax. Leave it out.", ("auto",)
    ),
    "LogisticRegression.fit_intercept": Fixed("There is always an intercept.", (True,)),
    "LogisticRegression.dual": Fixed(_OTHER_SOLVER, (False,)),
    "LogisticRegression.intercept_scaling": Fixed(_OTHER_SOLVER, (1,)),
    "SVC.shrinking": Fixed(_OTHER_SOLVER, (False,)),
    "SVC.cache_size": Fixed("The cache's size is fixed, to suit a page. Leave it out."),
    "SVC.probability": Fixed(
        "An SVM gives scores, not probabilities. Leave it out and call decision_function(X), "
        "which roc_curve takes too, or use LogisticRegression.",
        (False,),
    ),
    "SVC.decision_function_shape": Fixed(
        "For a score for each pair of classes, call pair_scores(X).", ("ovr",)
    ),
    "SVC.break_ties": Fixed("Tied votes are always settled by score. Leave it out.", (True,)),
    "KNeighborsClassifier.metric": Fixed(_EUCLIDEAN, ("minkowski", "euclidean", "l2")),
    "KNeighborsClassifier.p": Fixed(_EUCLIDEAN, (2,)),
    "KNeighborsClassifier.metric_params": Fixed(_EUCLIDEAN, (None,)),
    "KNeighborsClassifier.leaf_size": Fixed(
        "It tunes a search that is not used here. Leave it out."
    ),
    "KNeighborsClassifier.algorithm": Fixed(
        "There is one search, and it finds the exact neighbours. Leave it out.", ("auto",)
    ),
    "DecisionTreeClassifier.splitter": Fixed("Each split is the best. Leave it out.", ("best",)),
    "DecisionTreeClassifier.max_features": Fixed("Every feature is tried. Leave it out.", (None,)),
    "DecisionTreeClassifier.max_leaf_nodes": Fixed(_PRUNING, (None,)),
    "DecisionTreeClassifier.min_impurity_decrease": Fixed(_PRUNING, (0,)),
    "DecisionTreeClassifier.ccp_alpha": Fixed(_PRUNING, (0,)),
    "DecisionTreeClassifier.min_weight_fraction_leaf": Fixed(_PRUNING, (0,)),
    "DecisionTreeClassifier.monotonic_cst": Fixed("Splits have no such constraint.", (None,)),
    "MLPClassifier.solver": Fixed(_ADAM, ("adam",)),
    "MLPClassifier.learning_rate": Fixed(f"{_ADAM} The rate is learning_rate_init.", ("constant",)),
    "MLPClassifier.batch_size": Fixed(_ADAM, ("auto", 200)),
    "MLPClassifier.early_stopping": Fixed("To stop sooner, lower max_iter.", (False,)),
    "MLPClassifier.validation_fraction": Fixed("It trains on every row. Leave it out."),
    "MLPClassifier.n_iter_no_change": Fixed("To stop sooner or later, change tol.", (10,)),
    "MLPClassifier.shuffle": Fixed("Batches are always shuffled. Leave it out.", (True,)),
    **{
        f"MLPClassifier.{name}": Fixed("Adam keeps its usual constants. Leave it out.", (usual,))
        for name, usual in {"beta_1": 0.9, "beta_2": 0.999, "epsilon": 1e-8}.items()
    },
    **{
        f"MLPClassifier.{name}": Fixed(_OTHER_SOLVER)
        for name in ("momentum", "nesterovs_momentum", "power_t", "max_fun")
    },
    **{
        f"{shape}DiscriminantAnalysis.{name}": fixed
        for shape in ("Linear", "Quadratic")
        for name, fixed in {
            "solver": Fixed("There is one solver, and it is exact. Leave it out.", ("svd",)),
            "shrinkage": Fixed(_SHRINKAGE, (None,)),
            "covariance_estimator": Fixed(_SHRINKAGE, (None,)),
            "store_covariance": Fixed("covariance_ is always kept. Leave it out.", (True, False)),
            "tol": Fixed("A flat direction is told in any units. Leave it out.", (1e-4,)),
        }.items()
    },
    "LinearDiscriminantAnalysis.n_components": Fixed("It only classifies. Leave it out.", (None,)),
    "StandardScaler.copy": Fixed("X is never changed in place. Leave it out.", (True,)),
    "PolynomialFeatures.order": Fixed("Leave it out, and use np.asfortranarray.", ("C",)),
    "StandardScaler.with_mean": Fixed(_STANDARD, (True,)),
    "StandardScaler.with_std": Fixed(_STANDARD, (True,)),
    "PolynomialFeatures.interaction_only": Fixed("Write FeatureMap('products').", (False,)),
}
RENAMED = {"estimator": "model", "y_pred": "y_proba"}  # scikit-learn's name, and ours


def check_unlisted(owner: str, name: str, value: object, listed: Collection[str]) -> None:
    """Let an argument that `owner` does not list pass only if it asks for what happens anyway."""
    fixed = FIXED.get(f"{owner}.{name}", FIXED.get(name))
    if fixed is None:
        known = ", ".join(listed) or "none"
        raise ArgumentError(f"{owner} has no parameter {name!r}. It has: {known}.")
    is_plain = isinstance(value, str | int | float | None)
    if not (is_plain and value in fixed.honoured):
        written = f"{name}={value!r}" if is_plain else name
        raise ArgumentError(f"{owner} cannot take {written}. {fixed.reason}")


def explains_arguments(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Have a function, or a method, answer for the keywords that it does not list."""
    owner = function.__qualname__.removesuffix(".__init__").rpartition(".")[2]

    @wraps(function)
    def checked(*values: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        for name in [name for name in keywords if name not in parameters_of(function)]:
            value, ours = keywords.pop(name), RENAMED.get(name, name)
            if ours in parameters_of(function) and ours not in keywords:
                keywords[ours] = value
            else:
                check_unlisted(owner, name, value, parameters_of(function))
        return function(*values, **keywords)

    return checked


@lru_cache
def parameters_of(function: Callable[..., Any]) -> dict[str, Any]:
    """The default of each parameter of a function or a class, by name."""
    parameters = signature(function).parameters
    return {name: parameters[name].default for name in parameters if name != "self"}
