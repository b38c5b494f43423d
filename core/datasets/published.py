"""Real measurements, with their credits."""

from dataclasses import dataclass
from importlib.util import find_spec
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
    on_demand: bool = False  # whether the site leaves it out of its first download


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
    "breast_cancer": PublishedTable(
        "Breast cancer",
        "Breast Cancer Wisconsin (Diagnostic): W. Wolberg, O. Mangasarian, N. Street and "
        "W. Street; UCI Machine Learning Repository, doi:10.24432/C5DW2B, CC BY 4.0. "
        "From scikit-learn's copy, with the classes named.",
        ("mean radius", "mean texture"),
        "diagnosis",
        on_demand=True,
    ),
    "digits": PublishedTable(
        "Handwritten digits",
        "Optical Recognition of Handwritten Digits: E. Alpaydin and C. Kaynak; "
        "UCI Machine Learning Repository, doi:10.24432/C50P49, CC BY 4.0. "
        "From scikit-learn's copy of its test set.",
        ("pixel_2_5", "pixel_5_2"),
        "digit",
        on_demand=True,
    ),
}


def load_table(name: str) -> "Table":
    """Read a published table. `TABLES[name].credit` says whose it is."""
    return published_table(name, strict=True)


def published_table(name: str, *, strict: bool = False) -> "Table":
    """Unless `strict`, it is for a caller that itself shows which rows are left out."""
    # Most figures use made-up points, and need not wait for the file reader to be imported.
    from boundarylab.core.table import Reading, TableError
    from boundarylab.core.table.reading import table_in

    path = Path(__file__).with_name(f"{check_choice('The table', name, TABLES)}.csv")
    if not path.exists():
        # On the site, looking for a module of the same name fetches the file.
        find_spec(f"{__package__}.{name}")
        if not path.exists():
            raise TableError(f"The table “{name}” could not be fetched. Is there a connection?")
    text = path.read_text(encoding="utf-8")
    return table_in(text, Reading(separator=","), strict=strict, label=TABLES[name].label)
