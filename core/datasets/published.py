"""Real measurements, with their credits: as tables, and as scikit-learn's `load_` functions."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from boundarylab.core.arguments import explains_arguments
from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.metrics.classification import class_positions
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


class Bunch(dict[str, Any]):
    """A dict whose entries are attributes too: `iris.data` is `iris["data"]`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"The data set has no {name!r}. It has: {', '.join(self)}.")
        return self[name]


@explains_arguments
def load_iris(*, return_X_y: bool = False) -> Bunch | tuple[Floats, Indices]:
    """Four measurements of 150 flowers of three species."""
    return _load("iris", ["setosa", "versicolor", "virginica"], return_X_y)


@explains_arguments
def load_breast_cancer(*, return_X_y: bool = False) -> Bunch | tuple[Floats, Indices]:
    """Thirty measurements of 569 tumours. Class 0 is malignant, and class 1 is benign."""
    return _load("breast_cancer", ["malignant", "benign"], return_X_y)


@explains_arguments
def load_digits(*, return_X_y: bool = False) -> Bunch | tuple[Floats, Indices]:
    """1,797 handwritten digits, each of 8 × 8 pixels."""
    return _load("digits", range(10), return_X_y)


def _load(name: str, classes: Sequence[Any], return_X_y: bool) -> Bunch | tuple[Floats, Indices]:
    table, about = published_table(name), TABLES[name]
    features = [column for column in table.columns if column != about.label]
    X, labels = table.xy(features, about.label)
    target_names = np.array(classes)
    y = class_positions(labels, target_names)
    if return_X_y:
        return X, y
    return Bunch(
        data=X, target=y, feature_names=features, target_names=target_names, DESCR=about.credit
    )
