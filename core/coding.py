"""Features that remember what their codes stand for, so that a model can refuse another file's."""

from typing import Any

import numpy as np

from boundarylab.core.arrays import Floats

Coding = tuple[tuple[str, tuple[str, ...]], ...]  # each feature's name, and its values if text


class Coded(np.ndarray[Any, np.dtype[np.float64]]):
    """An array like any other. Its rows, its copies and arithmetic on it keep `coding`."""

    coding: Coding | None = None

    def __getitem__(self, index: Any) -> Any:
        part = np.asarray(self)[index]
        if not self.coding or part.shape[1:] != self.shape[1:]:
            return part
        columns = index[1:] if isinstance(index, tuple) else ()
        is_whole = all(isinstance(each, slice) and each == slice(None) for each in columns)
        return coded(part, self.coding) if is_whole else part

    def __array_finalize__(self, source: Any) -> None:
        self.coding = coding_of(source) if np.shape(source) == self.shape else None

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        coding = self.coding if array.shape == self.shape else None
        return array[()] if return_scalar else coded(np.asarray(array), coding)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def coded(X: Floats, coding: Coding | None) -> Floats:
    """A view of X that has this coding, if there is one."""
    if not coding:
        return X
    view = X.view(Coded)
    view.coding = coding
    return view


def coding_of(X: object) -> Coding | None:
    """None unless X came from a table."""
    return X.coding if isinstance(X, Coded) else None


def check_coding(X: object, fitted: Coding | None) -> None:
    """Refuse rows in which a code would mean something other than it did in the fit."""
    for (name, now), (_, then) in zip(coding_of(X) or (), fitted or (), strict=False):
        if now != then:
            raise ValueError(
                f"Column “{name}” holds {', '.join(now) or 'numbers'} here, but held "
                f"{', '.join(then) or 'numbers'} in the fit, so its codes mean other things. "
                "Read the second file like the first: read_table(test_file, like=train_table)."
            )
