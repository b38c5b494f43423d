"""A `::: question` that takes a choice, a number or a sentence before its answer unfolds."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from markdown_it.token import Token
from markupsafe import Markup

from boundarylab.lessons import dialect
from boundarylab.lessons.blocks import ASKING, CUE, QUESTION_OPEN
from boundarylab.lessons.report import Report, line_of
from boundarylab.toolchain.templates import templates
from boundarylab.toolchain.tools import digest

USUAL_TOLERANCE = 0.01  # of the right number
_ANSWER = "<!-- answer -->"  # its place in the template
_LEFT_OUT = "<p>The answer is not published.</p>"
_BOX = re.compile(r"\[([ xX]?)\]\s*")

# By each question's id in the page: the ids of its right choices, or its range of right numbers.
Key = dict[str, list[str] | list[float]]


@dataclass
class Question:
    kind: str  # "choice", "number" or "sentence"
    id: str
    words: Markup
    choices: list[Markup] = field(default_factory=list)
    # What is right: the places of such choices, or the least and the greatest such number.
    key: list[float] = field(default_factory=list)

    @property
    def choice_ids(self) -> list[str]:
        """They follow a choice when it is moved, and say nothing of whether it is right."""
        return [digest(str(choice)) for choice in self.choices]

    @property
    def right(self) -> list[str] | list[float]:
        return [self.choice_ids[int(place)] for place in self.key] if self.choices else self.key


def asked(
    tokens: Sequence[Token], report: Report, *, solutions: bool = True
) -> tuple[list[Token], Key]:
    """With a form in each question that has a line such as `@choice`, and their key."""
    done, key = list(tokens), Key()
    # From the last, so that a question inside another is ready before it.
    for place in reversed(range(len(done))):
        if done[place].type == QUESTION_OPEN:
            inside = dialect.inside(done, place)
            end = place + len(inside) + 2
            whole = done[place:end]
            done[place:end] = _block(whole, key, report, solutions) or [
                token for token in whole if not _is_asking(token)
            ]
    return done, dict(reversed(key.items()))


def _is_asking(token: Token) -> bool:
    return token.type == CUE and token.markup in ASKING


def _block(whole: list[Token], key: Key, report: Report, solutions: bool) -> list[Token]:
    """Its form and its answer. Nothing, if it stays as it is or has a mistake."""
    opening, *inside, _ = whole
    line = line_of(opening)
    if not opening.content:
        report.mistake(line, "The question itself goes on this line, after `::: question`.")
    elif cue := re.search(rf"(?:^|\s)(@(?:{'|'.join(ASKING)}))\b", opening.content):
        report.mistake(line, f"{cue[1]} goes on a line of its own, under the question.")
    for late in filter(_is_asking, inside[1:]):
        text = f"A question has one such line as @{late.markup}, at its start."
        report.mistake(line_of(late), text)
    if not any(map(_is_asking, inside)):
        has_boxes = any(token.content.lower().startswith("[x] ") for token in inside)
        if has_boxes and not report.has_mistake([line + 1]):
            report.warn(line, "To make this list into choices, put a line @choice above it.")
        return [] if solutions else [opening, dialect.raw(_LEFT_OUT, opening.level + 1), whole[-1]]
    if not _is_asking(inside[0]):
        return []
    with report.at(line_of(inside[0])):
        question, answer = _read(opening, inside[0], inside[1:])
        if (name := f"question-{question.id}") in key:
            raise ValueError("A later question has this id or these words. Give one another id=.")
        key[name] = question.right
        if not solutions:
            question.key, answer = [], []
        template = templates().get_template("question.html")
        html = template.render(question=question, folds=bool(answer), solutions=solutions)
        before, after = html.split(_ANSWER)
        return [dialect.raw(before, opening.level), *answer, dialect.raw(after, opening.level)]
    return []


def _read(opening: Token, cue: Token, rest: list[Token]) -> tuple[Question, list[Token]]:
    """The question, and the tokens of its answer."""
    typed: dict[str, str] = {}
    for word in cue.info.split():
        name, _, value = word.partition("=") if "=" in word else ("number", "", word)
        allowed = ("id", "number", "within") if cue.markup == "number" else ("id",)
        if name not in allowed or name in typed or not value:
            raise ValueError(
                f"@{cue.markup} cannot take {word!r}. Write @choice, @sentence or, for example, "
                "@number 0.2 within=0.01. Each may also have an id=."
            )
        typed[name] = value.strip("\"'")
    name = typed.get("id") or digest(" ".join(opening.info.split()))
    question = Question(cue.markup, name, dialect.words_of(opening))
    if question.kind == "number":
        question.key = _range(typed.get("number"), typed.get("within"))
    return question, _take_choices(question, rest) if question.kind == "choice" else rest


def _range(number: str | None, within: str | None) -> list[float]:
    if number is None and within is None:
        return []
    try:
        right = float((number or "").replace("−", "-"))
        if within and within.endswith("%"):
            room = abs(right) * float(within[:-1]) / 100
        else:
            room = float(within) if within else abs(right) * USUAL_TOLERANCE
    except ValueError:
        right = room = math.nan
    if not (math.isfinite(right + room) and room >= 0):
        raise ValueError("Write the right number with a point, as in @number 0.2 within=0.01.")
    # Rounded, so that an answer on the very edge counts.
    return [float(f"{edge:.15g}") for edge in (right - room, right + room)]


def _take_choices(question: Question, tokens: list[Token]) -> list[Token]:
    """Read the list that comes first, and give the tokens after it."""
    is_list = bool(tokens) and tokens[0].type.endswith("_list_open")
    listed = list(takewhile(lambda t: t.level > tokens[0].level, tokens[1:])) if is_list else []
    items = [token for token in listed if token.type == "inline"]
    if not 2 <= len(items) == sum(token.type == "list_item_open" for token in listed):
        raise ValueError(
            "Two or more choices follow @choice, as lines such as “- [ ] No” and “- [x] Yes”. "
            "Then comes a blank line, and the answer with no indent."
        )
    for place, item in enumerate(items):
        parts = item.children or []
        if any(part.type == "softbreak" for part in parts) and item is items[-1]:
            raise ValueError("Put a blank line between the last choice and the answer.")
        if parts and parts[0].type == "text" and (box := _BOX.match(parts[0].content)):
            parts[0].content = parts[0].content[box.end() :]
            if box[1].strip():
                question.key.append(place)
        elif re.match(r"\[\s*[^\s\]]?\s*\](?![(\[])", item.content):
            raise ValueError(
                f"A choice begins with [x] if it is right, or else [ ]: {item.content}"
            )
        question.choices.append(dialect.html([item]))
    if len(set(question.choices)) < len(items) or not all(question.choices):
        raise ValueError("Each choice needs words of its own.")
    return tokens[len(listed) + 2 :]
