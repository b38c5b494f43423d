"""Why a table cannot be used, such as its size, and what its owner must hear about one that can."""

MAX_BYTES = 30_000_000
MAX_ROWS = 100_000
MAX_COLUMNS = 1_000
MAX_CELLS = 32 * MAX_ROWS  # the most rows, of an ID, 30 features and a label


class TableError(ValueError):
    """A file or a column cannot be used. The message says why, in words for its owner."""


class UnusableFile(TableError):
    """No other way of reading the file would help: it must be changed."""


class TableWarning(UserWarning):
    """Rows were left out, or the values rest on a guess that could be wrong."""


def check_bytes(count: int, what: str = "The file") -> None:
    if count > MAX_BYTES:
        raise UnusableFile(f"{what} is larger than the limit of {MAX_BYTES // 10**6} MB.")


def check_width(line: int, width: int) -> None:
    if width > MAX_COLUMNS:
        raise UnusableFile(f"Line {line} has {width:,} columns; the limit is {MAX_COLUMNS:,}.")


def check_size(rows: int, width: int) -> None:
    if rows > MAX_ROWS:
        raise UnusableFile(f"The table has more than the limit of {MAX_ROWS:,} rows. Use a sample.")
    if rows * width > MAX_CELLS:
        raise UnusableFile(
            f"The table has more than the limit of {MAX_CELLS:,} cells. Remove some columns."
        )
