"""Reading a table as people really save it: bytes → text → records → header and rows → columns."""

from boundarylab.core.table.errors import MAX_BYTES, MAX_ROWS, TableError, TableWarning
from boundarylab.core.table.options import Doubt, Reading
from boundarylab.core.table.reading import read_table
from boundarylab.core.table.table import Selection, Table

__all__ = [
    "MAX_BYTES",
    "MAX_ROWS",
    "Doubt",
    "Reading",
    "Selection",
    "Table",
    "TableError",
    "TableWarning",
    "read_table",
]
