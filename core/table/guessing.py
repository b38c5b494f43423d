"""A first choice of columns, so that a new file shows something sensible at once."""

import re
from collections.abc import Sequence

import numpy as np

from boundarylab.core.table.cells import to_numbers
from boundarylab.core.table.column import Column
from boundarylab.core.table.records import TableError

LABEL_NAME = re.compile(
    r"label|class|target|species|category|outcome|diagnosis|survived|variety", re.IGNORECASE
)
ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?(id|nr\.?)|index|row|rownames|no\.?|#|unnamed: \d+)|.*[a-z](Id|ID)"
)


def guess_label(columns: Sequence[Column], max_classes: int) -> Column:
    """Among columns of a few values: one so named, a last one of 0 and 1, one of text, the last."""
    numeric = [column for column in columns if column.is_numeric]
    # A sample that already shows too many values spares reading the whole column.
    few = [
        column
        for column in columns
        if [column] != numeric
        and len({cell.strip() for cell in column.sample}) <= 2 * max_classes
        and 2 <= len(set(column.classes.values())) <= max_classes
    ]
    if not few:
        raise TableError(
            f"No column can be the label: none has from 2 to {max_classes} different values. "
            "Add a column that gives each row's class."
        )
    return max(
        reversed(few),
        key=lambda column: (
            bool(LABEL_NAME.fullmatch(column.name)),
            len(column.classes) < len(column.cells),
            column is columns[-1] and set(column.classes.values()) == {"0", "1"},
            not column.is_numeric,
        ),
    )


def guess_features(columns: Sequence[Column]) -> list[Column]:
    """The first two numeric columns, passing over IDs and those with hardly any values."""
    numeric = [column for column in columns if column.is_numeric]
    chosen = sorted(numeric, key=lambda c: (_is_id(c), -min(len(set(c.sample)), 3)))[:2]
    return [column for column in numeric if column in chosen]


def _is_id(column: Column) -> bool:
    first = to_numbers(column.cells[:20], ".")
    steps = np.diff(first)
    counts_up = (steps == 1).all() and (first[0] in (0, 1) or len(first) == 20)
    return bool(counts_up or ID_NAME.fullmatch(column.name))
