"""The rectangular grids on which figures ask a model of two features for its answers."""

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats
from boundarylab.core.validation import check_features, check_limit

MAX_GRID_CELLS = 1_000_000


def check_axes(xs: ArrayLike, ys: ArrayLike, n_features: int) -> tuple[Floats, Floats]:
    """Return a grid's two axes, if they suit a model that was fitted on `n_features`."""
    if n_features != 2:
        raise ValueError(f"A grid has 2 features, but this model was fitted on {n_features}.")
    if np.ndim(xs) != 1 or np.ndim(ys) != 1:
        raise ValueError("xs and ys must each be 1-D: the grid's positions along one axis.")
    across, up = (check_features(np.asarray(axis)[:, None])[:, 0] for axis in (xs, ys))
    check_limit(len(across) * len(up), MAX_GRID_CELLS, "cells", "A grid")
    return across, up


def grid_points(xs: Floats, ys: Floats) -> Floats:
    """Every (x, y), with x changing fastest: (len(ys) × len(xs), 2)."""
    points = np.empty((len(ys), len(xs), 2))
    points[..., 0], points[..., 1] = xs, ys[:, None]
    return points.reshape(-1, 2)
