"""What every step of the build needs: a cache, other programs, and a way to fail clearly."""

import hashlib
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from boundarylab import core, static

APP = Path(__file__).resolve().parents[1]
CORE = Path(core.__file__).resolve().parent
STATIC = Path(static.__file__).resolve().parent
MANIFEST = ".boundarylab-files.json"  # in a built site: what the build wrote
VERSIONS_KEPT = 8
# A newer version may still be in use, by a server or by the tests of another clone.
SECONDS_KEPT = 3600

# The contents of files, by their paths within the site.
Files = dict[str, bytes]


class BuildError(Exception):
    """A failure whose message tells the user the cause."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def digest(*parts: bytes | str | Path | Iterable[Path]) -> str:
    """A short fingerprint of some bytes, text and files' contents.

    A browser checks an asset against this, in scripts/downloads.js.
    """
    fingerprint = hashlib.sha256()
    for part in parts:
        if isinstance(part, Path):
            part = part.read_bytes()
        elif not isinstance(part, bytes | str):
            part = "".join(path.name + digest(path) for path in sorted(part))
        fingerprint.update(
            hashlib.sha256(part.encode() if isinstance(part, str) else part).digest()
        )
    return fingerprint.hexdigest()[:12]


def cache_root() -> Path:
    return Path(os.environ.get("BOUNDARYLAB_CACHE") or user_cache_path("boundarylab")).resolve()


def cached(name: str, key: str, doing: str, make: Callable[[Path], None]) -> Path:
    """A folder that `make` filled, now or in an earlier build with the same `key`."""
    store = cache_root() / name
    store.mkdir(parents=True, exist_ok=True)
    folder = store / key
    with suppress(FileNotFoundError):  # What is there is whole, so it need not wait for the lock.
        os.utime(folder)
        return folder
    with FileLock(store / ".lock"):
        if not folder.is_dir():
            say(f"{doing}…")
            with tempfile.TemporaryDirectory(dir=store, prefix=".") as scratch:
                unfinished = Path(scratch, key)
                unfinished.mkdir()
                make(unfinished)
                unfinished.rename(folder)
        os.utime(folder)
        versions = sorted(store.glob("[!.]*"), key=lambda path: path.stat().st_mtime)
        for unused in versions[:-VERSIONS_KEPT]:
            if time.time() - unused.stat().st_mtime > SECONDS_KEPT:
                shutil.rmtree(unused)
    return folder


def program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise BuildError(
            f"{name} was not found on PATH. The build needs Node 20 or newer, with npm."
        )
    return path


def run(
    command: Sequence[str | Path], failure: str, *, cwd: Path | None = None, feed: str = ""
) -> str:
    """Run a program and return what it printed. If it fails, raise with `failure` and its words."""
    done = subprocess.run(
        command, cwd=cwd, input=feed, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        last_words = "\n".join(line[:300] for line in done.stderr.strip().splitlines()[-25:])
        raise BuildError(f"{failure}\n{last_words}")
    return done.stdout


def files_in(folder: Path) -> Files:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def write_files(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def write_whole(path: Path, content: bytes) -> None:
    """Another build never finds a part of it."""
    unfinished = path.with_name(f".{secrets.token_hex(4)}")
    unfinished.write_bytes(content)
    unfinished.replace(path)


def source_files(folder: Path) -> list[Path]:
    def is_source(path: Path) -> bool:
        parts = path.relative_to(folder).parts
        return not any(
            part.startswith(".") or part in ("__pycache__", "node_modules") for part in parts
        )

    return sorted(path for path in folder.rglob("*") if path.is_file() and is_source(path))
