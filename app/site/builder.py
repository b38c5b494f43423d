"""Puts the whole site together."""

import json
import pickle
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple, TypeVar

from boundarylab.figure.page.standalone import STYLESHEETS
from boundarylab.figure.settings import VERSION
from boundarylab.lessons import posters
from boundarylab.lessons.contents import COURSE
from boundarylab.lessons.course import Course
from boundarylab.lessons.reading import Lesson, read_lesson
from boundarylab.lessons.series import Series
from boundarylab.site.bokeh_script import private_bokeh
from boundarylab.site.entry_points import entry_points, service_worker
from boundarylab.site.gallery import gallery_picture
from boundarylab.site.notices import notices
from boundarylab.site.pages import PAGE_SCRIPTS, pages
from boundarylab.site.wheel import wheel
from boundarylab.toolchain import downloads
from boundarylab.toolchain.assets import Assets, classic_script, styles
from boundarylab.toolchain.packages import wheels
from boundarylab.toolchain.python import bundle, packages
from boundarylab.toolchain.tools import (
    APP,
    CORE,
    STATIC,
    BuildError,
    Files,
    cached,
    digest,
    program,
    source_files,
    write_files,
)
from boundarylab.widgets import catalog

Part = TypeVar("Part")


class Base(NamedTuple):
    """The slow parts of the site, which a teacher's lessons do not change."""

    assets: Assets
    course: list[Lesson]
    licences: bytes

    @classmethod
    def kept(cls, *, solutions: bool = True) -> "Base":
        """From the cache, and made now if the project's sources have changed."""
        key = _sources_key()
        assets, licences = _kept("assets", key, "Bundling the scripts", _assets_and_licences)
        name = "course" if solutions else "course-without-solutions"
        course = _kept(name, key, "Reading the site's own lessons", lambda: _course(solutions))
        return cls(assets, course, licences)

    def named_files(self, series: Series | None = None) -> Files:
        """Those with no hash in their names."""
        own = STATIC / "lessons"
        beside = {name: own / name for lesson in self.course for name in lesson.files}
        beside |= series.files if series else {}
        try:
            named = {f"lessons/{name}": path.read_bytes() for name, path in beside.items()}
        except OSError as error:
            raise BuildError(f"{error.filename} cannot be read: {error.strerror}.") from None
        named |= pages(self.assets, Course.of(self.course, series))
        return named | entry_points(self.assets.path("main.js")) | {"licences.txt": self.licences}

    def whole_site(self, named: Files) -> Files:
        offline = service_worker(self.assets.path("main.js"), named, self.assets.files)
        return self.assets.files | named | {"service-worker.js": offline, ".nojekyll": b""}


def built_site(*, solutions: bool = True) -> Path:
    """The site as a folder in the cache, built now if anything that goes into it has changed."""

    def make(folder: Path) -> None:
        base = Base.kept(solutions=solutions)
        write_files(folder, base.whole_site(base.named_files()))

    return cached("site", digest(_sources_key(), str(solutions)), "Building the site", make)


def _sources_key() -> str:
    program("node")
    sources = [path for folder in (APP, CORE, STATIC) for path in source_files(folder)]
    tools = ("numpy", "contourpy", "jinja2", "markdown-it-py", "mdit-py-plugins")
    return digest(sources, *map(version, tools), str(wheels() is None))


def _kept(name: str, key: str, doing: str, make: Callable[[], Part]) -> Part:
    def keep(folder: Path) -> None:
        (folder / "pickle").write_bytes(pickle.dumps(make()))

    part: Part = pickle.loads((cached(name, key, doing, keep) / "pickle").read_bytes())
    return part


def _course(solutions: bool) -> list[Lesson]:
    return [read_lesson(STATIC / "lessons" / f"{name}.md", solutions=solutions) for name in COURSE]


def _assets_and_licences() -> tuple[Assets, bytes]:
    assets = Assets()
    assets.add(
        "python.wasm", (downloads.node_modules() / "pyodide" / "pyodide.asm.wasm").read_bytes()
    )
    for name, content in bundle.archives().items():
        assets.add(name, content)
    for name, path in packages.archives().items():
        assets.add(name, path.read_bytes())
    assets.add_scripts({"python": "worker/python.js"}, splitting=False)
    assets.add_scripts({"figures-worker": "worker/figures.js"}, splitting=False)
    # Pyodide asks for its own address, which a script that is evaluated does not have.
    cell_worker = classic_script(
        "cell/worker.js", any_browser=False, **{"import.meta.url": "file:///"}
    )
    assets.add("cell-worker.js", cell_worker.encode())
    name, content = wheel()
    assets.add(f"package-{name}.bin", content)  # The prefix keeps it out of the offline copy.
    assets.add("bokeh.js", private_bokeh())
    widgets = {
        name: {
            "settings": catalog.widget_class(name).setting_names(),
            "poster": assets.add(f"poster-{name}.json", json.dumps(posters.poster(name)).encode()),
        }
        for name in catalog.NAMES
    }
    assets.add_scripts(
        {"main": "main.js"} | PAGE_SCRIPTS,
        splitting=True,
        WIDGETS=widgets,
        SETTINGS_VERSION=VERSION,
        STYLES=styles(*STYLESHEETS),
    )
    for name in catalog.NAMES:
        assets.add(f"picture-{name}.svg", gallery_picture(posters.drawn(name)[1].plots))
    assets.add_katex()
    assets.add_typeface()
    assets.add("icon.svg", (STATIC / "icon.svg").read_bytes())
    return assets, b"\xef\xbb\xbf" + notices().encode()  # hosts seldom name the charset
