"""The built-in data: made-up points (`RECIPES`) and published tables (`TABLES`)."""

from boundarylab.core.datasets.published import TABLES, load_table
from boundarylab.core.datasets.synthetic import RECIPES, Dataset, make_dataset

__all__ = ["RECIPES", "TABLES", "Dataset", "load_table", "make_dataset"]
