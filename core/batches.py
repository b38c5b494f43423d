"""Splitting rows into runs that are quick to compute and small to hold."""

BATCH_VALUES = 100_000  # A few milliseconds of work in a browser.


def batches(count: int, values_each: int) -> list[slice]:
    """Slices that cover `count` rows, each of which costs `values_each` values."""
    size = max(1, BATCH_VALUES // max(1, values_each))
    return [slice(start, start + size) for start in range(0, count, size)]
