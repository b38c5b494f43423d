"""A linear model, to be read: its equation, and a table of its coefficients."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from boundarylab.core.arrays import Floats
from boundarylab.core.inspection import Equation
from boundarylab.figure import text
from boundarylab.playground.fitting.fit import Fit, positive_last
from boundarylab.plots import look
from boundarylab.plots.names import told_apart

MOST_TERMS_IN_A_FORMULA = 9
LONGEST_TERM = 28
_ROUNDING_ERROR = 1e-12
_LARGEST_EXPONENT = 700  # e to a higher power overflows
BAR_NOTE = "A bar is the coefficient times its term's standard deviation, so bars compare."
ODDS_NOTE = "An odds ratio multiplies the odds when its term rises by {}."
LOGIT_NOTE = "For another class's logit, make it the positive class, under Results or Threshold."
NO_ERRORS_NOTE = (
    "Standard errors need the penalty off, no class weights, classes that overlap, "
    "and no term that is a sum of others."
)


class Score(NamedTuple):
    """One of the model's linear functions."""

    name: Markup
    plain_name: str
    classes: Sequence[int]  # the class that it favours, then any that it is measured against
    row: int  # of the equation
    sign: int
    weights: Floats
    bias: float
    digits: int


def scores_of(fit: Fit, equation: Equation, pair: list[int], positive: int) -> list[Score]:
    def score(template: str, classes: Sequence[int], row: int, sign: int) -> Score:
        names = [fit.data.short_names[index] for index in classes]
        plain = template.replace("*", "").replace("_[", " ").removesuffix("]").format(*names)
        # A number that is only rounding error is 0, and so the same after any history.
        weights, bias = sign * equation.coef[row], sign * float(equation.intercept[row])
        weights[np.maximum(abs(weights), abs(weights) * fit.term_spreads) < _ROUNDING_ERROR] = 0
        bias, digits = 0.0 if abs(bias) < _ROUNDING_ERROR else bias, equation.digits_needed(row)
        return Score(text.maths(template, *names), plain, classes, row, sign, weights, bias, digits)

    classes = fit.estimator.classes_.tolist()
    if shown := fit.shown_pair(pair):
        # With more than two classes, coef_ has scikit-learn's reversed sign.
        row, sign = list(fit.machines).index(shown), 1 if len(classes) == 2 else -1
        against, favoured = positive_last(shown, positive)
        sign *= 1 if favoured > against else -1
        return [score("*f*_[{} over {}]", (favoured, against), row, sign)]
    if len(classes) == 2:
        sign = -1 if classes[0] == positive else 1
        name = "log-odds of {}" if fit.model.gives_probabilities else "score of {}"
        return [score(name, classes[::-sign], 0, sign)]
    name = "logit_[{}]" if fit.model.gives_probabilities else "score_[{}]"
    return [score(name, [index], row, 1) for row, index in enumerate(classes)]


def written(fit: Fit, pair: list[int], positive: int, tag: str) -> tuple[list[str], list[str]]:
    """The scores in the data's own units, if they are short enough for a line, and their table."""
    if (equation := fit.equation) is None:
        return [], []
    scores, terms = scores_of(fit, equation, pair, positive), equation.terms
    formulas: list[str] = [
        text.maths(
            "{}{} = {}", tag, one.name, text.linear(one.weights, terms, one.bias, one.digits)
        )
        for one in scores
        if len(terms) <= MOST_TERMS_IN_A_FORMULA
    ]
    return formulas, [_table(fit, terms, scores, positive, tag)]


def _table(fit: Fit, terms: Sequence[str], scores: list[Score], positive: int, tag: str) -> str:
    """Of a softmax regression's scores, that of the positive class. It is folded for two inputs."""
    score = next((one for one in scores if one.classes[0] == positive), scores[0])
    weights = score.weights
    values = [*weights.tolist(), score.bias]
    columns: dict[str, list[str]] = {
        "term": [*told_apart(terms, LONGEST_TERM), "intercept"],
        "effect": [*_bars(weights * fit.term_spreads, score), ""],
        "coefficient": [text.number(value) for value in values],
    }
    notes = [BAR_NOTE]
    if errors := fit.standard_errors:
        sizes = [*errors.coef[0].tolist(), float(errors.intercept[0])]
        columns["std. error"] = [text.number(size) for size in sizes]
        columns["z"] = [text.fixed(value / size) for value, size in zip(values, sizes, strict=True)]
    if fit.model.gives_probabilities and len(scores) == 1:
        per_spread = fit.spec["standardize"]  # Then 1 may be far more than a term ever varies.
        rises = weights * fit.term_spreads if per_spread else weights
        columns["odds ratio" + " per s.d." * per_spread] = [*map(_odds_ratio, rises.tolist()), ""]
        notes.append(ODDS_NOTE.format("one standard deviation (s.d.)" if per_spread else 1))
        notes += [NO_ERRORS_NOTE] * (not errors and "penalty" in fit.spec)
    elif len(scores) > 1:
        notes.append(LOGIT_NOTE)
    is_open = fit.data.source.n_inputs > 2 or len(terms) > MOST_TERMS_IN_A_FORMULA
    table = text.table(score.name, list(columns), zip(*columns.values(), strict=True))
    # A new key starts it afresh, so that it opens when a third input is ticked.
    return Markup(
        '<details class="coefficients" data-key="{0}coefficients {1}"{2}>'
        '<summary>{0}Coefficients</summary>{3}<p class="note">{4}</p></details>'
    ).format(tag, is_open, " open" * is_open, table, " ".join(notes))


def _bars(effects: Floats, score: Score) -> list[str]:
    """Each leaves the middle of its cell, in the colour of the class that it speaks for."""
    favoured, *against = (look.css_color(index) for index in score.classes)
    opposed = against[0] if against else look.css_color(look.MUTED)
    return [
        Markup(
            '<span class="bar" role="img" aria-label="{}">'
            '<span style="left:{:.0%};width:{:.0%};background:{}"></span></span>'
        ).format(
            text.number(effect), 0.5 + min(share, 0), abs(share), favoured if share > 0 else opposed
        )
        for effect, share in zip(effects, effects / (2 * abs(effects).max() or 1), strict=True)
    ]


def _odds_ratio(weight: float) -> str:
    return text.number(math.exp(weight) if weight < _LARGEST_EXPONENT else math.inf, 4)
