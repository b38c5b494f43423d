"""Why a table cannot be used, and what its owner must hear about one that can."""


class TableError(ValueError):
    """A file or a column cannot be used. The message says why, in words for its owner."""


class UnusableFile(TableError):
    """No other way of reading the file would help: it must be changed."""


class TableWarning(UserWarning):
    """Rows were left out, or the values rest on a guess that could be wrong."""
