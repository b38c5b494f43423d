"""A benchmark gives rows of (measure, value with its spread, target, whether that is met)."""

from statistics import median


def spread(values, unit=""):
    low, middle, high = (
        f"{value:.3g}" if value < 1000 else f"{value:,.0f}"
        for value in (min(values), median(values), max(values))
    )
    return f"{middle}{unit} ({low}–{high})"


def figure_row(measure, values, unit=""):
    return measure, spread(values, unit), "", True


def target_row(measure, values, most):
    return measure, spread(values), f"≤ {most:g}", median(values) <= most


def ratios(tops, bottoms):
    """Each round's own ratio, so that a slow moment of the machine affects both sides."""
    return [a / b for a, b in zip(tops, bottoms, strict=True)]


def ratio_row(measure, tops, bottoms, most):
    return target_row(measure, ratios(tops, bottoms), most)
