"""Reads a lesson as a teacher has written it."""

import json

from boundarylab.lessons.folder import Folder
from boundarylab.lessons.reading import read

HEAD = "# Title\n\nLede.\n\n"  # so that a test's own text begins on line 5


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def markdown_cell(source, **more):
    return {"cell_type": "markdown", "metadata": {}, "source": source.splitlines(True)} | more


def code_cell(source, **more):
    """With an old output, which must not be published."""
    outputs = [{"output_type": "stream", "name": "stdout", "text": "Ann's mark is 41"}]
    return markdown_cell(source, cell_type="code", execution_count=1, outputs=outputs) | more


def notebook_of(*cells, **metadata):
    minor = 5 if any("id" in cell for cell in cells) else 4
    return json.dumps(
        {"nbformat": 4, "nbformat_minor": minor, "metadata": metadata, "cells": cells}, indent=1
    )


def reading_of(folder, text, head=HEAD, solutions=True):
    write(folder, {"week-1.md": head + text})
    return read(folder / "week-1.md", Folder.read(folder), solutions=solutions)


def remarks_on(folder, text):
    return reading_of(folder, text).report.remarks


def lesson_of(folder, text, **options):
    """Of a text that is to draw no remark at all."""
    reading = reading_of(folder, text, **options)
    assert reading.report.remarks == []
    return reading.lesson
