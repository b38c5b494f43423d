"""The published tables in the shape that scikit-learn's `load_` functions give them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from boundarylab.core.arguments import explains_arguments
from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.datasets.published import TABLES, published_table
from boundarylab.core.metrics.classification import class_positions


class Bunch(dict[str, Any]):
    """A dict whose entries are attributes too: `iris.data` is `iris["data"]`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"The data set has no {name!r}. It has: {', '.join(self)}.")
        return self[name]


@explains_arguments
def load_iris(*, return_X_y: bool = False) -> Bunch | tuple[Floats, Indices]:
    """Four measurements of 150 flowers of three species."""
    return _load("iris", ["setosa", "versicolor", "virginica"], return_X_y)


@explains_arguments
def load_breast_cancer(*, return_X_y: bool = False) -> Bunch | tuple[Floats, Indices]:
    """Thirty measurements of 569 tumours. Class 0 is malignant, and class 1 is benign."""
    return _load("breast_cancer", ["malignant", "benign"], return_X_y)


@explains_arguments
def load_digits(*, return_X_y: bool = False) -> Bunch | tuple[Floats, Indices]:
    """1,797 handwritten digits, each of 8 × 8 pixels."""
    return _load("digits", range(10), return_X_y)


def _load(name: str, classes: Sequence[Any], return_X_y: bool) -> Bunch | tuple[Floats, Indices]:
    table, about = published_table(name), TABLES[name]
    features = [column for column in table.columns if column != about.label]
    X, labels = table.xy(features, about.label)
    target_names = np.array(classes)
    y = class_positions(labels, target_names)
    if return_X_y:
        return X, y
    return Bunch(
        data=X, target=y, feature_names=features, target_names=target_names, DESCR=about.credit
    )
