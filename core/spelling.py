"""Advice for a name that may be misspelt."""

from collections.abc import Iterable


def did_you_mean(typed: str, names: Iterable[str]) -> str:
    """A sentence to add to a message, with a space before it. Nothing, if no name is close.

    >>> did_you_mean("linaer", ["linear", "rbf"])
    ' Did you mean linear?'
    """
    from difflib import get_close_matches  # here, so that it stays out of the first download

    by_folded = {name.casefold(): name for name in names}
    close = get_close_matches(typed.casefold(), by_folded, n=1, cutoff=0.75)
    return f" Did you mean {by_folded[close[0]]}?" if close else ""
