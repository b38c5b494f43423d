"""Judging a model, and choosing its parameters, on rows that it has not seen."""

from boundarylab.core.selection.cross_validation import (
    cross_val_proba_steps,
    cross_val_score_steps,
    validation_path_steps,
)

__all__ = ["cross_val_proba_steps", "cross_val_score_steps", "validation_path_steps"]
