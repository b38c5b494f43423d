"""The steps of the shipped lessons, read from their built HTML, and found by their words."""

import json
import re
from functools import cache
from html import unescape
from typing import NamedTuple

from markupsafe import Markup

from boundarylab.lessons.contents import COURSE
from boundarylab.lessons.reading import read_lesson
from boundarylab.toolchain.tools import STATIC
from support.drive import Driver

LESSONS = [name for name in COURSE if name != "glossary"]


class Step(NamedTuple):
    widget: str
    settings: dict
    html: str

    @property
    def words(self):
        """With each formula as its TeX."""
        twice = r'<span class="katex-html".*?</span></span></span>|<semantics>.*?<annotation[^>]*>'
        return Markup(re.sub(twice, "", self.html)).striptags()

    @property
    def goal(self):
        return _data(self.html, "goal")

    def figure(self):
        return Driver(self.widget, **self.settings)

    def answered(self):
        """The figure after "Show me"."""
        return Driver(self.widget, **self.settings | _data(self.html, "answer"))

    def phrase(self, words):
        """The settings that a phrase makes."""
        (typed,) = re.findall(rf'data-set="([^"]*)">{re.escape(words)}</a>', self.html)
        return json.loads(unescape(typed))


@cache
def body(lesson):
    return str(read_lesson(STATIC / "lessons" / f"{lesson}.md").body)


def steps_in(html):
    steps = []
    for block in html.split('<div class="staged"')[1:]:
        widget, start = re.search(r'widget="(.*?)"', block)[1], _data(block, "start")
        for step in re.split(r'(?=<div class="step[ "])', block)[1:]:
            own = re.match(r"(?s).*?</div>", step)[0]
            steps.append(Step(widget, start | _data(own, "changes"), own))
    return steps


@cache
def _all_steps():
    return [(step.words, step) for lesson in LESSONS for step in steps_in(body(lesson))]


def saying(words):
    """The one step that has these words. A test that quotes a claim fails when it is reworded."""
    found = [step for said, step in _all_steps() if words in said]
    assert len(found) == 1, f"{len(found)} steps say {words!r}"
    return found[0]


def _data(html, name):
    return json.loads(unescape(re.search(rf'data-{name}="([^"]*)"', html)[1]))
