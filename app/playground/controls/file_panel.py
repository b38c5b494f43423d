"""The panel that shows how the reader's file was read, asks about doubts and takes corrections."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import param
from markupsafe import Markup, escape

from boundarylab.core.table import Reading, Table
from boundarylab.core.table.column import Column
from boundarylab.core.table.decoding import Decoded
from boundarylab.core.table.options import TYPES
from boundarylab.core.table.table import clipped
from boundarylab.figure import text
from boundarylab.figure.controls import Button, Control, Group, Row, Select, Setting, render
from boundarylab.playground.data.own_file import TYPE_OF, OwnFile, Waiting
from boundarylab.playground.settings import ReadingSettings, Settings, plotted

ROWS_SHOWN, COLUMNS_SHOWN, LINES_OFFERED, ANSWERS_OFFERED = 4, 40, 10, 6
NO_VALUE = Markup("<i>missing</i>")
HEADERS: dict[str, Any] = {"None": False} | {f"Line {n}": n for n in range(1, LINES_OFFERED + 1)}
FOOTERS = {"Nothing": 0} | {text.count(n, "row"): n for n in range(1, LINES_OFFERED + 1)}
DECIMALS = {"Point: 1.5": ".", "Comma: 1,5": ","}
SEPARATORS = {
    "Comma": ",",
    "Semicolon": ";",
    "Tab": "\t",
    "Space": " ",
    "Bar": "|",
    "Colon": ":",
    "Runs of tabs": "tabs",
    "Any blanks": "whitespace",
}
ENCODINGS = {
    "UTF-8": "utf-8",
    "UTF-16": "utf-16",
    "Western": "cp1252",
    "Western (Mac)": "mac-roman",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Baltic": "cp1257",
    "Thai": "cp874",
    "Chinese (GBK)": "gbk",
    "Chinese (Big5)": "big5",
    "Japanese": "cp932",
    "Korean": "cp949",
}


@dataclass
class Shown(Control):
    """Markup among the controls."""

    markup: str

    def html(self, owner: param.Parameterized) -> str:
        return str(self.markup)


@dataclass
class Marks(Setting):
    """A list of marks, as one text with commas. Left empty, it sets None."""

    def inside(self, parameter: Any, value: Any, label: str) -> str:
        shown = escape(", ".join(Reading(missing=value).marks))
        return (
            f'<label for="{self.name}">{label}</label><input type="text" id="{self.name}" '
            f'name="{self.name}" value="{shown}" placeholder="Only an empty cell" '
            'autocapitalize="off" autocomplete="off" spellcheck="false">'
        )


class Corrections(Row):
    css_class = "corrections"


def panel(owner: Settings, file: OwnFile, table: Table | None) -> list[Control]:
    """`table` is the one on show."""
    if file.waiting:
        return [_waiting(file.waiting)]
    if owner.dataset != "file" or table is None:
        return []
    decoded = file.decoded()
    is_misspelt = any(doubt.argument == "encoding" for doubt in decoded.doubts)
    menus = _corrections(owner, table.reading, decoded)
    shown = _first_rows(table, owner.label, owner.inputs or plotted(owner))
    # A group with a new title starts afresh, so each new file's rows come into sight.
    rows = Group(
        f"How {clipped(owner.table_name)} was read",
        [shown, Group("Correct it", [menus], open=is_misspelt)],
    )
    return [
        _reading(owner, *_questions(owner, decoded, table), *_label_question(owner, table), rows)
    ]


def _reading(asked: ReadingSettings, *controls: Control) -> Control:
    """The controls show `asked`, which is not the figure's own while a file waits."""
    return Shown(f'<div class="reading" data-control="read_as">{render(controls, asked)}</div>')


def _question(
    asked: ReadingSettings, question: str, answers: Mapping[str, dict[str, Any]]
) -> Control:
    """Each answer has its settings, and the first is in effect."""
    buttons = [
        Button("read_as", clipped(words), json.dumps(settings), primary=index == 0)
        for index, (words, settings) in enumerate(islice(answers.items(), ANSWERS_OFFERED))
    ]
    return Shown(
        f'<div class="question" role="group" aria-label="{escape(question)}">'
        f"<p>{escape(question)}</p><div>{render(buttons, asked)}</div></div>"
    )


