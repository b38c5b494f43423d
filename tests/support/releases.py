"""Releases before and after the one under test."""

import re
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

from boundarylab.toolchain.tools import cached, digest, run

ROOT = Path(__file__).resolve().parents[2]
FIRST_RELEASE = ROOT / "tests" / "samples" / "077b5b8"
LAST_COMMIT = "be7f8a1"


def last_release_site():
    """The last release's site, built from this clone's history by its own `build.py`."""

    def make(folder):
        with tempfile.TemporaryDirectory() as scratch:
            archive, source = Path(scratch, "source.zip"), Path(scratch, "source")
            export = ["git", "archive", f"--output={archive}", LAST_COMMIT]
            run(export, f"This needs a clone whose history has {LAST_COMMIT}.", cwd=ROOT)
            shutil.unpack_archive(archive, source)
            build = [sys.executable, source / "build.py", "build", "--out", folder]
            run(build, f"Release {LAST_COMMIT} could not be built.")

    return cached("release", LAST_COMMIT, f"Building release {LAST_COMMIT}", make)


def next_release(old, new, mark):
    """A copy of a site in which every script and archive has a new name, as if all had changed.

    The scientific packages stay as they are.
    """
    changed = [
        file.name for file in (old / "assets").iterdir() if file.suffix in (".js", ".zip", ".bin")
    ]
    changed = [name for name in changed if not name.startswith("package-")]
    names = re.compile("|".join(map(re.escape, changed)))

    @cache
    def content_of(file):
        content = file.read_bytes()
        if file.suffix in (".js", ".html"):
            content = names.sub(lambda name: renamed(name[0]), content.decode()).encode()
        if file.name == "service-worker.js":
            content = content.replace(b'id:"', f'id:"{mark}'.encode())
        return content

    @cache
    def renamed(name):
        file = old / "assets" / name
        return f"{name.rpartition('-')[0]}-{mark}-{digest(content_of(file))}{file.suffix}"

    for file in filter(Path.is_file, old.rglob("*")):
        target = new / file.relative_to(old)
        target = target.with_name(renamed(file.name)) if file.name in changed else target
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content_of(file))
    return new
