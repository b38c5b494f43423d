"""Settings in the fragment of an address, in two forms. docs/formats.md is the specification.

Typed by hand:  #C=10&dataset=ring
Written by us:  #v=3&state=…, the settings as JSON, compressed, in URL-safe base 64
"""

import json
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Any
from urllib.parse import parse_qsl

from boundarylab.figure.base import Figure
from boundarylab.figure.settings import VERSION, Rejected, from_text

_VERSIONS = [str(version) for version in range(1, VERSION + 1)]
MAX_STATE_BYTES = 5_000_000
_FOR_THE_PAGE = ("hide", "theme", "present")


def fragment_for(settings: dict[str, Any]) -> str:
    """A fragment, without its #, that restores these settings exactly."""
    packed = zlib.compress(json.dumps(settings, separators=(",", ":")).encode(), 9)
    return f"v={VERSION}&state={urlsafe_b64encode(packed).decode().rstrip('=')}"


def settings_in(fragment: str, kind: type[Figure]) -> dict[str, Any]:
    """The settings that a fragment gives. Named ones override those in `state`."""
    fields = dict(parse_qsl(fragment.removeprefix("#"), keep_blank_values=True))
    packed: dict[str, Any] = {}
    if "v" in fields or "state" in fields:
        version = fields.pop("v", "")
        packed = _unpacked(version, fields.pop("state", ""))
        packed = kind.up_to_date(packed | {"version": int(version)})
    for name in packed:
        kind.parameter(name)
    return packed | {
        name: from_text(kind.parameter(name), text)
        for name, text in fields.items()
        if name not in _FOR_THE_PAGE
    }


def _unpacked(version: str, state: str) -> dict[str, Any]:
    if version.isdecimal() and len(version) < 4 and int(version) > VERSION:
        raise Rejected(f"This link is of version {version}, from a newer Boundary Lab.")
    inflater = zlib.decompressobj()
    try:
        settings = json.loads(inflater.decompress(urlsafe_b64decode(state + "=="), MAX_STATE_BYTES))
    except (ValueError, RecursionError, zlib.error):
        settings = None
    if version not in _VERSIONS or not inflater.eof or not isinstance(settings, dict):
        raise Rejected("This link is damaged: it may have been cut short when it was copied.")
    return settings
