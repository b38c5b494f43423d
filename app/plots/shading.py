"""Soft colour and crisp lines from values on a grid, whose first index is the row."""

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from numpy.typing import NDArray

from boundarylab.core.arrays import Floats, Indices
from boundarylab.plots import look

PALEST, DEEPEST = 0.05, 0.36
_RGBA = np.array(
    [[*bytes.fromhex(color[1:]), 0] for color in look.CLASS_COLORS], dtype=np.uint8
).view(np.uint32)[:, 0]


def tint(classes: Indices, strength: Floats) -> NDArray[np.uint8]:
    """Each node in its class's colour, deeper as `strength` goes from 0 to 1: (rows, cols, 4)."""
    image: NDArray[np.uint8] = _RGBA.take(classes).view(np.uint8).reshape(*classes.shape, 4)
    image[..., 3] = strength * (255 * (DEEPEST - PALEST)) + 255 * PALEST
    return image


def contour(xs: Floats, ys: Floats, values: Floats, level: float = 0) -> Floats:
    """The curves on which the values equal `level`, as one path broken by rows of NaN."""
    # `contour_generator` would spend longer on masked arrays than this does on the curves.
    nodes, missing = np.empty((2, *values.shape)), ~np.isfinite(values)
    nodes[0], nodes[1] = xs, ys[:, None]
    generator = SerialContourGenerator(
        nodes[0], nodes[1], values, missing, corner_mask=True, quad_as_tri=False,
        line_type=LineType.ChunkCombinedNan, fill_type=FillType.OuterOffset,
        z_interp=ZInterp.Linear,
    )  # fmt: skip
    curves = generator.lines(level)[0][0]
    return np.empty((0, 2)) if curves is None else np.asarray(curves, dtype=float)
