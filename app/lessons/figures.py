"""A `::: figure` block: a numbered figure, and the steps that drive it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from markdown_it.token import Token
from markupsafe import Markup

from boundarylab.lessons import dialect, elements, marks, posters, tags
from boundarylab.lessons.blocks import CUE
from boundarylab.lessons.goals import Condition, is_met, parse_goal
from boundarylab.lessons.report import Report, line_of
from boundarylab.lessons.staging import Stage, parse_options
from boundarylab.toolchain.templates import templates


class Passage(NamedTuple):
    """A line such as `@step`, and the text that follows it."""

    cue: Token
    text: list[Token]


@dataclass
class Fold:
    kind: str  # "answer" or "working"
    html: Markup
    settings: dict[str, Any]  # that show the answer
    hidden: tuple[str, ...] | None  # while it is unfolded


@dataclass
class Step:
    stage: Stage
    html: Markup
    is_task: bool
    goal: list[Condition]
    remembers: bool
    is_skipped: bool  # when the lesson is presented
    folds: list[Fold] = field(default_factory=list)
    notes: list[tuple[list[Condition], Markup]] = field(default_factory=list)  # of each `@if`


def staged(tokens: Sequence[Token], report: Report, *, solutions: bool) -> list[Token]:
    """With each figure's block made into HTML."""
    anchors: list[str] = []

    def figure(caption: Token, inside: list[Token]) -> list[Token]:
        return [dialect.raw(_figure(caption, inside, anchors, report, solutions), "figure")]

    done = dialect.replaced(tokens, "figure", figure)
    _refuse_phrases(done, report)
    return done


def _refuse_phrases(tokens: Sequence[Token], report: Report) -> None:
    for token in tokens:
        for link, *_ in marks.links(token.children or [], "set"):
            text = "A phrase can set a figure only from a step, inside `::: figure`."
            report.mistake(line_of(link), text)


def _figure(
    caption: Token, inside: list[Token], anchors: list[str], report: Report, solutions: bool
) -> str:
    line, head, passages = line_of(caption), list[Token](), list[Passage]()
    for token in inside:
        if token.tag in ("figure", "h2"):
            report.mistake(line, "This figure does not end. Put a line ::: after its last step.")
            return ""
        if token.type == CUE:
            passages.append(Passage(token, []))
        else:
            (passages[-1].text if passages else head).append(token)
    _refuse_phrases([caption, *head], report)
    picture, number = dialect.html(head), len(anchors) + 1
    labs = [each for each in elements.parse(picture) if each.name == tags.FIGURE]
    attributes = labs[0].attributes if labs else {}
    anchor = attributes.get("id", f"figure-{number}")
    if anchor in anchors and anchor.startswith("figure-"):  # `tags.check` finds the others
        report.mistake(line, f"Two figures have id={anchor}.")
    anchors.append(anchor)

    steps: list[Step] = []
    if passages:
        is_reported = report.has_mistake(range(line + 1, line_of(passages[0].cue)))
        if (len(labs) != 1 or picture.striptags()) and not is_reported:
            text = "Before its first @step, a figure has one <boundary-lab> and no text."
            report.mistake(line, text)
        if start := _first_stage(attributes, passages):
            steps = _Story(start, anchor, report).steps(passages, has_id="id" in attributes)
    if steps:
        first = steps[0].stage
        settings = first.changes_from(first.kind().settings())
        own = {"id": anchor, "settings": json.dumps(settings), "hide": " ".join(first.hidden)}
        picture = tags.figure(attributes | own | {"staged": ""})
    for step in steps:
        step.folds = [fold for fold in step.folds if solutions or fold.kind != "answer"]
    render = templates().get_template("figure.html").render
    return render(picture=picture, number=number, caption=dialect.html([caption]), steps=steps)


def _first_stage(attributes: dict[str, str], passages: list[Passage]) -> Stage | None:
    """None if the tag is wrong, which `tags.check` has reported."""
    try:
        posters.element(**attributes)
    except ValueError:
        return None
    kind = posters.kind_of(attributes["widget"])
    settings = posters.figure_of(attributes["widget"], attributes.get("settings", "")).settings()
    stage = Stage(kind, settings, tuple(kind.checked_hide(attributes.get("hide", ""))))
    is_bare = any("show=" in cue.info for cue, _ in passages if cue.markup != "working")
    return stage.bare() if is_bare else stage


@dataclass
class _Story:
    """Reads one figure's passages in turn."""

    stage: Stage  # of the latest step
    anchor: str
    report: Report
    is_sure: bool = True  # Once a step's options are lost, later goals cannot be judged.

    def steps(self, passages: list[Passage], *, has_id: bool) -> list[Step]:
        steps: list[Step] = []
        for passage in passages:
            name, line = passage.cue.markup, line_of(passage.cue)
            if name in ("step", "task"):
                steps.append(self._step(passage))
                if steps[-1].remembers and sum(step.remembers for step in steps) > has_id:
                    text = "One step of a figure can remember, and its tag needs an id."
                    self.report.mistake(line, text)
            elif not steps:
                self.report.mistake(line, f"@{name} belongs after a @step or a @task.")
            elif name == "if":
                with self.report.at(line):
                    conditions = parse_goal(passage.cue.info)
                    is_met(conditions, steps[-1].stage.figure())  # so that a slip stops the build
                    steps[-1].notes.append((conditions, self._prose(passage.text)))
            else:
                with self.report.at(line):
                    steps[-1].folds.append(self._fold(passage, steps[-1]))
        return steps

    def _step(self, passage: Passage) -> Step:
        typed, until, wanted = f" {passage.cue.info}".partition(" until ")
        line, is_task = line_of(passage.cue), passage.cue.markup == "task"
        was_sure, self.is_sure, remembers, goal = self.is_sure, False, False, []
        is_skipped = False
        with self.report.at(line):
            options = parse_options(typed)
            if is_skipped := options.get("skip") == "":
                del options["skip"]
            remembers = options.pop("remember", None) is not None
            self.stage, self.is_sure = self.stage.then(options), was_sure
        with self.report.at(line):
            if until and not is_task:
                raise ValueError("Only a @task can have a goal.")
            conditions = parse_goal(wanted) if until else []
            if conditions and is_met(conditions, self.stage.figure()) and self.is_sure:
                raise ValueError("This task is met before the reader has done anything.")
            goal = conditions
        return Step(self.stage, self._prose(passage.text), is_task, goal, remembers, is_skipped)

    def _fold(self, passage: Passage, step: Step) -> Fold:
        html, kind = self._prose(passage.text), passage.cue.markup
        stage = step.stage.then(parse_options(passage.cue.info))
        settings = stage.changes_from(step.stage.settings)
        is_judged = kind == "answer" and settings and step.goal and self.is_sure
        if is_judged and not is_met(step.goal, stage.figure()):
            raise ValueError("This answer does not meet its task's goal, on the digits shown.")
        hidden = None if stage.hidden == step.stage.hidden else stage.hidden
        return Fold(kind, html, settings, hidden)

    def _prose(self, text: list[Token]) -> Markup:
        """With each `[words](set:C=10)` made into a phrase that sets the figure."""
        for token in text:
            for link, _, typed in marks.links(token.children or [], "set"):
                with self.report.at(line_of(link)):
                    settings = self.stage.values(dict(parse_qsl(typed, keep_blank_values=True)))
                    self.stage.figure().set(**settings)  # so that a bad value stops the build
                    link.attrs = {"href": f"#{self.anchor}", "data-set": json.dumps(settings)}
        return dialect.html(text)
