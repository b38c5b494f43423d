"""Growing a CART tree (Breiman, Friedman, Olshen and Stone, 1984), a whole level at a time.

A node with nₖ rows of class k, and n in all, has Gini impurity 1 − Σ (nₖ/n)². The best split has
the least impurity, weighted by size, which is to say the greatest

    purity = Σ leftₖ² / n_left + Σ rightₖ² / n_right.

Of equally good splits, the one on the first feature wins, and then the lowest threshold.
"""

from dataclasses import dataclass

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.steps import Steps

LEAF = -1


@dataclass(frozen=True, eq=False)
class Tree:
    """One entry a node, the root first. A row goes left if x[feature] ≤ threshold."""

    feature: Indices
    threshold: Floats
    left: Indices  # the left child, or LEAF; the right child is the node after it
    counts: Indices  # the training rows of each class: (nodes, classes)
    depth: int


def grow_tree(X: Floats, codes: Indices, max_depth: int) -> Steps[Tree]:
    """Split every node until it is pure, is at `max_depth`, or holds identical rows only."""
    n, n_classes = len(X), int(codes.max()) + 1
    # For each feature, the rows still in play: by node, and within a node by that feature.
    orders = []
    for column in X.T:
        orders.append(column.argsort())
        yield 0.0
    node = np.zeros(n, dtype=np.intp)  # each row's node, numbered within the level
    levels: list[tuple[Indices, Floats, Indices, Indices]] = []
    width, next_node = 1, 1
    while width:
        rows = orders[0]
        counts = np.bincount(node[rows] * n_classes + codes[rows], minlength=width * n_classes)
        counts = counts.reshape(width, n_classes)
        best, feature, threshold = np.zeros(width), np.full(width, LEAF), np.zeros(width)
        if len(levels) < max_depth:
            for index, order in enumerate(orders):
                purity, cut = _best_splits(X[order, index], codes[order], node[order], counts)
                better = purity > best
                best[better], feature[better], threshold[better] = (
                    purity[better],
                    index,
                    cut[better],
                )
                yield max(1 - len(rows) / n, len(levels) / max_depth)
        splits = (best > 0) & (np.count_nonzero(counts, axis=1) > 1)
        child = 2 * (splits.cumsum() - 1)
        left = np.where(splits, next_node + child, LEAF)
        levels.append((np.where(splits, feature, LEAF), threshold, left, counts))

        orders = [order[splits[node[order]]] for order in orders]
        rows, parent = orders[0], node[orders[0]]
        node[rows] = child[parent] + (X[rows, feature[parent]] > threshold[parent])
        orders = [order[node[order].argsort(kind="stable")] for order in orders]
        width = 2 * int(np.count_nonzero(splits))
        next_node += width
    feature, threshold, left, counts = map(np.concatenate, zip(*levels, strict=True))
    return Tree(feature, threshold, left, counts, depth=len(levels) - 1)


def _best_splits(
    values: Floats, codes: Indices, node: Indices, counts: Indices
) -> tuple[Floats, Floats]:
    """Each node's best purity on one feature (0 if it cannot be split), and the threshold."""
    totals = counts.T.astype(np.float64)
    sizes = counts.sum(axis=1)
    starts = sizes.cumsum() - sizes
    # Class counts on each side of a cut just after each row: (classes, rows).
    so_far = (codes == np.arange(len(totals))[:, None]).cumsum(axis=1, dtype=np.float64)
    right = totals.cumsum(axis=1).repeat(sizes, axis=1) - so_far
    left = totals.repeat(sizes, axis=1) - right
    n_left, n_right = left.sum(axis=0), right.sum(axis=0)
    # One division of exact whole numbers, so that splits which tie are seen to tie.
    purity = (left**2).sum(axis=0) * n_right + (right**2).sum(axis=0) * n_left
    purity /= np.maximum(n_left * n_right, 1)
    purity[:-1][values[:-1] == values[1:]] = 0  # no threshold can part equal values

    best = np.maximum.reduceat(purity, starts)
    winners = np.flatnonzero(purity == best[node])
    cut = winners[winners.searchsorted(starts)]
    below, above = values[cut], values.take(cut + 1, mode="clip")
    halfway = (below + above) / 2
    return best, np.where(halfway < above, halfway, below)  # adjacent floats have no halfway
