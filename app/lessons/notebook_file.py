"""The cells of an .ipynb file. Their outputs may hold private data, and are never read."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

SUFFIX = ".ipynb"


class DamagedError(ValueError):
    """The file is no notebook of Python. The message is for its author."""


class NotebookCell(NamedTuple):
    kind: str  # "markdown", "code" or "raw"
    source: str
    id: str  # empty unless the file gives one
    tags: list[str]
    slide_type: str  # such as "slide" or "skip"
    pictures: dict[str, str]  # a `data:` address for each attachment


def read_cells(path: Path) -> list[NotebookCell]:
    import nbformat  # It is slow to load, and most folders have no notebook.

    library: Any = nbformat
    text = path.read_text(encoding="utf-8-sig")
    try:
        # Not `nbformat.reads`, which makes up an id for a cell that has none, anew each time.
        notebook = library.reader.reads(text)
        has_ids = notebook.nbformat == 4
        notebook = library.convert(notebook, 4)
        language = notebook.metadata.get("kernelspec", {}).get("language", "python").lower()
        cells = [_cell(cell, has_ids) for cell in notebook.cells]
    except Exception as error:  # A damaged file can fail in any way.
        cause = error.__cause__
        place = f" at its line {cause.lineno}" if isinstance(cause, json.JSONDecodeError) else ""
        advice = "Open it in Jupyter, and save it again."
        if re.search(r"^<{7} ", text, re.MULTILINE):
            advice = "It has the marks of an unfinished merge."
        raise DamagedError(f"This notebook is damaged{place}. {advice}") from None
    if "python" not in language:
        raise DamagedError(f"This notebook's language is {language}, and cells run only Python.")
    return cells


def _cell(cell: Any, has_ids: bool) -> NotebookCell:
    metadata = cell.get("metadata", {})
    own_id = has_ids and cell.get("id")
    slide = metadata.get("slideshow", {}).get("slide_type")
    pictures = {
        name: f"data:{kind};base64,{''.join(content.split())}"
        for name, forms in cell.get("attachments", {}).items()
        for kind, content in forms.items()
        if kind.startswith("image/")
    }
    return NotebookCell(
        cell.cell_type,
        re.sub(r"\r\n?", "\n", cell.source).rstrip(),
        re.sub(r"[^\w-]", "", own_id or metadata.get("id", "")),  # The second is Colab's.
        list(metadata.get("tags", [])),
        str(slide),
        pictures,
    )
