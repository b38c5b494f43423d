"""Checks on data and parameters. Each error names its cause and, where it can, the cure.

Some errors hold a phrase of scikit-learn's, which its checks and its users search for.
"""

import math
import sys
import warnings
from collections.abc import Collection
from functools import cache
from numbers import Integral, Real
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Indices, Labels

MAX_CLASSES = 100
MAX_CELLS = 10_000_000  # rows × features: 80 MB
MAX_MAGNITUDE = 1e100  # squares, and their sums, must stay finite

Raised = TypeVar("Raised", bound=Exception)


class NotFittedError(ValueError, AttributeError):
    """A model was used before `fit`."""


class ArgumentError(ValueError, TypeError):
    """An argument is of a kind that cannot be used. scikit-learn's users expect either base."""


class DataConversionWarning(UserWarning):
    """Data were given in one shape and read as another."""


def not_fitted(message: str) -> NotFittedError:
    return also_scikit_learns(NotFittedError)(message)


def also_scikit_learns(ours: type[Raised]) -> type[Raised]:
    """An error or a warning that, in a program that uses scikit-learn, is its namesake too."""
    theirs = sys.modules.get("sklearn.exceptions")
    return ours if theirs is None else _joined(cast(Any, ours), getattr(theirs, ours.__name__))


@cache
def _joined(ours: type[Exception], theirs: type[Exception]) -> Any:
    pickled_as_ours = {"__reduce__": lambda error: (_unpickled, (ours, *error.args))}
    return type(ours.__name__, (ours, theirs), pickled_as_ours | {"__module__": ours.__module__})


def _unpickled(ours: type[Exception], *arguments: object) -> Exception:
    return also_scikit_learns(ours)(*arguments)


def column_names(X: object) -> Labels | None:
    """The names of a data frame's columns, if they are all text."""
    names = list(getattr(X, "columns", ()))
    is_named = names and all(isinstance(name, str) for name in names)
    return np.array(names, dtype=object) if is_named else None


def check_features(X: ArrayLike) -> Floats:
    """Return X as a table of finite numbers, one row a point. It may share X's memory."""
    try:
        given = np.asarray(X)
        if type(X).__module__.startswith("scipy.sparse"):
            raise TypeError("it is sparse. Write X.toarray().")
        if given.dtype.kind == "c":
            raise TypeError("Complex data not supported.")
        if given.dtype.kind in "mM":
            raise TypeError(f"its values are of type {given.dtype}")
        table = given.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ArgumentError(f"X must be rows of real numbers, all of one length: {error}") from None
    if table.ndim > 0 and len(table) == 0:
        raise ValueError("X has no rows. Add points of at least two classes.")
    if table.ndim != 2:
        raise ValueError(
            f"X must be 2-D, one row a point, but has shape {table.shape}. "
            "Reshape your data: "
            "write [[1], [2]] for two points of one feature, or [[1, 2]] for one point of two."
        )
    if table.shape[1] == 0:
        raise ValueError(
            f"X has no columns: 0 feature(s) (shape={table.shape}) "
            "while a minimum of 1 is required."
        )
    check_limit(table.size, MAX_CELLS, "values (rows × features)", "X")
    usable = np.abs(table) <= MAX_MAGNITUDE
    if not usable.all():
        row, column = np.argwhere(~usable)[0]
        value = table[row, column]
        if np.isnan(value):
            raise ValueError(f"X[{row}, {column}] is NaN. Fill it in or leave the row out.")
        raise ValueError(
            f"X[{row}, {column}] is {value:g}. Values must be finite and within ±{MAX_MAGNITUDE:g}."
        )
    return table


