"""A widget whose data is drawn at random."""

import param

from boundarylab.widgets.parts.widget import Widget, action

SEEDS = 10**9


class Seeded(Widget):
    seed = param.Integer(0, bounds=(0, SEEDS), label="Seed", doc="Which sample to make.")

    @action
    def resample(self) -> None:
        """Draw a new sample."""
        self.set(seed=(self.seed + 1) % SEEDS)
