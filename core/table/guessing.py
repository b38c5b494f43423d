"""A first choice of columns, so that a new file shows something sensible at once."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.table.cells import to_numbers
from boundarylab.core.table.column import Column
from boundarylab.core.table.errors import TableError
from boundarylab.core.table.layout import LABEL_NAME

ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?(id|nr\.?)|index|row|rownames|no\.?|#|unnamed: \d+)|.*[a-z](Id|ID)"
)
SERIAL_NAME = re.compile(r".*(number|code|key|serial|idx|index)|level_0", re.IGNORECASE)
ROWS_THAT_SHOW_A_COUNT = 20  # fewer may count up by chance
LEAST_LONG_CODE = 100_000
RARE = 0.25  # a share of the rows
SPLIT_NAMES = {"train", "test", "training", "testing", "val", "valid", "validation"}


def likely_labels(columns: Sequence[Column], max_classes: int) -> list[Column]:
    """The likeliest label, then any others that the file leaves as possible."""
    few = [c for c in columns if 2 <= c.count_values(max_classes) <= max_classes]
    few = [c for c in few if not _no_feature(c)] or few

    def likelihood(column: Column) -> tuple[int, ...]:
        is_binary = column.count_values(2) == 2
        return (
            _naming(column),
            _repeats(column),
            _naming(column) and is_binary,
            column is columns[-1] and (is_binary or not column.is_numeric),
            not column.is_numeric,
            column is columns[-1],
            column is columns[0],
        )

    ranked = sorted(few, key=likelihood)[::-1]  # the later, of two that tie
    if not (ranked and (_naming(ranked[0]) or not ranked[0].is_numeric)):
        _check_for_one_class(columns, is_plausible=bool(ranked) and _repeats(ranked[0]))
    if not ranked:
        raise TableError(
            f"No column can be the label: none has from 2 to {max_classes} different values. "
            "Add a column that gives each row's class."
        )
    best, *others = ranked
    rivals = [c for c in others if _repeats(c) and _naming(c) == _naming(best)]
    if best is columns[-1] and not best.is_numeric and not _naming(best):
        rivals = [c for c in rivals if not c.is_numeric or c.count_values(2) == 2]
    return [best, *rivals]


def likely_features(columns: Sequence[Column], label: Column) -> list[Column]:
    """Up to two columns of numbers, or else of text. A giveaway is the last resort."""
    others = [column for column in columns if column is not label and column.can_be_feature]
    fair = [column for column in others if not giveaway(column, label)] or others
    if not fair:
        raise TableError(
            f"No column but the label “{label.name}” holds numbers or a few categories. "
            "Remove any units or words from the numbers."
        )
    return first_features([column for column in fair if column.is_numeric] or fair)


def first_features(columns: Sequence[Column]) -> list[Column]:
    """The first two, passing over any that may number the rows or have hardly any values."""
    chosen = sorted(columns, key=lambda c: (_may_be_id(c), -min(len(set(c.sample)), 3)))[:2]
    return [column for column in columns if column in chosen]


def likely_positive(classes: Sequence[str], y: Indices) -> int:
    """The second class, unless the first of two is a rare word, such as "disease"."""
    is_rare = len(classes) == 2 and y.mean() > 1 - RARE
    return 0 if is_rare and not classes[0].isdecimal() else 1


def giveaway(column: Column, label: Column) -> str:
    """Why a model that is given this column may seem better than it is, or ""."""
    if _is_copy(column, label):
        return f"“{column.name}” is the label “{label.name}” under another name."
    if _is_id(column):
        return f"“{column.name}” looks like a row number or an ID, not a measurement."
    return _no_feature(column)


def _no_feature(column: Column) -> str:
    if column.role == "no feature":
        return f"The file says that “{column.name}” is no feature."
    if column.sample and {cell.strip().lower() for cell in column.sample} <= SPLIT_NAMES:
        return f"“{column.name}” says which rows were held out, and is not a measurement."
    return ""


def _check_for_one_class(columns: Sequence[Column], is_plausible: bool) -> None:
    """A measurement with few values must not stand in for a label that has only one."""
    for column in columns:
        is_meant = _naming(column) or (column is columns[-1] and not is_plausible)
        if is_meant and column.count_values(1) == 1:
            raise TableError(
                f"Every row is of one class: column “{column.name}” holds only "
                f"“{next(iter(column.classes.values()))[:40]}”. Add rows of another class."
            )


def _naming(column: Column) -> int:
    """2 if the file declares it to be the label, 1 if it is named as one, and otherwise 0."""
    return 2 if column.role == "label" else int(bool(LABEL_NAME.fullmatch(column.name)))


def _repeats(column: Column) -> bool:
    return max(Counter(filter(column.classes.get, column.cells)).values(), default=0) > 1


def _is_copy(column: Column, label: Column) -> bool:
    """Whether each of the column's values goes with one class, and each class with one value."""
    classes = len(label.classes)
    if column.count_values(classes) > classes or not _repeats(label):
        return False
    rows = zip(column.cells, label.cells, strict=True)
    pairs = {(column.classes.get(value), label.classes.get(name)) for value, name in rows}
    known = [pair for pair in pairs if None not in pair]
    return len(known) == len({value for value, _ in known}) == len({name for _, name in known})


def _is_id(column: Column) -> bool:
    if ID_NAME.fullmatch(column.name):
        return True
    if not column.is_numeric:
        return len(set(column.sample)) == len(column.cells) >= ROWS_THAT_SHOW_A_COUNT
    values = _first_values(column)
    if (values != values.round()).any():
        return False
    if column.name_is_blank:
        return True
    # An index from which rows were dropped still rises, and mostly by one.
    steps = np.diff(values)
    counts_up = (steps >= 1).all() and 2 * (steps == 1).sum() > len(steps)
    # A sample that was measured twice has its code twice. A price is long too, but round.
    is_long = 2 * ((values >= LEAST_LONG_CODE) & (values % 10 > 0)).sum() > len(values)
    is_code = SERIAL_NAME.fullmatch(column.name) or (column.name == "column 1" and is_long)
    is_serial = counts_up or (is_code and 2 * len(set(values.tolist())) > len(values))
    return bool(is_serial) and (is_long or len(values) == ROWS_THAT_SHOW_A_COUNT)


def _may_be_id(column: Column) -> bool:
    values = _first_values(column)
    is_long = len(values) == ROWS_THAT_SHOW_A_COUNT
    counts_up = (np.diff(values) == 1).all() and (values[0] in (0, 1) or is_long)
    return bool(counts_up or ID_NAME.fullmatch(column.name))


def _first_values(column: Column) -> Floats:
    return to_numbers(list(islice(column.written, ROWS_THAT_SHOW_A_COUNT)), ".")
