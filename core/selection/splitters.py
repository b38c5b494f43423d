"""Ways to split rows into some to train on and some to test on.

Those with scikit-learn's names give its rows from the same `random_state`. They draw from NumPy's
`RandomState`, whose numbers NumPy has promised never to change. `numpy.random` is slow to load in a
browser, so nothing touches it until rows are shuffled.
"""

import math
from collections.abc import Callable, Iterator, Sized
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arguments import check_unlisted, explains_arguments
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
RandomState: TypeAlias = "int | np.random.RandomState | None"
Permute: TypeAlias = Callable[[int], Indices]  # gives 0 to n − 1, shuffled

MAX_SEED = 2**32 - 1
DEFAULT_TEST_SIZE = 0.25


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


@explains_arguments
def train_test_split(
    *arrays: Any,
    test_size: float | None = None,
    train_size: float | None = None,
    random_state: RandomState = None,
    shuffle: bool = True,
    stratify: ArrayLike | None = None,
) -> list[Any]:
    """The training rows and the test rows of each array: X_train, X_test, y_train, y_test.

    A size is a fraction of the rows, or a whole number of them. With `stratify=y`, both parts
    have nearly the same share of each class.
    """
    if not all(isinstance(array, Sized) for array in arrays):
        raise ValueError("After the arrays, give each argument its name, as in test_size=0.2.")
    lengths = [len(array) for array in arrays]
    if len(set(lengths)) != 1:
        raise ValueError(f"Give X and y with one number of rows. These have {lengths}.")
    n_train, n_test = _sizes(lengths[0], train_size, test_size)
    if not shuffle:
        if stratify is not None:
            raise ValueError("stratify picks rows at random, so it needs shuffle=True.")
        train, test = np.arange(n_train), np.arange(n_train, n_train + n_test)
    elif stratify is None:
        order = _permuter(random_state)(lengths[0])
        test, train = order[:n_test], order[n_test : n_test + n_train]
    else:
        _, codes = encode_labels(check_labels(stratify, lengths[0]))
        train, test = _stratified(codes, n_train, n_test, _permuter(random_state))
    return [_take(array, rows) for array in arrays for rows in (train, test)]


class KFold:
    """Folds that are runs of rows, of nearly equal length, whatever their classes."""

    def __init__(
        self, n_splits: int = 5, *, shuffle: bool = False, random_state: RandomState = None
    ) -> None:
        if random_state is not None and not shuffle:
            raise ValueError("random_state has no effect unless you also write shuffle=True.")
        self.n_splits = check_integer("n_splits", n_splits, at_least=2)
        self.shuffle, self.random_state = shuffle, random_state

    def split(self, X: Any, y: ArrayLike | None = None, groups: None = None) -> Iterator[Split]:
        """Each fold's training rows and test rows."""
        check_unlisted(f"{type(self).__name__}.split", "groups", groups, ("X", "y"))
        check_fold_count(self.n_splits, len(X))
        permute = _permuter(self.random_state) if self.shuffle else np.arange
        return iter(splits_of(self._fold_of_each_row(len(X), y, permute), self.n_splits))

    def get_n_splits(self, X: Any = None, y: Any = None, groups: None = None) -> int:
        """The number of folds."""
        return self.n_splits

    def _fold_of_each_row(self, n: int, y: ArrayLike | None, permute: Permute) -> Indices:
        fold = np.empty(n, dtype=np.intp)
        fold[permute(n)] = np.sort(np.arange(n) % self.n_splits)
        return fold

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}(n_splits={self.n_splits}, "
            f"random_state={self.random_state}, shuffle={self.shuffle})"
        )


class StratifiedKFold(KFold):
    """Folds of nearly equal size, each with nearly the same share of every class."""

    def _fold_of_each_row(self, n: int, y: ArrayLike | None, permute: Permute) -> Indices:
        if y is None:
            raise ValueError("Stratified folds depend on the classes. Write split(X, y).")
        codes = codes_by_appearance(check_labels(y, n))
        turn = np.empty(n, dtype=np.intp)
        for rows in _rows_by_class(codes):
            turn[rows] = permute(len(rows))
        return deal_folds(codes, turn, self.n_splits)


