"""An image as a PNG address, for SVG. Pyodide has no Pillow."""

import struct
import zlib
from binascii import b2a_base64

import numpy as np
from numpy.typing import NDArray


def data_url(rgba: NDArray[np.uint8]) -> str:
    """(rows, columns, 4), top row first."""
    height, width, _ = rgba.shape
    rows = rgba.reshape(height, -1)
    # Filter 2 stores each row as its difference from the one above, which is small for shading.
    changes = np.diff(rows, axis=0, prepend=np.zeros_like(rows[:1]))
    filtered = np.hstack([np.full((height, 1), 2, dtype=np.uint8), changes])
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0),
        b"IDAT" + zlib.compress(filtered.tobytes()),
        b"IEND",
    )
    png = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
    return "data:image/png;base64," + b2a_base64(png, newline=False).decode()
