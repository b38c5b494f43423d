"""Real measurements, with their credits."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from boundarylab.core.validation import check_choice

if TYPE_CHECKING:
    from boundarylab.core.table import Table


@dataclass(frozen=True)
class PublishedTable:
    """Whose a table is, and which of its columns make a good first plot."""

    title: str
    credit: str
    features: tuple[str, str]
    label: str


TABLES = {
    "penguins": PublishedTable(
        "Palmer penguins",
        "Palmer penguins: Allison Horst, Alison Hill and Kristen Gorman; "
        "data from Palmer Station LTER, CC0.",
        ("bill_length_mm", "bill_depth_mm"),
        "species",
    ),
    "iris": PublishedTable(
        "Iris",
        "Iris: measured by Edgar Anderson; published by R. A. Fisher, "
        "“The use of multiple measurements in taxonomic problems”, 1936.",
        ("petal length (cm)", "petal width (cm)"),
        "species",
    ),
}


def load_table(name: str) -> "Table":
    """Read a published table. `TABLES[name].credit` says whose it is."""
    # Most figures use made-up points, and need not wait for the file reader to be imported.
    from boundarylab.core.table.reading import table_in

    path = Path(__file__).with_name(f"{check_choice('The table', name, TABLES)}.csv")
    return table_in(path.read_text(encoding="utf-8"))
