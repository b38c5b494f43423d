"""Ways to split rows into some to train on and some to test on."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Indices, Labels
from boundarylab.core.numerics.randomness import RandomStream
from boundarylab.core.validation import (
    check_integer,
    check_labels,
    check_limit,
    check_number,
    encode_labels,
)

MAX_FOLD_ROWS = 4_000_000  # folds × rows: leave-one-out on 2,000 rows

Split: TypeAlias = tuple[Indices, Indices]  # the training rows and the test rows, each ascending


def stratified_folds(y: ArrayLike, n_splits: int = 5, *, seed: int | None = None) -> list[Split]:
    """Folds of nearly equal size, each with nearly the same share of every class.

    With no seed, rows are not shuffled and the folds are those of scikit-learn's StratifiedKFold.
    """
    codes = codes_by_appearance(check_labels(y))
    n_splits = check_fold_count(n_splits, len(codes))
    turn = np.arange(len(codes)) if seed is None else RandomStream(seed).permutation(len(codes))
    return splits_of(deal_folds(codes, turn, n_splits), n_splits)


def leave_one_out(n_rows: int) -> list[Split]:
    """One fold for each row."""
    n_rows = check_integer(
        "The number of rows", n_rows, at_least=2, at_most=int(MAX_FOLD_ROWS**0.5)
    )
    return splits_of(np.arange(n_rows), n_rows)


def stratified_split(y: ArrayLike, test_fraction: float = 0.25, *, seed: int = 0) -> Split:
    """Hold out the same share of every class, at random. Each keeps a row to train on."""
    _, codes = encode_labels(check_labels(y))
    fraction = check_number("test_fraction", test_fraction, at_least=0)
    if fraction >= 1:
        raise ValueError(f"test_fraction must be less than 1, not {fraction:g}.")
    sizes = np.bincount(codes)
    shuffled = RandomStream(seed).permutation(len(codes))
    rows = shuffled[codes[shuffled].argsort(kind="stable")]
    rank = np.arange(len(rows)) - (sizes.cumsum() - sizes)[codes[rows]]
    # Rows are taken in order of how far through their class they are, but never a class's last.
    size = sizes[codes[rows]]
    taken = np.where(rank < size - 1, (rank + 0.5) / size, np.inf).argsort(kind="stable")
    count = min(round(fraction * len(rows)), len(rows) - len(sizes))
    return np.sort(rows[taken[count:]]), np.sort(rows[taken[:count]])


def check_fold_count(n_splits: object, n_rows: int) -> int:
    """Return the number of folds, if each can have a row."""
    count = check_integer("The number of folds", n_splits, at_least=2)
    if count > n_rows:
        raise ValueError(f"{count} folds need at least {count} rows, but there are {n_rows}.")
    return count


def codes_by_appearance(labels: Labels) -> Indices:
    """Number the classes in order of first appearance, so that renaming them changes nothing."""
    classes, codes = encode_labels(labels)
    first_row = np.full(len(classes), len(codes))
    np.minimum.at(first_row, codes, np.arange(len(codes)))
    return first_row.argsort().argsort()[codes]


def deal_folds(codes: Indices, turn: Indices, n_splits: int) -> Indices:
    """Each row's fold. Within a class, the rows of lowest `turn` go to the first fold."""
    rows = np.lexsort((turn, codes))
    # Dealing like cards settles how many of each class a fold gets; it then gets them in a run.
    dealt = np.arange(len(codes)) % n_splits
    fold = np.empty(len(codes), dtype=np.intp)
    fold[rows] = dealt[np.lexsort((dealt, codes[rows]))]
    return fold


def splits_of(fold: Indices, count: int) -> list[Split]:
    """The split that holds out each fold, given each row's fold."""
    check_limit(count * len(fold), MAX_FOLD_ROWS, "folds × rows", "Cross-validation")
    return [(np.flatnonzero(fold != i), np.flatnonzero(fold == i)) for i in range(count)]
