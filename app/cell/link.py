"""Links that carry a cell's code and files. static/scripts/cell/link.js has the same format."""

import zlib
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from urllib.parse import urlencode

MAX_LINK_LENGTH = 1_000_000  # Firefox opens no address of more than 2 ** 20 characters.
MAX_FILES = 20
MAX_FILE_BYTES = 30_000_000  # of all the files together
FILE_LIMIT = f"A cell takes {MAX_FILES} files, and {MAX_FILE_BYTES // 10**6} MB in all."


def fragment_for(code: str, files: Mapping[str, bytes] | None = None) -> str:
    """What follows `embed/cell.html#`. Raises ValueError if a link cannot carry the files.

    The code comes last, so that a link that was cut short anywhere fails zlib's checksum.
    """
    if not files:
        return urlencode({"v": 1, "code": _packed(code.encode())})
    if len(files) > MAX_FILES or sum(map(len, files.values())) > MAX_FILE_BYTES:
        raise ValueError(FILE_LIMIT)
    fields = [("v", "2")]
    for name, content in files.items():
        if {"", ".", ".."} & set(name.split("/")):
            raise ValueError(f"{name!r} is not a file's name.")
        fields += [("name", name), ("file", _packed(content))]
    fragment = urlencode([*fields, ("code", _packed(code.encode()))])
    if len(fragment) > MAX_LINK_LENGTH:
        raise ValueError("These files are too large for a link. Attach them to the cell instead.")
    return fragment


def _packed(content: bytes) -> str:
    return urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")
