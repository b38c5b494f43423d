"""Copies a finished site into a folder that may hold other things."""

import json
import secrets
import shutil
from pathlib import Path

from boundarylab.toolchain.tools import MANIFEST, BuildError, Files, write_files


def publish(files: Files, out: Path) -> None:
    """Write the files, and delete only those that an earlier build wrote and this one does not."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        _publish(files, out.resolve())
    except OSError as error:
        raise BuildError(f"The site could not be written to {out}: {error}") from None


def _publish(files: Files, out: Path) -> None:
    earlier = _written_earlier(out)
    changed = {
        name: content
        for name, content in files.items()
        if not ((out / name).is_file() and (out / name).read_bytes() == content)
    }
    if foreign := [name for name in changed if name not in earlier and (out / name).exists()]:
        raise BuildError(
            f"{out} already has {', '.join(foreign)}, which no build wrote. "
            "Move it away, or choose another folder."
        )
    # A full disk then fails before the old site is touched. Assets sort before the pages that
    # name them, so a visitor in between still gets a whole release.
    # tempfile's folders are private, and on Windows a file that is moved out of one stays so.
    staging = out / f".staging-{secrets.token_hex(4)}"
    try:
        write_files(staging, changed)
        (out / MANIFEST).write_text(json.dumps(sorted(earlier | set(files))))
        for name in sorted(changed):
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / name).replace(out / name)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    for name in earlier - set(files):
        (out / name).unlink(missing_ok=True)
    (out / MANIFEST).write_text(json.dumps(sorted(files)))


def _written_earlier(out: Path) -> set[str]:
    try:
        names = json.loads((out / MANIFEST).read_text())
    except FileNotFoundError:
        return set()
    except ValueError:
        raise BuildError(f"{out / MANIFEST} is damaged. Build into an empty folder.") from None
    return {name for name in names if (out / name).resolve().is_relative_to(out)}
