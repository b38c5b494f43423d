"""What every model shares: scikit-learn's conventions, without scikit-learn.

A constructor only stores its arguments, under their own names. `fit` checks them, and writes what
it learned under names that end in "_". A slow model gives `fit_steps` in its place, which writes
only after its last `yield`: a fit that is cancelled or fails leaves the model as it was.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, ClassVar, Literal, Self, TypeVar, cast, dataclass_transform

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arguments import check_unlisted, explains_arguments, parameters_of
from boundarylab.core.arrays import Floats, Labels
from boundarylab.core.coding import check_coding, coding_of
from boundarylab.core.metrics.classification import accuracy_score
from boundarylab.core.numerics.batches import in_chunks
from boundarylab.core.numerics.grid import check_axes, grid_points
from boundarylab.core.numerics.polynomials import Polynomial, feature_names
from boundarylab.core.steps import Steps, finish
from boundarylab.core.validation import check_features, check_labels, column_names, not_fitted

Cloned = TypeVar("Cloned")
Answers = Literal["classes", "probabilities", "logits", "margins"]


class Estimator:
    """Anything with parameters and a `fit`."""

    n_features_in_: int
    feature_names_in_: Labels  # only after a fit on named columns

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # A program's own subclass is left as it was written.
        if cls.__module__.startswith("boundarylab."):
            for name in vars(cls).keys() & {"__init__", "fit", "score"}:
                setattr(cls, name, explains_arguments(vars(cls)[name]))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments; with `deep`, also those of parts, as "part__name"."""
        params = {name: getattr(self, name) for name in self._defaults()}
        if deep:
            for prefix, part in self._parts():
                params[prefix] = part
                params |= {f"{prefix}__{name}": v for name, v in part.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Change parameters. They take effect at the next fit."""
        for key, value in sorted(params.items(), key=lambda item: "__" in item[0]):
            prefix, _, name = key.partition("__")
            if name and prefix in (parts := dict(self._parts())):
                parts[prefix].set_params(**{name: value})
            else:
                self._set_param(key, value)
        return self

    def _defaults(self) -> dict[str, Any]:
        """The default of each of the constructor's arguments, by name."""
        constructor: Callable[..., Any] = type(self)
        return parameters_of(constructor)

    def _set_param(self, name: str, value: Any) -> None:
        if name in self._defaults():
            setattr(self, name, value)
        else:
            check_unlisted(type(self).__name__, name, value, self.get_params())

    def _parts(self) -> Iterator[tuple[str, "Estimator"]]:
        """The estimators inside this one, by name."""
        for name, value in self.get_params(deep=False).items():
            if isinstance(value, Estimator):
                yield name, value

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise not_fitted(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def _check_query(self, X: ArrayLike) -> Floats:
        """Return X as a table that this fitted estimator can be asked about."""
        self._check_fitted()
        check_coding(X, vars(self).get("_coding"))
        names, fitted_names = column_names(X), vars(self).get("feature_names_in_")
        if not (names is None or fitted_names is None or np.array_equal(names, fitted_names)):
            raise ValueError(
                f"X has the columns {names.tolist()}, but this {type(self).__name__} was fitted "
                f"on {fitted_names.tolist()}. Give the same ones, in the same order."
            )
        table = check_features(X)
        if table.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {table.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input: it was fitted on {self.n_features_in_}."
            )
        return table

    def _note_features(self, X: ArrayLike, count: int) -> None:
        """End a fit by keeping the number of X's columns, and their names if it has any."""
        self.n_features_in_, self._coding = count, coding_of(X)
        vars(self).pop("feature_names_in_", None)
        if (names := column_names(X)) is not None:
            self.feature_names_in_ = names

    def _input_names(self, given: Sequence[str] | None) -> list[str]:
        """The features' names: those given, or those that it was fitted on, or x₁, x₂, …"""
        self._check_fitted()
        names = vars(self).get("feature_names_in_") if given is None else given
        return feature_names(names, self.n_features_in_)

    def __repr__(self) -> str:
        changed = (
            f"{name}={getattr(self, name)!r}"
            for name, default in self._defaults().items()
            if repr(getattr(self, name)) != repr(default)
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_features_in_")

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so it is there to be imported.
        from sklearn import utils  # type: ignore[import-untyped]

        classifies = isinstance(self, Classifier)
        return utils.Tags(
            estimator_type="classifier" if classifies else None,
            target_tags=utils.TargetTags(required=classifies),
            classifier_tags=utils.ClassifierTags() if classifies else None,
            transformer_tags=None if classifies else utils.TransformerTags(),
        )


class Classifier(Estimator, ABC):
    """A model that learns to give each row a class.

    It declares what it can do in the class variables below, which figures draw it by.
    """

    # The most that it says of a row. With "logits", its probabilities are the softmax of its
    # `decision_function`. Any other model that has that function gives "margins".
    gives: ClassVar[Answers] = "classes"
    borders_follow_axes: ClassVar[bool] = False
    can_start_warm: ClassVar[bool] = False  # whether it has the argument `warm_start`
    _estimator_type = "classifier"  # what scikit-learn reads before 1.6, in place of the tags

    classes_: Labels
    converged_ = True
    failure_ = ""  # why it did not converge, as given to `report_failure`
    # Two reasons for which a fit may not converge.
    diverged_ = False
    separable_ = False

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.gives == "classes" and hasattr(cls, "decision_function"):
            cls.gives = "margins"

    @property
    def warm_start_changes_result(self) -> bool:
        """Where the optimum is unique, a warm start only reaches it sooner."""
        return False

    @abstractmethod
    def predict(self, X: ArrayLike) -> Labels:
        """The class of each row."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from the rows of X and their labels y."""
        if type(self).fit_steps is Classifier.fit_steps:
            raise NotImplementedError(f"{type(self).__name__} needs a method fit, or fit_steps.")
        return finish(self.fit_steps(X, y))

    def fit_steps(self, X: ArrayLike, y: ArrayLike) -> Steps[Self]:
        """Fit in short pieces, so that the work can pause or be cancelled."""
        yield 0.0
        self.fit(X, y)
        return self

    def predict_steps(self, X: ArrayLike) -> Steps[Labels]:
        """`predict` in short pieces."""
        return in_chunks(self.predict, self._check_query(X))

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The fraction of rows that are classified correctly."""
        predicted = self.predict(X)
        return accuracy_score(check_labels(y, len(predicted)), predicted)


class ProbabilisticClassifier(Classifier):
    """A classifier that predicts the most probable class, or the first of those that tie."""

    gives: ClassVar[Answers] = "probabilities"

    @abstractmethod
    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each row's probability of each of `classes_`: (rows, classes)."""

    def predict(self, X: ArrayLike) -> Labels:
        """The class of each row."""
        return self._most_probable(self.predict_proba(X))

    def predict_proba_steps(self, X: ArrayLike) -> Steps[Floats]:
        """`predict_proba` in short pieces."""
        return in_chunks(self.predict_proba, self._check_query(X))

    def predict_proba_grid(self, xs: ArrayLike, ys: ArrayLike) -> Floats:
        """`predict_proba` at every (x, y): (len(ys), len(xs), classes)."""
        self._check_fitted()
        across, up = check_axes(xs, ys, self.n_features_in_)
        return self.predict_proba(grid_points(across, up)).reshape(len(up), len(across), -1)

    def _most_probable(self, probabilities: Floats) -> Labels:
        winners: Labels = self.classes_[probabilities.argmax(axis=1)]
        return winners


class Wrapper(Classifier):
    """A classifier that answers through another, and has only that one's ways of predicting."""

    @property
    @abstractmethod
    def model(self) -> Classifier:
        """The classifier that answers."""

    @abstractmethod
    def model_input(self, X: ArrayLike) -> ArrayLike:
        """X as that classifier sees it."""

    def predict(self, X: ArrayLike) -> Labels:
        """The class of each row."""
        return self.model.predict(self.model_input(X))

    def predict_steps(self, X: ArrayLike) -> Steps[Labels]:
        """`predict` in short pieces."""
        return self.model.predict_steps(self.model_input(X))

    predict_proba = property(lambda self: self._on_rows("predict_proba"))
    predict_proba_steps = property(lambda self: self._on_rows("predict_proba_steps"))
    decision_function = property(lambda self: self._on_rows("decision_function"))

    def _on_rows(self, name: str) -> Callable[[ArrayLike], Any]:
        @wraps(getattr(self.model, name))  # an AttributeError, if the model has no such method
        def on_rows(X: ArrayLike) -> Any:
            return getattr(self.model, name)(self.model_input(X))

        return on_rows

    def _note_outcome(self) -> None:
        """End a fit by saying, as the model does, whether it converged and why not."""
        for name in ("converged_", "failure_", "diverged_", "separable_"):
            setattr(self, name, getattr(self.model, name))


class Transformer(Estimator, ABC):
    """A change of features, made before a model sees them."""

    @abstractmethod
    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learn the change from X. `y` is ignored."""

    @abstractmethod
    def transform(self, X: ArrayLike) -> Floats:
        """The new features of each row."""

    def expand(self, inputs: Sequence[Polynomial]) -> list[Polynomial]:
        """`transform` done on symbols: the new features, given a formula for each old one."""
        raise ValueError(f"What {type(self).__name__} gives is no formula of its inputs.")

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None) -> Floats:
        """Learn the change from X, and apply it to X."""
        return self.fit(X, y).transform(X)


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def with_hyperparameters(kind: type[Cloned]) -> type[Cloned]:
    """Give a model a constructor that stores each of its fields, as a dataclass does."""
    model: Any = dataclass(eq=False, repr=False)(kind)
    model.__init__ = explains_arguments(model.__init__)
    return kind


def clone(model: Cloned) -> Cloned:
    """An unfitted model with the same parameters. Models among them are cloned too."""
    source: Any = model
    kind: Any = type(model)
    if kind in (list, tuple):
        return cast(Cloned, kind(clone(item) for item in source))
    if kind is dict:
        return cast(Cloned, {name: clone(item) for name, item in source.items()})
    if hasattr(kind, "get_params"):
        return cast(Cloned, kind(**clone(source.get_params(deep=False))))
    return model
