"""From rows to a fitted model, its decisions and its cross-validation."""
