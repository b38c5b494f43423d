"""Releases before and after the one under test."""

import re
import shutil
import sys
import tempfile
from pathlib import Path

from boundarylab.site.entrances import FIRST_MAIN
from boundarylab.site.tools import cached, run

ROOT = Path(__file__).resolve().parents[2]
FIRST_COMMIT = "077b5b8"
FIRST_RELEASE = ROOT / "tests" / "samples" / FIRST_COMMIT


def first_release_site():
    """That release's site, built from this clone's history by its own `build.py`."""

    def make(folder):
        with tempfile.TemporaryDirectory() as scratch:
            archive, source = Path(scratch, "source.zip"), Path(scratch, "source")
            export = ["git", "archive", f"--output={archive}", FIRST_COMMIT]
            run(export, f"This needs a clone whose history has {FIRST_COMMIT}.", cwd=ROOT)
            shutil.unpack_archive(archive, source)
            build = [sys.executable, source / "build.py", "build", "--out", folder]
            run(build, f"Release {FIRST_COMMIT} could not be built.")

    return cached("release", FIRST_COMMIT, f"Building release {FIRST_COMMIT}", make)


def next_release(old, new, mark):
    """A copy of a site in which every script and archive has a new name, as if all had changed."""
    changed = [
        file.name for file in (old / "assets").iterdir() if file.suffix in (".js", ".zip", ".bin")
    ]
    changed.remove(Path(FIRST_MAIN).name)
    names = re.compile("|".join(map(re.escape, changed)))

    def rename(text):
        return names.sub(lambda name: re.sub(r"\w{4}(?=\.)", mark, name[0]), text)

    for file in filter(Path.is_file, old.rglob("*")):
        target = new / rename(file.relative_to(old).as_posix())
        target.parent.mkdir(parents=True, exist_ok=True)
        content = file.read_bytes()
        if file.suffix in (".js", ".html"):
            content = rename(content.decode()).encode()
        if file.name == "service-worker.js":
            content = content.replace(b'id:"', f'id:"{mark}'.encode())
        target.write_bytes(content)
    return new
