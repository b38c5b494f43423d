"""Puts the whole site together."""

import json
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from boundarylab.site import bundle, downloads
from boundarylab.site.assets import Assets, classic_script, styles
from boundarylab.site.bokeh_script import private_bokeh
from boundarylab.site.entrances import entrances
from boundarylab.site.notices import notices
from boundarylab.site.offline import service_worker
from boundarylab.site.tools import (
    APP,
    CORE,
    STATIC,
    BuildError,
    Files,
    cached,
    digest,
    program,
    write_files,
)
from boundarylab.site.typeface import typeface

COURSE = ("boundaries", "margins", "decisions")
# What is copied from a teacher's folder. Anything else there may be private.
ATTACHMENTS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".csv")


def built_site(lessons: Path | None = None) -> Path:
    """The site as a folder in the cache, built now if anything that goes into it has changed."""
    program("node")
    extras = _teachers_files(lessons) if lessons else []
    sources = [path for folder in (APP, CORE, STATIC) for path in _files_under(folder)]
    tools = [version(name) for name in ("numpy", "contourpy", "jinja2", "markdown-it-py")]
    # A cell may name a file of any kind. The others may be large, so their dates stand for them.
    others = [path for path in _files_under(lessons) if path not in extras] if lessons else []
    dates = [f"{path} {path.stat().st_mtime_ns}" for path in others]
    key = digest(sources, extras, *map(str, extras), *dates, *tools)
    return cached(
        "site", key, "Building the site", lambda out: write_files(out, site_files(lessons))
    )


def site_files(
    lessons: Path | None = None, archives: Callable[[], Files] = bundle.archives
) -> Files:
    # These import Panel, which a build with nothing to do should not wait for.
    from boundarylab.figure.page.standalone import STYLESHEETS
    from boundarylab.site import posters
    from boundarylab.site.lessons import read_lesson
    from boundarylab.site.pages import PAGE_SCRIPTS, pages
    from boundarylab.widgets import catalog

    course = [read_lesson(STATIC / "lessons" / f"{name}.md") for name in COURSE]
    extra = [read_lesson(path) for path in sorted(lessons.glob("*.md"))] if lessons else []
    for lesson in extra:
        if lesson.name.lower() in (own.name for own in course):
            raise BuildError(
                f"The site has a lesson called {lesson.name}. Give yours another name."
            )

    assets = Assets()
    assets.add(
        "python.wasm", (downloads.node_modules() / "pyodide" / "pyodide.asm.wasm").read_bytes()
    )
    for name, content in archives().items():
        assets.add(name, content)
    assets.add_scripts({"python": "worker/python.js"}, splitting=False)
    assets.add_scripts({"figures-worker": "worker/figures.js"}, splitting=False)
    # Pyodide asks for its own address, which a script that is evaluated does not have.
    cell_worker = classic_script(
        "cell/worker.js", any_browser=False, **{"import.meta.url": "file:///"}
    )
    assets.add("cell-worker.js", cell_worker.encode())
    assets.add("bokeh.js", private_bokeh())
    widgets = {
        name: {
            "settings": catalog.widget_class(name).setting_names(),
            "poster": assets.add(f"poster-{name}.json", json.dumps(posters.poster(name)).encode()),
        }
        for name in catalog.NAMES
    }
    entries = {"main": "main.js"} | {name: f"pages/{name}.js" for name in PAGE_SCRIPTS}
    assets.add_scripts(entries, splitting=True, WIDGETS=widgets, STYLES=styles(*STYLESHEETS))
    assets.add_katex()
    for name, font in typeface().items():
        assets.add(name, font)
    assets.add("icon.svg", (STATIC / "icon.svg").read_bytes())

    main = assets.path("main.js")
    named = pages(assets, course, extra) | entrances(main)
    named["licences.txt"] = b"\xef\xbb\xbf" + notices().encode()  # hosts seldom name the charset
    for folder, series in ((STATIC / "lessons", course), (lessons or Path(), extra)):
        supplied = [name for lesson in series for name in lesson.files]
        named |= {f"lessons/{name}": (folder / name).read_bytes() for name in supplied}
    if lessons:
        pictures = [path for path in _files_under(lessons) if path.suffix.lower() in ATTACHMENTS]
        named |= {
            f"lessons/{path.relative_to(lessons).as_posix()}": path.read_bytes()
            for path in pictures
        }
    offline = service_worker(main, named, assets.files)
    return assets.files | named | {"service-worker.js": offline, ".nojekyll": b""}


def _teachers_files(folder: Path) -> list[Path]:
    if not any(folder.glob("*.md")):
        raise BuildError(f"There are no lessons (.md files) in {folder}.")
    return [path for path in _files_under(folder) if path.suffix.lower() in (".md", *ATTACHMENTS)]


def _files_under(folder: Path) -> list[Path]:
    def is_source(path: Path) -> bool:
        parts = path.relative_to(folder).parts
        return not any(
            part.startswith(".") or part in ("__pycache__", "node_modules") for part in parts
        )

    return sorted(path for path in folder.rglob("*") if path.is_file() and is_source(path))
