"""A `::: question` that takes a choice, a number or a sentence before its answer unfolds."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from markdown_it.token import Token
from markupsafe import Markup

from boundarylab.site.lessons import dialect
from boundarylab.site.lessons.dialect import CUE, QUESTION_CLOSE, QUESTION_OPEN, located
from boundarylab.site.templates import templates
from boundarylab.site.tools import digest

USUAL_TOLERANCE = 0.01  # of the right number
_BOX = re.compile(r"\[([ xX]?)\]\s*")


@dataclass
class Question:
    kind: str  # "choice", "number" or "sentence"
    id: str
    words: Markup
    choices: list[Markup] = field(default_factory=list)
    # What is right: the places of such choices, or the least and the greatest such number.
    key: list[float] = field(default_factory=list)


def asked(tokens: Sequence[Token], *, solutions: bool = True) -> list[Token]:
    """With a form in each question that has a line such as `@choice`."""
    done: list[Token] = []
    rest, ids = iter(tokens), set[str]()
    for token in rest:
        if token.type != QUESTION_OPEN:
            done.append(token)
            continue
        inside = list(takewhile(lambda later: later.type != QUESTION_CLOSE, rest))
        with located(token):
            done += _block(token, inside, ids, solutions)
    return done


def _block(opening: Token, inside: list[Token], ids: set[str], solutions: bool) -> list[Token]:
    for late in inside[1:]:
        if late.type == CUE and late.markup in dialect.ASKING:
            with located(late):
                raise ValueError(f"A question has one such line as @{late.markup}, at its start.")
    if not inside or inside[0].type != CUE or inside[0].markup not in dialect.ASKING:
        return [opening, *inside, Token(QUESTION_CLOSE, "div", -1)]
    with located(inside[0]):
        question, answer = _read(opening, inside[0], inside[1:])
    if question.id in ids:
        raise ValueError("Two questions have one id or the same words. Give one another id=.")
    ids.add(question.id)
    if not solutions:
        question.key, answer = [], []
    form = templates().get_template("question.html").render(question=question, folds=bool(answer))
    before, after = form.split("<!-- answer -->")
    return [_html(before), *answer, _html(after)]


def _read(opening: Token, cue: Token, rest: list[Token]) -> tuple[Question, list[Token]]:
    """The question, and the tokens of its answer."""
    if not opening.children:
        raise ValueError("The question itself goes on the line above, after `::: question`.")
    typed: dict[str, str] = {}
    for word in cue.info.split():
        name, _, value = word.partition("=") if "=" in word else ("number", "", word)
        allowed = ("id", "number", "within") if cue.markup == "number" else ("id",)
        if name not in allowed or name in typed or not value:
            raise ValueError(
                f"@{cue.markup} cannot take {word!r}. Write @choice, @sentence or, for example, "
                "@number 0.2 within=0.01. Each may also have an id=."
            )
        typed[name] = value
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
        question.choices.append(dialect.html([item]))
    if len(set(question.choices)) < len(items) or not all(question.choices):
        raise ValueError("Each choice needs words of its own.")
    return tokens[len(listed) + 2 :]


def _html(content: str) -> Token:
    return Token("html_block", "", 0, content=content)
