"""k nearest neighbours: a point takes the class of the training points around it."""

import math
from typing import Self, cast

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Labels
from boundarylab.core.estimator import ProbabilisticClassifier
from boundarylab.core.models.neighbors.search import (
    NeighborScan,
    NeighborSearch,
    VoteRule,
    grid_order,
)
from boundarylab.core.numerics.grid import check_axes
from boundarylab.core.steps import Steps, finish
from boundarylab.core.validation import (
    check_choice,
    check_integer,
    check_limit,
    check_training_data,
)

MAX_ROWS = 100_000
WEIGHTS = ("uniform", "distance")


class KNeighborsClassifier(ProbabilisticClassifier):
    """The `n_neighbors` nearest training points vote, equally or by 1 / distance.

    Distance is Euclidean. Of points that are equally far, the earlier rows count as nearer.
    """

    def __init__(self, n_neighbors: int = 5, *, weights: str = "uniform") -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Remember the points. All the work is in predicting."""
        k = check_integer("n_neighbors", self.n_neighbors, at_least=1)
        by_distance = check_choice("weights", self.weights, WEIGHTS) == "distance"
        table, classes, codes = check_training_data(X, y)
        check_limit(len(table), MAX_ROWS, "rows", "Nearest neighbours")
        if k > len(table):
            raise ValueError(
                f"n_neighbors is {k}, but there are only {len(table)} points to train on. "
                "Lower it, or add points."
            )
        method = NeighborSearch if _tiles_help(*table.shape) else NeighborScan
        search = method(table, codes, VoteRule(k, len(classes), by_distance))
        self._search: NeighborSearch | NeighborScan = search
        self.classes_ = classes
        self._note_features(X, table.shape[1])
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the vote: (rows, classes)."""
        return finish(self.predict_proba_steps(X))

    def predict_proba_steps(self, X: ArrayLike) -> Steps[Floats]:
        """`predict_proba` in short pieces."""
        table = self._check_query(X)
        return (yield from self._search.scattered_shares(table))

    def predict_steps(self, X: ArrayLike) -> Steps[Labels]:
        """`predict` in short pieces."""
        return self._most_probable((yield from self.predict_proba_steps(X)))

    def predict_proba_grid(self, xs: ArrayLike, ys: ArrayLike) -> Floats:
        """`predict_proba` at every (x, y), only sooner: (len(ys), len(xs), classes)."""
        return finish(self.predict_proba_grid_steps(xs, ys))

    def predict_proba_grid_steps(self, xs: ArrayLike, ys: ArrayLike) -> Steps[Floats]:
        """`predict_proba_grid` in short pieces."""
        self._check_fitted()
        across, up = check_axes(xs, ys, self.n_features_in_)
        row, column = grid_order(len(up), len(across))
        shares = np.empty((len(up), len(across), len(self.classes_)))
        search = cast(NeighborSearch, self._search)  # as it is for any two features
        shares[row, column] = yield from search.vote_shares(np.array([across[column], up[row]]))
        return shares


def _tiles_help(n_rows: int, n_features: int) -> bool:
    """Each further feature makes tiles prune less, and takes 2.5 times the rows to repay them."""
    return n_features <= 2 + max(0, math.log(n_rows / 1000, 2.5))
