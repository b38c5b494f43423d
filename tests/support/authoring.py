"""Reads a lesson as a teacher has written it."""

from boundarylab.lessons.folder import Folder
from boundarylab.lessons.reading import read

HEAD = "# Title\n\nLede.\n\n"  # so that a test's own text begins on line 5


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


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
