"""Reading a table as people really save it: bytes → text → records → header and rows → columns."""

from boundarylab.core.table.errors import TableError, TableWarning
from boundarylab.core.table.options import Reading
from boundarylab.core.table.reading import read_table
from boundarylab.core.table.table import Table

__all__ = ["Reading", "Table", "TableError", "TableWarning", "read_table"]
