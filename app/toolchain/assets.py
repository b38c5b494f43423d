"""The files under assets/. Each has a hash in its name, so two releases never mix."""

import json
import re
import tempfile
from functools import cache
from pathlib import Path, PurePosixPath

from boundarylab.toolchain import downloads
from boundarylab.toolchain.tools import STATIC, Files, cached, digest, files_in, program, run

SCRIPTS = STATIC / "scripts"


class Assets:
    def __init__(self) -> None:
        self.files: Files = {}  # by path within the site
        self._paths: dict[str, str] = {}  # by the name that the source uses

    def path(self, name: str) -> str:
        return self._paths[name]

    def with_chunks(self, name: str) -> list[str]:
        """The paths of a script and of the shared pieces that it imports at once."""
        chunks = re.findall(r'"\./(chunk-\w+\.js)"', self.files[self.path(name)].decode())
        return [self.path(name), *(f"assets/{chunk}" for chunk in chunks)]

    def add(self, name: str, content: bytes) -> str:
        plain = PurePosixPath(name)
        path = self._paths[name] = f"assets/{plain.stem}-{digest(content)}{plain.suffix}"
        self.files[path] = content
        return path

    def add_scripts(self, entries: dict[str, str], *, splitting: bool, **constants: object) -> None:
        """Bundle scripts, which can then name every asset that was added before them."""
        table = {
            name: {"file": PurePosixPath(path).name, "size": len(self.files[path])}
            for name, path in self._paths.items()
        }
        names, files = _esbuild(entries, constants | {"ASSETS": table}, splitting=splitting)
        self._paths |= {name: f"assets/{file}" for name, file in names.items()}
        self.files |= {f"assets/{file}": content for file, content in files.items()}

    def add_typeface(self) -> None:
        """Inter, cut down to the letters and weights in use."""

        def make(folder: Path) -> None:
            node_job("subset.js", "The typeface could not be cut down.", out=folder)

        key = digest(SCRIPTS / "build" / "subset.js", downloads.NPM_PINS)
        fonts = files_in(cached("typeface", key, "Cutting down the typeface", make))
        for name, font in fonts.items():
            self.add(name, font)

    def add_katex(self) -> None:
        """KaTeX's styles, with its fonts in the one format that every current browser reads."""
        folder = downloads.node_modules() / "katex" / "dist"

        def own_font(match: re.Match[str]) -> str:
            path = self.add(match[1], (folder / "fonts" / match[1]).read_bytes())
            return f'src:url({PurePosixPath(path).name}) format("woff2")'

        styles = (folder / "katex.min.css").read_text(encoding="utf-8")
        self.add(
            "katex.css",
            re.sub(r"src:url\(fonts/([\w-]+\.woff2)\)[^;}]*", own_font, styles).encode(),
        )


def classic_script(entry: str, *, any_browser: bool = False, **constants: object) -> str:
    """One script that works with or without type="module", and leaves no stray globals.

    With `any_browser`, even a browser that is too old for the figures can parse it.
    """
    names, files = _esbuild({"script": entry}, constants, any_browser=any_browser)
    return f"(()=>{{{files[names['script.js']].decode()}}})();\n"


def styles(*names: str) -> str:
    return "".join(_stylesheets()[f"{name}.css"] for name in names)


@cache
def _stylesheets() -> dict[str, str]:
    sources = {path.name: path.read_text("utf-8") for path in (STATIC / "styles").glob("*.css")}
    printed = node_job("styles.js", "esbuild could not read the stylesheets.", sheets=sources)
    return dict(json.loads(printed))


def node_job(script: str, failure: str, /, **job: object) -> str:
    """Run one of scripts/build, which reads its job as JSON, and return what it printed."""
    feed = json.dumps(job | {"modules": downloads.node_modules()}, default=str)
    return run([program("node"), SCRIPTS / "build" / script], failure, feed=feed)


def _esbuild(
    entries: dict[str, str],
    constants: dict[str, object],
    *,
    splitting: bool = False,
    any_browser: bool = False,
) -> tuple[dict[str, str], Files]:
    with tempfile.TemporaryDirectory() as out:
        printed = node_job(
            "bundle.js",
            "esbuild could not bundle the scripts.",
            entries={name: str(SCRIPTS / path) for name, path in entries.items()},
            out=out,
            splitting=splitting,
            anyBrowser=any_browser,
            sheets=_stylesheets(),
            constants=constants,
        )
        files, renamed = _named_by_content(files_in(Path(out)))
        return {name: renamed[file] for name, file in json.loads(printed).items()}, files


def _named_by_content(bundled: Files) -> tuple[Files, dict[str, str]]:
    """The files, and their new names. esbuild's own hashes depend on where the source lies."""
    files: Files = {}

    @cache
    def rename(name: str) -> str:
        content = bundled[name]
        for other in bundled:
            if other.encode() in content:
                content = content.replace(other.encode(), rename(other).encode())
        new = f"{name.rpartition('-')[0]}-{digest(content)}.js"
        files[new] = content
        return new

    return files, {name: rename(name) for name in bundled}
