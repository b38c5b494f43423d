"""k nearest neighbours: a point takes the class of the training points around it.

The votes are exact, but not every query is measured against every point.
Queries that lie close together form a tile. A point can be no neighbour of any of them if k others
are nearer all over the tile. So each tile is cut up, again and again, and each part keeps only the
points that are still candidates. A tile whose candidates are all of one class is finished early.
Pruning changes the time taken and never the answer.

Coordinates are stored one feature a row: (features, count).
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Indices, Labels, Mask
from boundarylab.core.estimator import ProbabilisticClassifier
from boundarylab.core.numerics.batches import batches
from boundarylab.core.numerics.distances import Distances
from boundarylab.core.numerics.grid import check_axes
from boundarylab.core.steps import Steps, as_part, finish
from boundarylab.core.validation import (
    check_choice,
    check_integer,
    check_limit,
    check_training_data,
)

MAX_ROWS = 100_000
WEIGHTS = ("uniform", "distance")
UNDERFLOW = 1e-300  # Squares below this have lost digits of their own.
BATCH_SIZE = 40_000  # distances worked out in one step
QUERIES_AT_ONCE = 16_384
ROUND_OFF = 1e-12  # a candidate is kept unless it loses by more than rounding could explain
FAR_AWAY = 1e150
LEAF = 16  # queries in the smallest tile
SMALL_BATCH = 8_000  # Fewer distances take less time than the calls that work them out.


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
        row, column, places = grid_order(len(up), len(across))
        search = cast(NeighborSearch, self._search)  # as it is for any two features
        shares = yield from search.vote_shares(np.array([across.take(column), up.take(row)]))
        return shares.take(places, axis=0)


def _tiles_help(n_rows: int, n_features: int) -> bool:
    """Each further feature makes tiles prune less, and takes 2.5 times the rows to repay them."""
    return n_features <= 2 + max(0, math.log(n_rows / 1000, 2.5))


class VoteRule(NamedTuple):
    k: int
    n_classes: int
    by_distance: bool

    def shares(self, codes: Indices, squared: Floats) -> Floats:
        """(queries, classes), given the neighbours' classes and squared distances, k at a time."""
        count = len(codes) // self.k
        ballots = codes.reshape(count, -1) + (np.arange(count) * self.n_classes)[:, None]
        weights = self._inverse_distances(squared) if self.by_distance else None
        votes = np.bincount(ballots.ravel(), weights, count * self.n_classes).reshape(count, -1)
        shares: Floats = votes / (votes.sum(axis=1, keepdims=True) if self.by_distance else self.k)
        return shares

    def _inverse_distances(self, squared: Floats) -> Floats:
        """1 / distance; but a query that lies exactly on some points hears only from those."""
        distances = np.sqrt(squared).reshape(-1, self.k)
        touching = distances == 0
        with np.errstate(divide="ignore"):
            return np.where(touching.any(axis=1, keepdims=True), touching, 1 / distances).ravel()