class LeaveOneOut:
    """One fold for each row."""

    def split(self, X: Any, y: ArrayLike | None = None, groups: None = None) -> Iterator[Split]:
        """Each fold's training rows and test row."""
        check_unlisted(f"{type(self).__name__}.split", "groups", groups, ("X", "y"))
        return iter(leave_one_out(len(X)))

    def get_n_splits(self, X: Any, y: Any = None, groups: None = None) -> int:
        """The number of rows."""
        return len(X)

    def __repr__(self) -> str:
        return "LeaveOneOut()"


def _permuter(random_state: RandomState) -> Permute:
    if random_state is None:
        return np.random.permutation  # which np.random.seed governs
    if isinstance(random_state, np.random.RandomState):
        return random_state.permutation
    seed = check_integer("random_state", random_state, at_least=0, at_most=MAX_SEED)
    return np.random.RandomState(seed).permutation


def _sizes(n: int, train_size: float | None, test_size: float | None) -> tuple[int, int]:
    """The numbers of training rows and test rows. A size that is not given is the rest."""
    if train_size is None and test_size is None:
        test_size = DEFAULT_TEST_SIZE
    n_train = 0 if train_size is None else _count("train_size", train_size, n, math.floor)
    n_test = n - n_train if test_size is None else _count("test_size", test_size, n, math.ceil)
    if train_size is None:
        n_train = n - n_test
    if min(n_train, n_test) < 1 or n_train + n_test > n:
        raise ValueError(
            f"{n:,} rows cannot be split into {max(n_train, 0):,} to train on and "
            f"{max(n_test, 0):,} to test on. Change test_size or train_size."
        )
    return n_train, n_test


def _count(name: str, size: float, n: int, rounded: Callable[[float], int]) -> int:
    if isinstance(size, Integral):
        return check_integer(name, size, at_least=1)
    if not 0 < check_number(name, size) < 1:
        raise ValueError(f"{name} must be between 0 and 1, or a whole number of rows, not {size}.")
    return rounded(size * n)


def _stratified(codes: Indices, n_train: int, n_test: int, permute: Permute) -> Split:
    sizes = np.bincount(codes)
    if sizes.min() < 2 or min(n_train, n_test) < len(sizes):
        raise ValueError(
            f"stratify needs room for each of the {len(sizes):,} classes in both parts. The parts "
            f"have {n_train:,} and {n_test:,} rows, and the rarest class has {sizes.min():,}."
        )
    to_train = _apportion(n_train, sizes, permute)
    to_test = _apportion(n_test, sizes - to_train, permute)
    train, test = [], []
    for rows, first, second in zip(_rows_by_class(codes), to_train, to_test, strict=True):
        shuffled = rows[permute(len(rows))]
        train.append(shuffled[:first])
        test.append(shuffled[first : first + second])
    return np.concatenate(train)[permute(n_train)], np.concatenate(test)[permute(n_test)]


def _apportion(total: int, sizes: Indices, permute: Permute) -> Indices:
    """Share out `total` in proportion to the sizes, by largest remainder, with ties by lot."""
    exact = sizes / sizes.sum() * total
    shares: Indices = exact.astype(np.intp)
    remainders = exact - shares
    for remainder in sorted(set(remainders.tolist()), reverse=True):
        if left := total - shares.sum():
            tied = np.flatnonzero(remainders == remainder)
            shares[tied[permute(len(tied))[:left]]] += 1
    return shares


def _rows_by_class(codes: Indices) -> list[Indices]:
    return np.split(codes.argsort(kind="stable"), np.bincount(codes).cumsum()[:-1])


def _take(array: Any, rows: Indices) -> Any:
    """Those rows, in the same kind of container."""
    if isinstance(array, list | tuple | range):
        return [array[row] for row in rows]
    return getattr(array, "iloc", array)[rows]  # pandas takes positions through `iloc`
