"""The controls of the first and the second model."""

from itertools import combinations

from boundarylab.figure.controls import Button, Control, Select, Slider
from boundarylab.playground.controls.special import InEffect
from boundarylab.playground.data.rows import Data
from boundarylab.playground.fitting import tuning
from boundarylab.playground.models import MODELS, options_of
from boundarylab.playground.settings import SECOND, Settings


def in_sight(owner: Settings, data: Data) -> list[Control]:
    return [*_options(owner, data, "", (True,)), *_pairs(owner, data)]


def folded(owner: Settings, data: Data) -> list[Control]:
    found = [*_options(owner, data, "", (False,)), Select("second_model")]
    if owner.second_model != "none":
        found += _options(owner, data, SECOND, (True, False))
    return found


def _options(owner: Settings, data: Data, prefix: str, in_sight: tuple[bool, ...]) -> list[Control]:
    spec = owner.spec(prefix)
    found: list[Control] = []
    for name, option in options_of(spec["model"]).items():
        if option.in_sight in in_sight and option.applies(spec):
            found += (
                _gamma(owner, data, prefix)
                if name == "gamma"
                else [option.control_for(prefix + name)]
            )
    return found


def _gamma(owner: Settings, data: Data, prefix: str) -> list[Control]:
    spec = owner.spec(prefix)
    decade = tuning.gamma_decade(spec, data)
    span = (min(decade / 1000, 0.1), max(decade * 1000, 10))
    name, automatic = prefix + "gamma", tuning.automatic_gamma(spec, data)
    if spec["gamma"] is None:
        return [Slider(name, "Kernel γ, from the data", automatic, log=True, span=span)]
    back = Button("automatic_gamma", "Take γ from the data", argument=name)
    return [Slider(name, log=True, span=span), back]


def _pairs(owner: Settings, data: Data) -> list[Control]:
    """Only classes that have training rows have a machine."""
    has_margins = any(MODELS[spec["model"]].is_svm for spec in owner.specs())
    if len(data.class_names) == 2 or not has_margins:
        return []
    pairs = combinations(data.class_sizes.nonzero()[0].tolist(), 2)
    options = {data.pair_name(pair): list(pair) for pair in pairs}
    if not options:
        return []
    wanted = sorted(owner.pair)
    shown = wanted if wanted in options.values() else next(iter(options.values()))
    return [InEffect("pair", value=shown, options=options)]
