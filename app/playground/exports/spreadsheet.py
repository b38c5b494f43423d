"""The rows in use as CSV."""

import csv
import io
from collections.abc import Callable
from itertools import count

from boundarylab.playground.data.projects import as_text
from boundarylab.playground.data.rows import Data
from boundarylab.playground.data.sources import Source


def as_csv(data: Data, shown: Callable[[str], str] = as_text) -> str:
    """The inputs and the label, after a column that marks any test rows.

    It has a byte-order mark, so that Excel reads it as UTF-8. `shown` writes a cell of text.
    """
    source = data.source
    header = [*source.input_names, source.label]
    columns = data.inputs.T.tolist()
    for position, values in source.categories.items():
        cells = [shown(value) for value in values]
        columns[position] = [cells[int(code)] for code in columns[position]]
    names = [shown(name) for name in data.class_names]
    columns.append([names[index] for index in data.y.tolist()])
    if len(data.test):
        header.insert(0, split_column(source))
        columns.insert(0, ["test" if is_test else "train" for is_test in data.is_test.tolist()])
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(shown, header))
    writer.writerows(zip(*columns, strict=True))
    return "\ufeff" + out.getvalue()


def split_column(source: Source) -> str:
    """A name for the column of "train" and "test" that no other column has."""
    titles = ("split" + "_" * length for length in count())
    return next(title for title in titles if title not in (*source.names, source.label))
