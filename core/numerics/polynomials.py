"""Just enough algebra to name made features and to write a fit in the data's own units."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeAlias

Monomial: TypeAlias = tuple[int, ...]  # the features multiplied, in order: (0, 0, 1) is x₁²x₂
Polynomial: TypeAlias = dict[Monomial, float]  # each monomial's coefficient

ONE: Polynomial = {(): 1.0}
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def symbols(count: int) -> list[Polynomial]:
    """x₁, x₂, … themselves."""
    return [{(index,): 1.0} for index in range(count)]


def weighted_sum(parts: Iterable[tuple[float, Polynomial]]) -> Polynomial:
    """Σ weight × polynomial."""
    total: Polynomial = defaultdict(float)
    for weight, polynomial in parts:
        for monomial, coefficient in polynomial.items():
            total[monomial] += weight * coefficient
    return dict(total)


def product(factors: Iterable[Polynomial]) -> Polynomial:
    """The factors, multiplied out."""
    result = ONE
    for factor in factors:
        result = weighted_sum(
            (weight, {tuple(sorted(left + right)): value for right, value in factor.items()})
            for left, weight in result.items()
        )
    return result


def feature_names(given: Sequence[str] | None, count: int) -> list[str]:
    """The names given, or x₁, x₂, …"""
    if given is None:
        return [f"x{number}".translate(SUBSCRIPTS) for number in range(1, count + 1)]
    if len(given) != count:
        raise ValueError(f"There are {count} features but {len(given)} names.")
    return [str(name) for name in given]


def monomial_name(monomial: Monomial, names: Sequence[str]) -> str:
    """Such as "x₁²·x₂" or "(weight (kg))²"."""
    if len(monomial) < 2:
        return names[monomial[0]] if monomial else "1"
    factors = []
    for feature, power in Counter(monomial).items():
        name = names[feature]
        base = name if name.replace("_", "").isalnum() else f"({name})"
        factors.append(base + str(power).translate(SUPERSCRIPTS) if power > 1 else base)
    return "·".join(factors)