def check_labels(y: ArrayLike, n_rows: int | None = None) -> Labels:
    """Return y as one label a row, none of them missing."""
    labels = np.asarray(y)
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise ValueError(f"y should be a 1d array, one label a row, but has shape {labels.shape}.")
    if n_rows is not None and len(labels) != n_rows:
        raise ValueError(f"X has {n_rows} rows but y has {len(labels)} labels.")
    if len(labels) == 0:
        raise ValueError("y has no rows. Add points of at least two classes.")
    # NumPy turns the NaN of ["a", nan] into the text "nan", so look at what was given.
    was_converted = labels.dtype.kind == "U" and not isinstance(y, np.ndarray)
    given = np.asarray(y, dtype=object).ravel() if was_converted else labels
    missing = np.array(list(map(_is_missing, given))) if given.dtype == object else given != given
    if missing.any():
        raise ValueError(f"y[{missing.argmax()}] is missing (NaN or None). Give every row a label.")
    return labels


def _is_missing(label: object) -> bool:
    """None, NaN, or pandas' NA, which is neither equal nor unequal to itself."""
    return label is None or str(label == label) != "True"


def encode_labels(labels: Labels) -> tuple[Labels, Indices]:
    """Return the sorted classes, and each label's position among them."""
    # np.unique would do, but it imports numpy.ma, which is slow in a browser.
    try:
        ordered = np.sort(labels)
    except TypeError:
        raise ValueError("y mixes text and numbers. Use labels of one kind.") from None
    classes = ordered[np.concatenate(([True], ordered[1:] != ordered[:-1]))]
    return classes, np.searchsorted(classes, labels)


def check_training_data(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Labels, Indices]:
    """Return the features, the sorted classes, and each row's position among the classes."""
    table = check_features(X)
    labels = check_labels(y, len(table))
    if np.asarray(y).ndim == 2:  # Harmless here, but `predict(X) == y` would compare every pair.
        warnings.warn(
            "A column-vector y was passed when a 1d array was expected. Write np.ravel(y).",
            DataConversionWarning,
            stacklevel=2,
        )
    classes, codes = encode_labels(labels)
    if len(classes) == 1:
        raise ValueError(
            f"Every point is of one class, {classes.tolist()[0]!r}. Add a point of another class."
        )
    if len(classes) > MAX_CLASSES:
        raise ValueError(
            f"y has {len(classes):,} classes and the limit is {MAX_CLASSES}. "
            "Is it a continuous measurement or an ID rather than a class?"
        )
    return table, classes, codes


def check_limit(count: int, limit: int, what: str, who: str) -> None:
    """Refuse work past a size limit, before any memory is spent on it."""
    if count > limit:
        raise ValueError(f"{who} is limited to {limit:,} {what}, but this would have {count:,}.")


def check_number(
    name: str,
    value: object,
    *,
    above: float | None = None,
    at_least: float | None = None,
    allow_inf: bool = False,
) -> float:
    """Return the parameter as a float, if it is a number in range."""
    if isinstance(value, bool) or not isinstance(value, Real) or math.isnan(value):
        raise ValueError(f"{name} must be a number, not {value!r}.")
    number = float(value)
    if above is not None and number <= above:
        raise ValueError(f"{name} must be greater than {above:g}, not {number:g}.")
    if at_least is not None and number < at_least:
        raise ValueError(f"{name} must be at least {at_least:g}, not {number:g}.")
    if math.isinf(number) and not allow_inf:
        raise ValueError(f"{name} must be finite, not {number:g}.")
    return number


def check_integer(name: str, value: object, *, at_least: int, at_most: int | None = None) -> int:
    """Return the parameter as an int, if it is a whole number in range."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise ValueError(f"{name} must be a whole number, not {value!r}.")
    number = int(value)
    if number < at_least:
        raise ValueError(f"{name} must be at least {at_least:,}, not {number:,}.")
    if at_most is not None and number > at_most:
        raise ValueError(f"{name} must be at most {at_most:,}, not {number:,}.")
    return number


def check_choice(name: str, value: object, choices: Collection[str]) -> str:
    """Return the parameter, if it is one of the choices."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return value
