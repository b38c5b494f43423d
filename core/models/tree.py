"""A decision tree: questions about one feature at a time, so every border runs along an axis."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.estimator import ProbabilisticClassifier, with_hyperparameters
from boundarylab.core.models.class_weights import ClassWeight, weigh_classes
from boundarylab.core.numerics.grid import check_axes
from boundarylab.core.numerics.randomness import RandomStream
from boundarylab.core.steps import Steps
from boundarylab.core.validation import (
    check_choice,
    check_integer,
    check_limit,
    check_training_data,
)

LEAF = -1
TIE = 1e-14  # Impurities that differ by less than this share of the node's size are equal.
NEVER_ZERO = 1e-300  # Added to the size of a side that may be empty
MAX_ROWS = 100_000
MAX_ROWS_TIMES_CLASSES = 1_200_000


def gini(counts: Floats) -> Floats:
    """Of each column of counts: (classes, nodes)."""
    size = counts.sum(axis=0)
    impurity: Floats = size - (counts**2).sum(axis=0) / (size + NEVER_ZERO)
    return impurity


def entropy(counts: Floats) -> Floats:
    """Of each column of counts: (classes, nodes)."""
    shares = counts / (counts.sum(axis=0) + NEVER_ZERO)
    impurity: Floats = -(counts * np.log(shares + NEVER_ZERO)).sum(axis=0)
    return impurity


IMPURITIES = {"gini": gini, "entropy": entropy, "log_loss": entropy}


@dataclass(frozen=True, eq=False)
class Rules:
    """What makes a split good, and which splits are allowed."""

    impurity: Callable[[Floats], Floats]
    weights: Floats  # of each class
    max_depth: int
    min_split: int  # the fewest rows in a node that is split
    min_leaf: int  # the fewest rows on each side


@dataclass(frozen=True, eq=False)
class Tree:
    """One entry a node, the root first. A row goes left if x[feature] ≤ threshold."""

    feature: Indices
    threshold: Floats
    left: Indices  # the left child, or LEAF; the right child is the node after it
    counts: Indices  # the training rows of each class: (nodes, classes)
    depth: int


def grow_tree(X: Floats, codes: Indices, rules: Rules, lots: RandomStream | None) -> Steps[Tree]:
    """Split every node until it is pure, holds identical rows only, or the rules forbid it.

    Features are tried from first to last, or at each level in an order drawn from `lots`.
    """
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
        best, feature, threshold = np.full(width, np.inf), np.full(width, LEAF), np.zeros(width)
        if len(levels) < rules.max_depth:
            tie = TIE * (counts @ rules.weights)
            for index in lots.permutation(len(orders)) if lots else range(len(orders)):
                order = orders[index]
                impurity, cut = _best_splits(
                    X[order, index], codes[order], node[order], counts, rules
                )
                better = impurity < best - tie
                best[better], threshold[better] = impurity[better], cut[better]
                feature[better] = index
                yield max(1 - len(rows) / n, len(levels) / rules.max_depth)
        is_mixed = np.count_nonzero(counts, axis=1) > 1
        splits = (best < np.inf) & is_mixed & (counts.sum(axis=1) >= rules.min_split)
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
    values: Floats, codes: Indices, node: Indices, counts: Indices, rules: Rules
) -> tuple[Floats, Floats]:
    """Each node's least impurity on one feature (∞ if it cannot be split), and the threshold."""
    totals = counts.T.astype(np.float64)
    sizes = counts.sum(axis=1)
    starts = sizes.cumsum() - sizes
    # Class counts on each side of a cut just after each row: (classes, rows).
    so_far = (codes == np.arange(len(totals))[:, None]).cumsum(axis=1, dtype=np.float64)
    right = totals.cumsum(axis=1).repeat(sizes, axis=1) - so_far
    left = totals.repeat(sizes, axis=1) - right
    weights = rules.weights[:, None]
    impurity = rules.impurity(left * weights) + rules.impurity(right * weights)
    n_left = np.arange(1, len(node) + 1) - starts[node]
    impurity[np.minimum(n_left, sizes[node] - n_left) < rules.min_leaf] = np.inf
    impurity[:-1][values[:-1] == values[1:]] = np.inf  # no threshold can part equal values

    best = np.minimum.reduceat(impurity, starts)
    winners = np.flatnonzero(impurity <= (best + TIE * (counts @ rules.weights))[node])
    cut = winners[winners.searchsorted(starts)]
    below, above = values[cut], values.take(cut + 1, mode="clip")
    halfway = (below + above) / 2
    return best, np.where(halfway < above, halfway, below)  # adjacent floats have no halfway


