"""Legend entries that say what the depth of `regions.shade`'s colours means."""

from collections.abc import Sequence

import numpy as np

from boundarylab.core.estimator import Answers
from boundarylab.plots import legend, look
from boundarylab.plots.legend import Key, Scale

STEPS = 12
LAST_SCORE = 4  # beyond it, an SVM's shading hardly deepens


def shading_key(gives: Answers, colors: Sequence[int], names: Sequence[str]) -> Key:
    """For a model that `gives` such answers. `colors` and `names` are those of its classes."""
    if gives == "classes":
        return legend.PREDICTION
    of_two, is_score = len(colors) == 2, gives == "margins"
    leads = np.linspace(-1 if of_two else 0, 1, STEPS)
    strengths = np.tanh(abs(leads) * LAST_SCORE / 2) if is_score else abs(leads)
    tints = np.where(leads > 0, colors[1], colors[0]) if of_two else np.full(STEPS, look.INK)
    steps = tuple(zip(tints.tolist(), strengths.tolist(), strict=True))
    if is_score:
        scale = Scale(f"−{LAST_SCORE}" if of_two else "0", str(LAST_SCORE), steps)
        label = f"shading: score of {names[1]}, not a probability" if of_two else legend.SCORE.label
        return Key(label, "shade", scale=scale)
    label = f"of {names[1]}" if of_two else "lead over the next class"
    return Key(f"{legend.PROBABILITY.label} {label}", "shade", scale=Scale("0", "1", steps))
