"""The site's HTML pages. The teachers' reference of settings is read from the widgets."""

import json
from typing import Any, NamedTuple

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from boundarylab.figure.base import SECTIONS
from boundarylab.figure.settings import expected
from boundarylab.lessons import posters
from boundarylab.lessons.course import Course
from boundarylab.lessons.figure_code import LIST
from boundarylab.site.entry_points import loader
from boundarylab.site.gallery import gallery_picture
from boundarylab.toolchain.assets import Assets, classic_script, styles
from boundarylab.toolchain.templates import templates
from boundarylab.toolchain.tools import CORE, Files, digest
from boundarylab.widgets import catalog

PAGE_SCRIPTS = {
    "early": "lesson/early.js",
    "site": "site.js",
    "swap": "navigation/swap.js",
    "lesson": "lesson/page.js",
    "playground": "playground/page.js",
    "teach": "teach/page.js",
    "present": "slides/page.js",
    "work": "coursework/page.js",
    "cards": "coursework/cards.js",
}


class SettingEntry(NamedTuple):
    name: str
    default: str  # as JSON
    values: str
    meaning: str


class WidgetEntry(NamedTuple):
    name: str
    title: str
    summary: str
    settings: list[SettingEntry]
    defaults: dict[str, Any]
    hideable: list[str]  # besides the settings


def widget_entry(name: str) -> WidgetEntry:
    kind = catalog.widget_class(name)
    settings = [_setting_entry(kind.parameter(setting)) for setting in kind.setting_names()]
    defaults = {setting.name: kind.parameter(setting.name).default for setting in settings}
    hideable = [*kind.action_names(), *SECTIONS]
    return WidgetEntry(name, kind.title, kind.summary, settings, defaults, hideable)


def _setting_entry(parameter: Any) -> SettingEntry:
    default = json.dumps(parameter.default, ensure_ascii=False)
    values = expected(parameter) + ", or null" * bool(parameter.allow_None)
    return SettingEntry(parameter.name, default, values, parameter.doc)


def _edition(assets: Assets, course: Course) -> str:
    """Changes with anything that a script may keep from one page to the next."""
    lessons = [
        (lesson.name, lesson.body, [figure.code for figure in lesson.figures])
        for lesson in course.lessons
    ]
    return digest(*sorted(assets.files), json.dumps([lessons, course.moved]))


def pages(assets: Assets, course: Course) -> Files:
    environment = templates()
    widgets = [widget_entry(name) for name in catalog.NAMES]
    environment.globals.update(
        asset=assets.path,
        with_chunks=assets.with_chunks,
        styles=lambda *names: Markup(styles(*names)),
        figure=posters.element,
        thumbnail=posters.thumbnail,
        loader=Markup(loader()),
        starter=Markup(
            classic_script(
                "embed/early.js", any_browser=True, WORKER_SCRIPT=assets.path("figures-worker.js")
            )
        ),
        embedded=Markup(
            classic_script("embed/frame.js", any_browser=True, SITE_SCRIPT=assets.path("site.js"))
        ),
        course=course,
        edition=_edition(assets, course),
        widgets=widgets,
    )
    written: Files = {}

    def write(path: str, template: str, starts_early: bool = False, **values: Any) -> None:
        """A lesson is slow to lay out, so if it has figures, its Python `starts_early`."""
        values |= {"root": "../" * path.count("/") or "./", "path": path}
        page = environment.get_template(template).render(starts_early=starts_early, **values)
        written[path] = page.encode()

    for name in ("index.html", "playground.html", "teach.html", "present.html", "work.html"):
        write(name, name)
    solver = (CORE / "solvers" / "smo.py").read_text(encoding="utf-8")
    coloured = highlight(solver, PythonLexer(), HtmlFormatter(nowrap=True))
    write("smo.html", "smo.html", source=Markup(coloured))
    for lesson in course.lessons:
        path, has_figures = f"lessons/{lesson.name}.html", "<boundary-lab" in lesson.body
        write(path, "lesson.html", has_figures, lesson=lesson)
    for widget in widgets:
        alone = posters.element(widget.name, address="")
        write(f"embed/{widget.name}.html", "embed.html", title=widget.title, element=alone)
    write("embed/cell.html", "embed.html", title="Python cell", element=None)

    listed = {}
    for own in (figure for lesson in course.lessons for figure in lesson.figures):
        write(f"embed/{own.name}.html", "embed.html", title=own.title, element=own.alone)
        written[poster := f"embed/{own.name}.json"] = json.dumps(own.poster).encode()
        written[f"embed/{own.name}.svg"] = gallery_picture(own.plots)
        listed[own.name] = {
            "settings": [*own.settings], "poster": poster, "code": own.code, "files": own.files,
        }  # fmt: skip
    return written | {f"embed/{LIST}.json": json.dumps(listed).encode()}