@with_hyperparameters
class DecisionTreeClassifier(ProbabilisticClassifier):
    """CART. Unless it is limited, it grows until no leaf can be made purer.

    Of equally good splits the first feature's wins, or with a `random_state`, one drawn by lot.
    """

    max_depth: int | None = None
    _: KW_ONLY
    criterion: str = "gini"
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    class_weight: ClassWeight = None
    random_state: int | None = None

    borders_follow_axes = True
    tree_: Tree = field(init=False)

    def fit_steps(self, X: ArrayLike, y: ArrayLike) -> Steps[Self]:
        """Grow the tree."""
        table, classes, codes = check_training_data(X, y)
        check_limit(len(table), MAX_ROWS, "rows", "A tree")
        check_limit(len(table) * len(classes), MAX_ROWS_TIMES_CLASSES, "rows × classes", "A tree")
        depth = len(table) if self.max_depth is None else self.max_depth
        rules = Rules(
            impurity=IMPURITIES[check_choice("criterion", self.criterion, IMPURITIES)],
            weights=weigh_classes(self.class_weight, classes, codes),
            max_depth=check_integer("max_depth", depth, at_least=1),
            min_split=check_integer("min_samples_split", self.min_samples_split, at_least=2),
            min_leaf=check_integer("min_samples_leaf", self.min_samples_leaf, at_least=1),
        )
        seed = self.random_state
        lots = None if seed is None else RandomStream(seed, "random_state")
        table = table.copy()  # the caller may move a point while this fit is paused
        self.tree_ = yield from grow_tree(table, codes, rules, lots)
        weighted = self.tree_.counts * rules.weights
        self._shares: Floats = weighted / weighted.sum(axis=1, keepdims=True)
        self._impurities: Floats = rules.impurity(weighted.T)
        self.classes_ = classes
        self._note_features(X, table.shape[1])
        return self

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of all the impurity that the splits removed."""
        self._check_fitted()
        splits = np.flatnonzero(self.tree_.left != LEAF)
        left, impurity = self.tree_.left[splits], self._impurities
        removed = np.maximum(impurity[splits] - impurity[left] - impurity[left + 1], 0)
        totals = np.bincount(self.tree_.feature[splits], removed, minlength=self.n_features_in_)
        shares: Floats = totals / (totals.sum() or 1)
        return shares

    def apply(self, X: ArrayLike) -> Indices:
        """The leaf that each row ends in."""
        table, tree = self._check_query(X), self.tree_
        node = np.zeros(len(table), dtype=np.intp)
        rows = np.arange(len(table))
        while len(rows := rows[tree.left[node[rows]] != LEAF]):
            at = node[rows]
            node[rows] = tree.left[at] + (table[rows, tree.feature[at]] > tree.threshold[at])
        return node

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share, by weight, of the training rows in each row's leaf."""
        leaves = self.apply(X)
        return self._shares[leaves]

    def predict_proba_grid(self, xs: ArrayLike, ys: ArrayLike) -> Floats:
        """`predict_proba` at every (x, y), only sooner: (len(ys), len(xs), classes)."""
        self._check_fitted()
        across, up = check_axes(xs, ys, self.n_features_in_)
        sorted_across, sorted_up, tree = np.sort(across), np.sort(up), self.tree_
        # Once the axes are sorted, each node is a rectangle of cells, which its question cuts.
        column_cut = sorted_across.searchsorted(tree.threshold, side="right").tolist()
        row_cut = sorted_up.searchsorted(tree.threshold, side="right").tolist()
        left, feature = tree.left.tolist(), tree.feature.tolist()
        leaves = np.empty((len(up), len(across)), dtype=np.intp)
        pending = [(0, 0, len(across), 0, len(up))]
        while pending:
            node, x0, x1, y0, y1 = pending.pop()
            if x0 == x1 or y0 == y1:
                continue
            child, x, y = left[node], column_cut[node], row_cut[node]
            if child == LEAF:
                leaves[y0:y1, x0:x1] = node
            elif feature[node] == 0:
                pending += [(child, x0, x, y0, y1), (child + 1, x, x1, y0, y1)]
            else:
                pending += [(child, x0, x1, y0, y), (child + 1, x0, x1, y, y1)]
        as_given = leaves[sorted_up.searchsorted(up)][:, sorted_across.searchsorted(across)]
        return self._shares.take(as_given, axis=0)

    def get_depth(self) -> int:
        """The most questions that any row is asked."""
        self._check_fitted()
        return self.tree_.depth

    def get_n_leaves(self) -> int:
        """The number of regions."""
        self._check_fitted()
        return int(np.count_nonzero(self.tree_.left == LEAF))
