"""Gives pandas a laptop's 64 bits, where it would take NumPy's default integer."""

import inspect
import sys
from functools import wraps
from typing import Any

import numpy as np

from boundarylab.cell.integers import operands, wide_type
from boundarylab.cell.ownership import is_learners

_TYPED_FUNCTIONS = ("array", "get_dummies", "read_csv", "read_excel", "read_table")


def extend_pandas(pandas: Any) -> None:
    for name in _TYPED_FUNCTIONS:
        setattr(pandas, name, _typed(getattr(pandas, name)))
    for kind in (pandas.Series, pandas.DataFrame, pandas.Index):
        kind.astype, kind.to_numpy = _typed(kind.astype), _typed(kind.to_numpy)
    for kind in (pandas.Series, pandas.DataFrame):
        kind.__init__ = _typed(_taking_wide(kind.__init__))
    pandas.DataFrame._sanitize_column = _taking_wide(pandas.DataFrame._sanitize_column)
    # All of its arithmetic comes here, a block of columns at a time.
    expressions = pandas.core.computation.expressions
    expressions.evaluate = _calculating(expressions.evaluate)


def _typed(real: Any) -> Any:
    """A learner's `dtype=int` means 64 bits, alone or in a dict by column."""
    place = list(inspect.signature(real).parameters).index("dtype")

    def wide(asked: Any) -> Any:
        is_by_column = isinstance(asked, dict)
        return {key: wide_type(asked[key]) for key in asked} if is_by_column else wide_type(asked)

    @wraps(real)
    def call(*given: Any, **named: Any) -> Any:
        if place < len(given) and is_learners(sys._getframe(1)):
            given = (*given[:place], wide(given[place]), *given[place + 1 :])
        elif "dtype" in named and is_learners(sys._getframe(1)):
            named["dtype"] = wide(named["dtype"])
        return real(*given, **named)

    return call


def _taking_wide(real: Any) -> Any:
    """Else `select_dtypes("int64")` would miss a column that scikit-learn made, such as labels."""

    def wide(data: Any) -> Any:
        is_column = isinstance(data, np.ndarray | sys.modules["pandas"].Series)
        return (
            data.astype(np.int64) if is_column and getattr(data.dtype, "char", "") == "l" else data
        )

    @wraps(real)
    def call(self: Any, data: Any = None, *given: Any, **named: Any) -> Any:
        data = {key: wide(data[key]) for key in data} if type(data) is dict else wide(data)
        return real(self, data, *given, **named)

    return call


def _calculating(real: Any) -> Any:
    def evaluate(operator: Any, *pair: Any, **named: Any) -> Any:
        if all(isinstance(each, int | np.ndarray | np.generic) for each in pair[:2]):
            pair = (*operands(pair[:2]), *pair[2:])
        return real(operator, *pair, **named)

    return evaluate
