"""Reading a table as people really save it: bytes → records → header and rows → columns."""

from boundarylab.core.table.reading import read_table
from boundarylab.core.table.records import MAX_BYTES, MAX_ROWS, TableError
from boundarylab.core.table.table import Selection, Table

__all__ = ["MAX_BYTES", "MAX_ROWS", "Selection", "Table", "TableError", "read_table"]
