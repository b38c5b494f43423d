"""Where an axis has its ticks, and what they say."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

_MOST_TICKS = 7
LONGEST_TICK = 5
_UNITS = {1: "", 1e3: " in thousands", 1e6: " in millions"}


@dataclass(frozen=True)
class Axis:
    """A title and, unless round numbers will do, the text at each tick."""

    title: str = ""
    ticks: Mapping[float, str] | None = None
    turned: bool = False  # for the upright axis: whether its ticks read upwards, as its title does

    def between(self, low: float, high: float) -> tuple[str, dict[float, str]]:
        """The title and ticks for this range. Long numbers move their common part to the title."""
        if self.ticks is not None:
            return self.title, {at: text for at, text in self.ticks.items() if low <= at <= high}
        power = math.floor(math.log10((high - low) / _MOST_TICKS))
        step = next(
            size * 10.0**power
            for size in (1, 2, 5, 10)
            if (high - low) / (size * 10.0**power) <= _MOST_TICKS
        )
        places = [i * step for i in range(math.ceil(low / step), math.floor(high / step) + 1)]

        def labels(offset: float, unit: float) -> dict[float, str]:
            decimals = max(0, -math.floor(math.log10(step / unit) + 1e-9))
            return {at: _minus(f"{(at - offset) / unit:z.{decimals}f}") for at in places}

        def fit(ticks: dict[float, str]) -> bool:
            return all(len(text) <= LONGEST_TICK for text in ticks.values())

        if fit(ticks := labels(0, 1)):
            return self.title, ticks
        unit = 10.0 ** (3 * math.floor(math.log10(step) / 3 + 1e-9))
        if not fit(labels(places[0], unit)):
            unit *= 1000
        scaled = _UNITS.get(unit, f" in units of {_minus(f'{unit:g}')}")
        if fit(ticks := labels(0, unit)):
            return f"{self.title},{scaled}", ticks
        origin = _minus(f"{places[0]:.15g}")
        return f"{self.title}, from {origin}{scaled}", labels(places[0], unit)


def _minus(text: str) -> str:
    return text.replace("-", "−")
