"""Links and project files, out and in. docs/formats.md is the specification."""

import json
import re
from codecs import BOM_UTF8
from typing import Any

from boundarylab.core.table.cells import is_number
from boundarylab.core.table.errors import MAX_BYTES
from boundarylab.figure.events import Upload
from boundarylab.figure.page import links
from boundarylab.figure.settings import VERSION, Rejected

FORMAT = "boundarylab-playground"
MAX_LINK_LENGTH = 32_000
_MOST_TEXT_IN_A_LINK = 1_000_000  # more is not worth compressing to find out

# A spreadsheet runs a cell that starts like this as a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[-=+@]")
_GUARD = re.compile(r"""(?:^|(?<=,))"'(?='*[-=+@])""", re.MULTILINE)


def link(settings: dict[str, Any]) -> str:
    """Every setting goes in, so that a later change of a default cannot alter the link."""
    text = json.dumps(settings)
    fragment = links.fragment_for(settings) if len(text) <= _MOST_TEXT_IN_A_LINK else text
    if len(fragment) > MAX_LINK_LENGTH:
        raise Rejected(
            f"This is too much for a link, whose limit is {MAX_LINK_LENGTH:,} characters. "
            "Save a project instead, and share that file."
        )
    return f"playground.html#{fragment}"


def project(settings: dict[str, Any]) -> str:
    content = {"format": FORMAT, "version": VERSION, "settings": settings}
    text = json.dumps(content, ensure_ascii=False)
    if len(text.encode(errors="replace")) > MAX_BYTES:
        raise Rejected(
            f"This project would be over the limit of {MAX_BYTES // 10**6} MB. Save a CSV instead."
        )
    return text


def is_project(upload: Upload) -> bool:
    return upload.content.removeprefix(BOM_UTF8).lstrip().startswith(b"{") and (
        upload.name.lower().endswith(".json") or FORMAT.encode() in upload.content
    )


def settings_in_project(upload: Upload) -> dict[str, Any]:
    try:
        content = json.loads(upload.content)
    except (ValueError, RecursionError):
        raise Rejected("This project file is damaged: it may have been cut short.") from None
    version = content.get("version")
    if content.get("format") != FORMAT:
        raise Rejected("This is JSON, but not a playground project. Open a table as CSV.")
    if isinstance(version, int) and version > VERSION:
        raise Rejected(f"This project is of version {version}, from a newer Boundary Lab.")
    if not isinstance(version, int) or not isinstance(settings := content.get("settings"), dict):
        raise Rejected("This project file is damaged: it lacks its version or its settings.")
    return settings | {"version": version}


def unguarded(text: str, content: bytes) -> str:
    """A file's text, without the apostrophes that `as_text` puts before would-be formulas."""
    starts_like_ours = content.startswith(BOM_UTF8 + b'"')
    return _GUARD.sub('"', text) if starts_like_ours else text


def as_text(cell: str) -> str:
    """The cell in a form that a spreadsheet shows, and does not run."""
    return "'" + cell if _FORMULA.match(cell) and not is_number(cell) else cell