def _questions(asked: ReadingSettings, decoded: Decoded, table: Table | None) -> Iterator[Control]:
    """About the reading."""
    for setting, question, answers in (*decoded.doubts, *(table.doubts if table else [])):
        if setting != "label":
            yield _question(
                asked, question, {words: {setting: answers[words]} for words in answers}
            )


def _label_question(owner: Settings, table: Table) -> Iterator[Control]:
    """It stands until the label is another, or has its type stated, as an answer states it."""

    def answer(name: str) -> dict[str, Any]:
        kind = "number" if table.column(name).has_numbers_as_classes else "text"
        return {"label": name, TYPE_OF + name: kind}

    is_answered = owner.label in (owner.types or {})
    for setting, question, names in table.doubts:
        if setting == "label" and owner.label == next(iter(names)) and not is_answered:
            yield _question(owner, question, {name: answer(name) for name in names})


def _waiting(file: Waiting) -> Control:
    decoded, table = file.decoded or Decoded(""), file.table
    problem = Markup('<p class="unopened"><b>{} is not open yet.</b> {}</p>')
    return _reading(
        file.asked,
        Shown(problem.format(clipped(file.upload.name), file.problem)),
        *_questions(file.asked, decoded, table),
        _first_rows(table) if table else _first_lines(decoded.text),
        _corrections(file.asked, table.reading if table else Reading(), decoded),
        Button("give_up_file", "Cancel"),
    )


def _first_rows(table: Table, label: str = "", inputs: Sequence[str] = ()) -> Control:
    wanted = {*table.columns[: COLUMNS_SHOWN - 1], table.columns[-1], label, *inputs}
    names = [name for name in table.columns if name in wanted]
    columns = [table.column(name) for name in names]
    cells = zip(*(c.understood(ROWS_SHOWN, as_label=c.name == label) for c in columns), strict=True)
    rows = [
        [str(line), *(clipped(cell) or NO_VALUE for cell in row)]
        for line, row in zip(columns[0].lines[:ROWS_SHOWN], cells, strict=True)
    ]
    kinds = ["Type", *map(_type_menu, columns)]
    size = f"{text.count(len(table), 'row')}, {text.count(len(table.columns), 'column')}"
    if len(names) < len(table.columns):
        size += f" ({len(names)} shown)"
    return Shown(text.table(size, ["Line", *map(clipped, names)], [kinds, *rows]))


def _type_menu(column: Column) -> Markup:
    option = Markup('<option value="{}"{}>{}</option>')
    options = (
        option.format(json.dumps(kind), " selected" * (kind == column.type), kind) for kind in TYPES
    )
    return Markup('<select name="{0}{1}" aria-label="Type of {1}">{2}</select>').format(
        TYPE_OF, column.name, Markup().join(options)
    )


def _first_lines(content: str) -> Control:
    lines = enumerate(content[:10_000].splitlines()[:ROWS_SHOWN], start=1)
    rows = [[str(number), line[:200]] for number, line in lines]
    return Shown(text.table("The file begins", ["Line", "Text"], rows) if rows else "")


def _corrections(asked: ReadingSettings, found: Reading, decoded: Decoded) -> Control:
    def menu(name: str, options: Mapping[str, Any], guess: Any) -> Select:
        """The first choice leaves it to the reader of files, and says what that made of it."""
        value = getattr(asked, name)
        automatic = (
            "Auto" if value is not None or guess is None else f"{_words(options, guess)} (auto)"
        )
        given = {} if value is None else {_words(options, value): value}
        return Select(name, options={automatic: None, **options, **given})

    if decoded.sheet is None:
        of_the_format = [
            menu("separator", SEPARATORS, found.separator),
            menu("encoding", ENCODINGS, decoded.encoding),
        ]
    else:
        of_the_format = [menu("sheet", {name: name for name in decoded.sheets}, decoded.sheet)]
    headers = HEADERS | {f"Line {found.header}": found.header} if found.header else HEADERS
    return Corrections(
        *of_the_format,
        menu("header", headers, found.header),
        menu("footer", FOOTERS, found.footer),
        menu("decimal", DECIMALS, None),
        Marks("missing"),
    )


def _words(options: Mapping[str, Any], value: Any) -> str:
    return next((words for words, known in options.items() if known == value), str(value))
