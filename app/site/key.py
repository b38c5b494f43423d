"""The key to a site that has no solutions, which only its teacher gets."""

import json
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from boundarylab.lessons.reading import Lesson
from boundarylab.toolchain.tools import MANIFEST, BuildError

FORMAT, VERSION = "boundarylab-key", 1


def key_path(out: Path, chosen: Path | None) -> Path:
    """Beside the site, unless another place is chosen. Raises BuildError if it is unfit."""
    site = out.resolve()
    path = (chosen or site.parent / f"{site.name}-key.json").resolve()
    for folder in (path, *path.parents):
        if folder == site or (folder / MANIFEST).exists():
            raise BuildError(
                f"The key {path} would be published with the site in {folder}. "
                "Give --key a file outside it."
            )
    if path.exists() and not (path.is_file() and FORMAT.encode() in path.read_bytes()[:100]):
        raise BuildError(f"{path} is not a key. Move it away, or give --key another file.")
    return path


def write_key(lessons: Iterable[Lesson], path: Path) -> None:
    keys = {f"lessons/{quote(lesson.name)}": lesson.key for lesson in lessons}
    content = {"format": FORMAT, "version": VERSION, "lessons": keys}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")
    except OSError as error:
        raise BuildError(f"The key could not be written to {path}: {error.strerror}.") from None
