"""A <boundary-lab> that names a table in `files=`, which the build turns into its settings."""

import csv
import json
import warnings
from collections.abc import Sequence
from typing import NamedTuple

from markdown_it.token import Token

from boundarylab.core.table import Reading, TableWarning, read_table
from boundarylab.figure.points import WithPoints
from boundarylab.lessons import dialect, elements, posters, tags
from boundarylab.lessons.folder import Folder
from boundarylab.lessons.own_table import ChosenTable
from boundarylab.lessons.report import Report, line_of


class Taken(NamedTuple):
    """What a page holds of a file that is not itself published."""

    file: str
    columns: tuple[str, ...]


def with_tables(tokens: Sequence[Token], folder: Folder, report: Report) -> list[Taken]:
    """Rewrite each such tag on the lines that it had. One with a mistake is left with no widget."""
    taken: list[Taken] = []
    for token in (each for each in dialect.walk(tokens) if each.type.startswith("html_")):
        changes = []
        for element in elements.parse(token.content, line_of(token)):
            given, line = element.attributes, element.line
            if element.name != tags.FIGURE or given.keys().isdisjoint(tags.OF_A_TABLE):
                continue
            own = {name: value for name, value in given.items() if name not in tags.OF_A_TABLE}
            own["widget"] = tags.REPORTED
            with report.at(line):
                if len(given) < len(element.pairs):
                    raise ValueError(f"This <{tags.FIGURE}> has an attribute twice.")
                table = _table(given, folder)
                own |= _from_table(table, given, report, line)
                taken.append(Taken(table.name, (*table.columns, table.label)))
            changes.append(element.retagged(own.items()))
        token.content = elements.spliced(token.content, changes)
    return taken


def _table(given: dict[str, str], folder: Folder) -> ChosenTable:
    typed = given.get("files", "").strip()
    if not typed or ("," in typed and not folder.find(typed)):
        raise ValueError('A figure takes its rows from one file, as in files="heart.csv".')
    name, reading = folder.public_file(typed), posters.object_in("reading", given.get("reading"))
    if not reading.keys() <= vars(Reading()).keys():
        raise ValueError(f"reading takes read_table's arguments: {', '.join(vars(Reading()))}.")
    try:
        table = read_table(folder.path / name, **reading)
    except (ValueError, OSError) as error:
        raise ValueError(f"{name}: {_advised(str(error))}") from None
    columns, classes = (_names(given, attribute) for attribute in ("columns", "classes"))
    return ChosenTable(name, table, given.get("label", "").strip(), columns, classes)


def _from_table(
    table: ChosenTable, given: dict[str, str], report: Report, line: int
) -> dict[str, str]:
    """The tag's new attributes. Settings that the author gave hold."""
    kind = posters.kind_of(given.get("widget", ""))
    own = posters.object_in("settings", given.get("settings"))
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always", TableWarning)
        try:
            settings = kind.settings_for(table)
        except ValueError as error:
            raise ValueError(f"{table.name}: {_advised(str(error))}") from None
    # The table's own words about the label name no attribute, and `doubts` has better ones.
    said = [n for w in heard for n in str(w.message).split("\n") if "to be predicted?" not in n]
    for words in (*said, *table.doubts):
        report.warn(line, f"{table.name}: {_advised(words)}")
    hidden = kind.checked_hide(given.get("hide", ""))
    if issubclass(kind, WithPoints):  # These would put made-up points under the teacher's names.
        hidden += [*sorted(kind.data_settings), "resample"]
    if both := own.keys() & settings.keys() & {"points", "table"}:
        raise ValueError(f"Give either files= or the setting {both.pop()}, and not both.")
    packed = json.dumps(settings | kind.up_to_date(own), separators=(",", ":"))
    return {"widget": given["widget"], "settings": packed, "hide": " ".join(hidden)}


def _advised(words: str) -> str:
    names_an_argument = any(f"{name}=" in words for name in vars(Reading()))
    example = """ In a tag, such an argument goes in reading=, as in reading='{"decimal": ","}'."""
    return words + example * names_an_argument


def _names(given: dict[str, str], attribute: str) -> list[str]:
    (listed,) = csv.reader([" ".join(given.get(attribute, "").split())], skipinitialspace=True)
    names = [name.strip() for name in listed if name.strip()]
    if len(set(names)) < len(names):
        raise ValueError(f"{attribute}= has a name twice.")
    return names
