"""A `::: question` that takes a choice, a number or a sentence before its answer unfolds."""

import math
import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from markdown_it.token import Token
from markupsafe import Markup

from boundarylab.lessons import dialect, typesetting
from boundarylab.lessons.blocks import ASKING, CUE
from boundarylab.lessons.dialect import raw
from boundarylab.lessons.report import Report, line_of
from boundarylab.toolchain.templates import templates
from boundarylab.toolchain.tools import digest

USUAL_TOLERANCE = 0.01  # of the right number
_ANSWER = "<!-- answer -->"  # its place in the template
_LEFT_OUT = "<p>The answer is not published.</p>"
_BOX = re.compile(r"\[([ xX]?)\]\s*")

# By each question's id in the page: the ids of its right choices, or its range of right numbers.
Key = dict[str, list[str] | list[float]]


class Choice(NamedTuple):
    html: Markup
    id: str  # It follows the choice when that is moved, and says nothing of whether it is right.
    label: str  # for a screen reader, if it has no words of its own, as when it is a formula
    is_right: bool


def asked(tokens: Sequence[Token], report: Report, *, solutions: bool) -> tuple[list[Token], Key]:
    """With each question made into a fold, or a form if it has a line such as `@choice`."""
    key, lines = Key(), dict[str, int]()

    def form(words: Token, cue: Token, answer: list[Token]) -> list[Token]:
        options = _options(cue)
        name = options.get("id") or digest(" ".join(["question", *words.content.split()]))
        choices, answer = _choices(answer) if cue.markup == "choice" else ([], answer)
        numbers = _range(options.get("number"), options.get("within"))
        if (earlier := lines.setdefault(name, line_of(cue))) != line_of(cue):
            text = "A later question has this id or these words. Give one another id=."
            report.mistake(earlier, text)
        key[f"question-{name}"] = numbers or [each.id for each in choices if each.is_right]
        right = numbers or [place for place, each in enumerate(choices) if each.is_right]
        if not solutions:
            right, answer = [], []
        html = templates().get_template("question.html").render(
            kind=cue.markup, id=name, words=dialect.html([words]), choices=choices, key=right,
            folds=bool(answer), solutions=solutions,
        )  # fmt: skip
        before, after = html.split(_ANSWER)
        return [raw(before), *answer, raw(after)]

    def question(words: Token, inside: list[Token]) -> list[Token]:
        _check(words, inside, report)
        answer = [token for token in inside if not _is_asking(token)]
        if inside and _is_asking(inside[0]):
            with report.at(line_of(inside[0])):
                return form(words, inside[0], answer)
        summary = raw('<details class="question"><summary>'), words, raw("</summary>")
        return [*summary, *(answer if solutions else [raw(_LEFT_OUT)]), raw("</details>")]

    return dialect.replaced(tokens, "question", question), key


def _is_asking(token: Token) -> bool:
    return token.type == CUE and token.markup in ASKING


def _check(words: Token, inside: list[Token], report: Report) -> None:
    line = line_of(words)
    if not words.content:
        report.mistake(line, "The question itself goes on this line, after `::: question`.")
    elif cue := re.search(rf"(?:^|\s)(@(?:{'|'.join(ASKING)}))\b", words.content):
        report.mistake(line, f"{cue[1]} goes on a line of its own, under the question.")
    for late in filter(_is_asking, inside[1:]):
        text = f"A question has one such line as @{late.markup}, at its start."
        report.mistake(line_of(late), text)
    has_boxes = any(token.content.lower().startswith("[x] ") for token in inside)
    if has_boxes and not any(map(_is_asking, inside)) and not report.has_mistake([line + 1]):
        report.warn(line, "To make this list into choices, put a line @choice above it.")


def _options(cue: Token) -> dict[str, str]:
    options: dict[str, str] = {}
    for word in cue.info.split():
        name, _, value = word.partition("=") if "=" in word else ("number", "", word)
        allowed = ("id", "number", "within") if cue.markup == "number" else ("id",)
        if name not in allowed or name in options or not value:
            raise ValueError(
                f"@{cue.markup} cannot take {word!r}. Write @choice, @sentence or, for example, "
                "@number 0.2 within=0.01. Each may also have an id=."
            )
        options[name] = value.strip("\"'")
    return options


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


def _choices(tokens: list[Token]) -> tuple[list[Choice], list[Token]]:
    """Those of the list that comes first, and the tokens after it."""
    is_list = bool(tokens) and tokens[0].type.endswith("_list_open")
    listed = list(takewhile(lambda t: t.level > tokens[0].level, tokens[1:])) if is_list else []
    items = [token for token in listed if token.type == "inline"]
    if not 2 <= len(items) == sum(token.type == "list_item_open" for token in listed):
        raise ValueError(
            "Two or more choices follow @choice, as lines such as “- [ ] No” and “- [x] Yes”. "
            "Then comes a blank line, and the answer with no indent."
        )
    if any(part.type == "softbreak" for part in items[-1].children or []):
        raise ValueError("Put a blank line between the last choice and the answer.")
    choices = list(map(_choice, items))
    if len({each.html for each in choices if each.html}) < len(choices):
        raise ValueError("Each choice needs words of its own.")
    return choices, tokens[len(listed) + 2 :]


def _choice(item: Token) -> Choice:
    parts = item.children or []
    box = _BOX.match(parts[0].content) if parts and parts[0].type == "text" else None
    if box:
        parts[0].content = parts[0].content[box.end() :]
    elif re.match(r"\[\s*[^\s\]]?\s*\](?![(\[])", item.content):
        raise ValueError(f"A choice begins with [x] if it is right, or else [ ]: {item.content}")
    has_words = any(part.type == "text" and re.search(r"\w", part.content) for part in parts)
    label, html = "" if has_words else typesetting.as_text(item), dialect.html([item])
    return Choice(html, digest(str(html)), label, bool(box and box[1].strip()))