class NeighborScan:
    """Labelled points, ready to vote."""

    def __init__(self, X: Floats, codes: Indices, vote_rule: VoteRule) -> None:
        self.distances, self.codes, self.vote_rule = Distances(X.copy()), codes, vote_rule

    def scattered_shares(self, X: Floats) -> Steps[Floats]:
        """Each class's share of the vote: (rows, classes)."""
        shares, points = np.empty((len(X), self.vote_rule.n_classes)), self.distances.points
        for some in batches(len(X), len(points) + points.size // 64):
            nearest, squared = self._nearest(X[some])
            shares[some] = self.vote_rule.shares(self.codes[nearest], squared)
            yield some.start / len(X)
        return shares

    def _nearest(self, X: Floats) -> tuple[Indices, Floats]:
        """The k nearest points to each query in turn, and their squared distances."""
        k, points, estimates = self.vote_rule.k, self.distances.points, self.distances.squared(X)
        kth = np.partition(estimates, k - 1)[:, k - 1, None]
        possible = estimates <= kth * (1 + 4 * self.distances.relative_error) + UNDERFLOW
        queries, candidates = np.divmod(possible.ravel().nonzero()[0], len(points))
        squared = np.empty(len(queries))
        for some in batches(len(queries), X.shape[1]):
            gaps = X[queries[some]] - points[candidates[some]]
            squared[some] = np.square(gaps, out=gaps).cumsum(axis=1)[:, -1]  # Summed in order.
        if len(queries) == k * len(X):
            return candidates, squared
        ranked = np.lexsort((squared, queries))  # The sort is stable, so earlier rows win a tie.
        firsts = queries.searchsorted(np.arange(len(X)))
        chosen = np.sort(ranked[firsts[:, None] + np.arange(k)], axis=None)
        return candidates[chosen], squared[chosen]


class NeighborSearch:
    """Labelled points, ready to vote."""

    def __init__(self, X: Floats, codes: Indices, vote_rule: VoteRule) -> None:
        # One more point, farther than any can be, pads lists of candidates to a common length.
        self.padding = len(X)
        self.points = np.concatenate((X.T, np.full((X.shape[1], 1), FAR_AWAY)), axis=1)
        self.codes = np.append(codes, 0)
        self.vote_rule, self.k, self.n_classes = vote_rule, vote_rule.k, vote_rule.n_classes

    def scattered_shares(self, X: Floats) -> Steps[Floats]:
        """Each class's share of the vote: (rows, classes)."""
        if 0 < len(X) * self.padding <= 3 * BATCH_SIZE:  # Sorting so few would not repay its time.
            return (yield from self.vote_shares(X.T))
        shares = np.empty((len(X), self.n_classes))
        starts = range(0, len(X), QUERIES_AT_ONCE)
        for part, start in enumerate(starts):
            ordering = _scattered_order(X[start : start + QUERIES_AT_ONCE].T)
            rows = start + (yield from as_part(ordering, part, len(starts)))
            shares[rows] = yield from as_part(self.vote_shares(X[rows].T), part, len(starts))
        return shares

    def vote_shares(self, queries: Floats) -> Steps[Floats]:
        """Each class's share of the vote: (queries, classes). Fast if near queries are adjacent."""
        features, count = queries.shape
        leaves = queries.take(np.arange(count + -count % LEAF), axis=1, mode="clip")
        leaves = leaves.reshape(features, -1, LEAF)
        boxes, last = _bounding_boxes(leaves), leaves.shape[1] - 1
        shares = np.zeros((last + 1, LEAF, self.n_classes))
        # At level L, tile t holds leaves t·4ᴸ to (t + 1)·4ᴸ − 1.
        pending = [(len(boxes) - 1, np.zeros(1, dtype=np.intp), np.arange(self.padding)[None])]
        done = 0
        while pending:
            level, tiles, candidates = pending.pop()
            if level == 0:
                own, some = leaves.take(tiles, axis=1), max(1, BATCH_SIZE // candidates.size)
                for at in range(0, LEAF, some):  # in one go, unless a leaf has very many candidates
                    shares[tiles, at : at + some] = self._vote(own[..., at : at + some], candidates)
                done += len(tiles)
            else:
                depth = min(level, max(1, round(math.log(SMALL_BATCH / candidates.size, 4))))
                low, high = boxes[level := level - depth]
                parts = 4**depth * tiles[:, None] + np.arange(min(4**depth, low.shape[1]))
                exists = parts < low.shape[1]
                parts = np.minimum(parts, low.shape[1] - 1)
                keep = self._prune(low.take(parts, axis=1), high.take(parts, axis=1), candidates)
                codes = self.codes[candidates]
                leader = _each(codes, keep.argmax(axis=2))
                mixed = (keep & (codes[:, None] != leader[..., None])).any(axis=2)
                settled = 4**level * parts[~mixed][:, None] + np.arange(4**level)
                shares[np.minimum(settled, last), :, leader[~mixed][:, None]] = 1.0
                done += settled.size
                undecided = mixed & exists
                inherited = candidates.take(undecided.nonzero()[0], axis=0)
                cuts = 4 if level else LEAF
                batches = self._batches(parts[undecided], inherited, keep[undecided], cuts)
                pending += [(level, *batch) for batch in batches]
            yield min(done / len(shares), 1.0)
        return shares.reshape(-1, self.n_classes)[:count]

    def _prune(self, low: Floats, high: Floats, candidates: Indices) -> Mask:
        """Which can be a neighbour of something in each box: (tiles, parts, candidates).

        Let c be the box's centre and r the candidate nearest to it. As a query q roams the box,
        ‖q − p‖² − ‖q − r‖² is linear in q, so it stays within Σ width × |p − r| of its value at c.
        """
        positions = self._positions(candidates)
        centre = (low + high) / 2
        widths = 2 * np.maximum(high - centre, centre - low)
        squared = _squared_distances(centre, positions)
        nearest = self._positions(_each(candidates, squared.argmin(axis=2)))
        leeway = np.zeros_like(squared)
        for p, r, width in zip(positions, nearest, widths, strict=True):
            swing = p[:, None] - r[..., None]
            swing = np.abs(swing, out=swing)
            swing *= width[..., None]
            leeway += swing
        limit = self._kth_smallest(squared + leeway)
        limit += ROUND_OFF * (limit + (widths**2).sum(axis=0)[..., None])
        squared -= leeway
        keep: Mask = squared <= limit
        return keep

    def _vote(self, queries: Floats, candidates: Indices) -> Floats:
        """The shares for each tile's queries: (tiles, queries, classes)."""
        squared = _squared_distances(queries, self._positions(candidates))
        tiles, each, _ = squared.shape
        limit = self._kth_smallest(squared)
        chosen = squared <= limit
        if np.count_nonzero(chosen) > tiles * each * self.k:  # a tie for last: earlier rows win
            tied = squared == limit
            places = self.k - (squared < limit).sum(axis=2, keepdims=True)
            chosen &= ~tied | (tied.cumsum(axis=2) <= places)
        codes, at = self.codes[candidates].repeat(each, axis=0), chosen.ravel().nonzero()[0]
        shares = self.vote_rule.shares(codes.ravel()[at], squared.ravel()[at])
        return shares.reshape(tiles, each, -1)

    def _positions(self, points: Indices) -> list[Floats]:
        return [feature.take(points) for feature in self.points]

    def _kth_smallest(self, values: Floats) -> Floats:
        return np.partition(values, self.k - 1)[..., self.k - 1, None]

    def _batches(
        self, tiles: Indices, candidates: Indices, keep: Mask, cuts: int
    ) -> Iterator[tuple[Indices, Indices]]:
        """Group tiles that kept about as many candidates, so that little padding is needed."""
        counts = keep.sum(axis=1)
        order = np.argsort(-counts)
        while len(order):
            width = int(counts[order[0]])
            each = cuts * width * max(1, len(self.points) // 2)
            alike = max(np.count_nonzero(counts[order] > 0.7 * width), SMALL_BATCH // each)
            batch = order[: max(1, min(alike, BATCH_SIZE // each))]
            kept = np.full((len(batch), width), self.padding)
            survivors = candidates.take(batch, axis=0).compress(keep.take(batch, axis=0).ravel())
            kept[np.arange(width) < counts[batch, None]] = survivors
            yield tiles[batch], kept
            order = order[len(batch) :]


def _each(rows: Indices, places: Indices) -> Indices:
    """From each row, the entries at its own places."""
    return rows[np.arange(len(rows))[:, None], places]


def _squared_distances(queries: Floats, positions: list[Floats]) -> Floats:
    """From each tile's queries to its candidates: (tiles, queries, candidates)."""
    squared = (queries[0, ..., None] - positions[0][:, None]) ** 2
    for query, position in zip(queries[1:], positions[1:], strict=True):
        squared += (query[..., None] - position[:, None]) ** 2
    return squared


def _bounding_boxes(leaves: Floats) -> list[tuple[Floats, Floats]]:
    """Each tile's lowest and highest corner, level by level, from the leaves up to one tile."""
    boxes = [(leaves.min(axis=2), leaves.max(axis=2))]
    while len(boxes) == 1 or boxes[-1][0].shape[1] > 1:
        low, high = boxes[-1]
        starts = np.arange(0, low.shape[1], 4)
        boxes.append((np.minimum.reduceat(low, starts, 1), np.maximum.reduceat(high, starts, 1)))
    return boxes


def _scattered_order(queries: Floats) -> Steps[Indices]:
    """Put near queries next to each other: halve them along their widest feature, and repeat."""
    features, count = queries.shape
    size = 1 << (count - 1).bit_length()
    padded = np.full((features, size), np.nan)  # NaN sorts last, so the padding stays at the end
    padded[:, :count] = queries
    order = np.arange(size)[None]
    while size > LEAF:
        blocks = padded.take(order, axis=1)
        extent = np.fmax.reduce(blocks, axis=2) - np.fmin.reduce(blocks, axis=2)
        widest = blocks[extent.argmax(axis=0), np.arange(len(order))]
        size //= 2
        order = _each(order, widest.argsort(axis=1)).reshape(-1, size)
        yield 0.0
    return order.ravel()[:count]


@lru_cache(maxsize=4)
def grid_order(rows: int, columns: int) -> tuple[Indices, Indices, Indices]:
    """The row and column of a grid's cells along the Z-order curve, and each cell's place on it.

    Edge cells repeat, to fill whole 4 × 4 tiles.
    """
    row, column = np.indices((rows + -rows % 4, columns + -columns % 4)).reshape(2, -1)
    code = np.zeros(len(row), dtype=np.int64)
    for bit in range(max(rows + 3, columns + 3).bit_length()):
        code |= (2 * (row >> bit & 1) + (column >> bit & 1)).astype(np.int64) << 2 * bit
    order = code.argsort()
    places = order.argsort().reshape(rows + -rows % 4, -1)[:rows, :columns].copy()
    return np.minimum(row[order], rows - 1), np.minimum(column[order], columns - 1), places
