"""A teacher's table, from which a figure asks for the rows that it can show."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from boundarylab.core.table import Table
from boundarylab.core.table.guessing import likely_features, likely_positive
from boundarylab.core.validation import MAX_CLASSES, encode_labels
from boundarylab.figure.sample import Sample
from boundarylab.figure.settings import Rejected
from boundarylab.figure.text import count
from boundarylab.plots import look

_SAY_NOTHING_ALONE = {"yes", "no", "y", "n", "true", "false", "t", "f"}


@dataclass
class ChosenTable:
    """An `OwnTable`. What the author left open is chosen as in the playground, with `doubts`."""

    name: str
    table: Table
    label: str = ""
    columns: Sequence[str] = ()
    classes: Sequence[str] = ()
    doubts: list[str] = field(default_factory=list)

    def sample(self, features: int, most_rows: int, classes: tuple[int, int] = (2, 2)) -> Sample:
        """A class such as 1 or Yes is named along with its label."""
        self._choose(features)
        if len(self.columns) != features:
            raise Rejected(
                f"This figure takes {count(features, 'column')} of numbers, and not "
                f"{len(self.columns)}. {self._numbers()}"
            )
        for name in self.columns:
            if not self.table.column(name).is_numeric:
                raise Rejected(
                    f"“{name}” holds text, and this figure needs numbers. {self._numbers()}"
                )
        rows, _ = self._rows(most_rows, classes)
        for name, values in zip(self.columns, rows.X.T, strict=True):
            if not np.ptp(values):
                raise Rejected(f"“{name}” has the same value in every row. Choose another column.")
        is_bare = self.table.column(self.label).is_numeric
        is_bare |= {name.lower() for name in rows.class_names} <= _SAY_NOTHING_ALONE
        names = [f"{self.label} = " * is_bare + name for name in rows.class_names]
        return Sample(rows.X, rows.y, names, rows.feature_names)

    def as_csv(self, most_rows: int) -> tuple[str, dict[str, str]]:
        """It is written afresh, so that nothing else of the file comes along."""
        self._choose(2)
        rows, categories = self._rows(most_rows, (2, look.MAX_CLASSES))
        columns = [
            [
                categories[at][int(v)] if at in categories else repr(v).removesuffix(".0")
                for v in own
            ]
            for at, own in enumerate(rows.X.T.tolist())
        ]
        out, labels = io.StringIO(), [rows.class_names[k] for k in rows.y.tolist()]
        csv.writer(out, lineterminator="\n").writerows(
            [[*self.columns, self.label], *zip(*columns, labels, strict=True)]
        )
        types = {name: self.table.column(name).type for name in self.columns}
        is_numbered = self.table.column(self.label).has_numbers_as_classes
        return out.getvalue(), types | {self.label: "number" if is_numbered else "text"}

    def _choose(self, features: int) -> None:
        table = self.table
        if not self.label:
            self.label = table.guess(max_classes=look.MAX_CLASSES)[1]
            for doubt in (doubt for doubt in table.doubts if doubt.argument == "label"):
                others = ", ".join(f"“{name}”" for name in doubt.answers if name != self.label)
                self.doubts.append(
                    f"“{self.label}” is taken for the label, but it could be {others}. "
                    f'Say which, as in label="{self.label}".'
                )
        label = table.column(self.label)
        if not self.columns:
            likely = likely_features(list(map(table.column, table)), label)
            self.columns = [column.name for column in likely[:features]]
        if self.label in self.columns:
            raise Rejected(f"“{self.label}” is the label, so it cannot be one of the columns.")
        self.doubts += table.giveaways(self.columns, self.label)

    def _rows(
        self, most_rows: int, classes: tuple[int, int]
    ) -> tuple[Sample, dict[int, tuple[str, ...]]]:
        rows = self.table.select(self.columns, self.label, max_classes=MAX_CLASSES)
        found, codes = encode_labels(rows.y)
        names, (fewest, most) = list(map(str, found.tolist())), classes
        listed = ", ".join(names[: look.MAX_CLASSES]) + ", …" * (len(names) > look.MAX_CLASSES)
        for name in self.classes:
            if name not in names:
                raise Rejected(f"“{self.label}” has no class “{name}”. It has: {listed}.")
        self.classes = self.classes or (names if likely_positive(names, codes) else names[::-1])
        if not fewest <= len(self.classes) <= most:
            amount = str(most) if fewest == most else f"from {fewest} to {most}"
            advice = f' Choose some, as in classes="{",".join(names[:most])}".' * (
                len(names) > most
            )
            raise Rejected(
                f"This figure takes {amount} classes, and not {len(self.classes)}. "
                f"“{self.label}” has: {listed}.{advice}"
            )
        y = np.array([self.classes.index(n) if n in self.classes else -1 for n in names])[codes]
        kept = y >= 0
        if others := int((~kept).sum()):
            self.doubts.append(f"{count(others, 'row')} of other classes left out.")
        if kept.sum() > most_rows:
            raise Rejected(
                f"This figure takes at most {most_rows:,} rows, and not {kept.sum():,}. "
                "Save a sample of them in another file."
            )
        return Sample(rows.X[kept], y[kept], self.classes, self.columns), rows.categories

    def _numbers(self) -> str:
        names = [name for name in self.table.numeric_columns if name != self.label]
        return f"Those of numbers are: {', '.join(names) or 'none'}."
