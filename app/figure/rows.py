"""The base of a figure of two classes that fits logistic regression to rows, which stay put."""

import math
from typing import Any, ClassVar, NamedTuple

import numpy as np
import param

from boundarylab.core.arrays import Floats
from boundarylab.core.convergence import collect_failures
from boundarylab.core.models.logistic import LogisticRegression
from boundarylab.core.steps import finish
from boundarylab.figure.memo import Memo
from boundarylab.figure.sample import OwnTable, Sample, check_names, checked_points, names_settings
from boundarylab.figure.settings import Rejected
from boundarylab.figure.widget import Widget

MAX_ROWS = 10_000


class LogisticFit(NamedTuple):
    w: Floats
    b: float
    is_separable: bool  # Then no fit is best, and this one has a penalty.

    @classmethod
    def of(cls, sample: Sample) -> "LogisticFit":
        mean, spread = sample.X.mean(axis=0), sample.X.std(axis=0)
        X = (sample.X - mean) / spread
        model, _ = finish(collect_failures(LogisticRegression(math.inf).fit_steps(X, sample.y)))
        if is_separable := bool(model.separable_):
            model = LogisticRegression().fit(X, sample.y)
        w = model.coef_[0] / spread
        return cls(w, float(model.intercept_[0] - w @ mean), is_separable)


class WithRows(Widget):
    """It has rows of its own, which `points` replaces."""

    features: ClassVar[int]

    points = param.List(
        None, doc="Your own rows: the features' values, then a class of 0 or 1, the positive one."
    )
    class_names, feature_names = names_settings()

    @classmethod
    def settings_for(cls, table: OwnTable) -> dict[str, Any]:
        return table.sample(cls.features, MAX_ROWS).as_settings()

    def prepare(self) -> None:
        self._sample: Memo[Sample] = Memo()

    def source(self) -> Sample:
        """The figure's own rows."""
        raise NotImplementedError

    def sample(self) -> Sample:
        """The same object until its settings change, so that it can be the key of a cache."""
        return self._sample.get((self.points, self.class_names, self.feature_names), self._read)

    def changed(self, names: frozenset[str], given: frozenset[str]) -> None:
        self.sample()  # which checks them

    def _read(self) -> Sample:
        check_names(self.class_names, self.feature_names, self.features)
        if self.points is None:
            return self.source().named(self.class_names, self.feature_names)
        rows = checked_points(self.points, 2, MAX_ROWS, self.features)
        X, y = rows[:, :-1], rows[:, -1].astype(np.intp)
        if len(set(y.tolist())) < 2 or not (X.std(axis=0) > 1e-30).all():
            raise Rejected("points must have both classes, and each feature must vary.")
        unnamed = Sample(X, y, "AB", ("x₁", "x₂") if self.features == 2 else ("x",))
        return unnamed.named(self.class_names, self.feature_names)
