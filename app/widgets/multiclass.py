"""Softmax regression: one weight vector for each class, and a straight tie line for each pair."""

from itertools import combinations
from typing import Any

import numpy as np
import param

from boundarylab.core.activations import softmax
from boundarylab.core.arrays import Floats
from boundarylab.core.datasets import Dataset
from boundarylab.core.models.logistic import LogisticRegression
from boundarylab.core.numerics.geometry import clip_hyperplane, clip_polygon
from boundarylab.core.steps import Steps
from boundarylab.drawing import regions
from boundarylab.figure.controls import Button, Control, Segments, Select, Toggle
from boundarylab.figure.memo import Memo
from boundarylab.figure.new_point import NEW_KEY, NewPoint, new_point_settings
from boundarylab.figure.points import EditablePoints, dataset_choice, to_scale
from boundarylab.figure.sample import OwnTable, cached_dataset
from boundarylab.figure.settings import Rejected, omissions
from boundarylab.figure.text import count, fixed, linear, maths
from boundarylab.figure.view import Drawing, Readout, View
from boundarylab.plots import legend, look
from boundarylab.plots.scene import Scene, joined
from boundarylab.widgets import mistakes

LONGEST_ARROW = 0.15  # as a fraction of the plot's height
NO_CHANGE = 1e-9  # in a logit, across the whole plot
TIE = legend.Key("two classes tie", "line", look.MUTED, dash=look.DOTTED)
PAIR_KEYS = (
    legend.Key("picked pair", "line", look.ACCENT),
    legend.Key("its weights' difference", "line", look.MUTED),
)


class Multiclass(EditablePoints):
    title = "Many classes"
    summary = "Edit three to six classes, and see each one's weights and where each pair ties."
    data_settings = EditablePoints.data_settings | {"classes"}

    dataset = dataset_choice("clusters")
    n = param.Integer(60, bounds=(12, 2000), label="Points", doc="How many points to make.")
    classes = param.Integer(3, bounds=(3, 6), label="Classes", doc="How many classes to make.")
    show_weights = param.Boolean(
        True, label="Weight vectors (arrows)", doc="Draw each class's weights."
    )
    show_ties = param.Boolean(True, label="Tie lines", doc="Draw the line where each pair ties.")
    pair = param.List(None, label="Pick a pair", doc="Two classes to pick out, such as [0, 2].")
    new_x, new_y = new_point_settings()
    omit = omissions("new")

    @classmethod
    def settings_for(cls, table: OwnTable) -> dict[str, Any]:
        sample = to_scale(table.sample(2, cls.max_points, cls.parameter("classes").bounds))
        return sample.as_settings() | {"classes": len(sample.class_names)}

    def prepare(self) -> None:
        super().prepare()
        self.new_point = NewPoint(self, spot=(0.76, 0.72))
        self._model = LogisticRegression(warm_start=True)
        self._fit: Memo[LogisticRegression] = Memo()

    def source(self) -> Dataset:
        return cached_dataset(self.dataset, self.n, seed=self.seed, classes=self.classes)

    def controls(self) -> list[Control]:
        names = self.sample().class_names
        pairs = {
            f"{names[i]} and {names[j]}": [i, j] for i, j in combinations(range(len(names)), 2)
        }
        return [
            Segments("classes", options={str(k): k for k in range(3, 7)}),
            Toggle("show_weights"),
            Toggle("show_ties"),
            Select("pair", options={"None": None} | pairs),
            *self.point_controls(),
            Button(self.resample, "New sample"),
        ]

    def changed(self, names: frozenset[str], given: frozenset[str]) -> None:
        super().changed(names, given)
        if self.pair is None:
            return
        known = all(type(k) is int and 0 <= k < self.classes for k in self.pair)
        if known and len(self.pair) == len(set(self.pair)) == 2:
            self.set(pair=sorted(self.pair))
        elif "pair" in given:
            raise Rejected(f"pair must be two different classes, from 0 to {self.classes - 1}.")
        else:
            self.set(pair=None)

    def draw(self) -> Drawing:
        sample = self.sample()
        scene, names = sample.scene(self.box()), sample.class_names
        keys = [*self.class_keys(), legend.BOUNDARY, *[TIE] * self.show_ties]
        keys += [*PAIR_KEYS * bool(self.pair), *self.drawn(new=[NEW_KEY]), legend.PROBABILITY]
        self.draw_points(scene)
        if advice := sample.advice():
            return View([scene], advice, {"n": len(sample.y)}, keys, message=advice)

        present, W, b = yield from self._weights()
        xs, ys = scene.box.grid(regions.columns(self.draft))
        regions.shade_logits(
            scene, xs[:, None] * W[:, 0] + ys[:, None, None] * W[:, 1] + b, present
        )
        if self.show_ties:
            pairs = combinations(range(len(present)), 2)
            ties = [scene.level_line(W[i] - W[j], b[i] - b[j]) for i, j in pairs]
            scene.line(joined(ties), look.MUTED, width=1.3, dash=TIE.dash)
        rows = [present.index(k) for k in self.pair or () if k in present]
        border = _draw_pair(scene, W, b, *rows) if len(rows) == 2 else None
        if self.show_weights and W.any():
            self._draw_weights(scene, present, W)

        logits = W @ self.new_point.place + b
        p, terms = softmax(logits), [maths("*x*₁"), maths("*x*₂")]
        wrong = np.take(present, (sample.X @ W.T + b).argmax(axis=1)) != sample.y
        shares = dict(zip(present, map(fixed, p), strict=True))
        leader = int(logits.argmax())
        if self.draws("new"):
            self.new_point.draw(scene, present[leader])
        shown = rows if len(rows) == 2 else sorted((-logits).argsort()[:2].tolist())
        return View(
            [scene],
            f"{count(len(present), 'class', 'classes')} in regions with straight borders. "
            f"{mistakes.sentence(wrong)} At the new point, {names[present[leader]]} leads "
            f"with a probability of {fixed(p[leader])}."
            + ("" if border is None else f" {self._message(present, W, border)}"),
            results=mistakes.results(wrong)
            | {"classes": present, "w": W, "b": b, "logits": logits, "probabilities": p}
            | {"pair_shares_border": None if border is None else len(border) > 0},
            legend=keys,
            readouts=self.drawn(
                new=[Readout(f"p({name})", shares.get(k, "–")) for k, name in enumerate(names)]
            ),
            formulas=[
                maths(
                    "*z*_[{}] = {} = {}",
                    names[present[row]],
                    linear(W[row], terms, b[row], decimals=2),
                    fixed(logits[row]),
                )
                for row in shown
            ],
            message=self._message(present, W, border),
        )

    def _weights(self) -> Steps[tuple[list[int], Floats, Floats]]:
        """The classes that have points, and a row of weights and a bias for each."""
        X, y = self.sample().X, self.sample().y
        model = yield from self._fit.steps((X, y), lambda: self._model.fit_steps(X, y))
        W, b = model.coef_, model.intercept_
        if len(W) == 1:  # two classes are fitted as one difference, which they share out
            W, b = np.vstack([-W, W]) / 2, np.concatenate([-b, b]) / 2
        return model.classes_.tolist(), W * (abs(W).max() * self.box().width > NO_CHANGE), b

    def _draw_weights(self, scene: Scene, present: list[int], W: Floats) -> None:
        tail, lengths = self.sample().X.mean(axis=0), np.hypot(*W.T)
        tips = tail + W / lengths.max() * LONGEST_ARROW * scene.box.height
        names = self.sample().class_names
        tags = tips + W / np.where(lengths, lengths, 1)[:, None] * 0.03 * scene.box.height
        scene.markers(tags, look.PAPER, size=18, alpha=0.9)
        for k, tip, tag in zip(present, tips, tags, strict=True):
            scene.arrow(tail, tip, k)
            scene.text(tag, names[k][:1], k)
        if self.pair and set(self.pair) <= set(present):
            ends = tips[[present.index(k) for k in self.pair]]
            scene.line(ends, look.MUTED, width=2)

    def _message(self, present: list[int], W: Floats, border: Floats | None) -> str:
        names = self.sample().class_names
        if not W.any():
            return "Every weight is 0: position says nothing about class, so there is no border."
        if absent := [name for k, name in enumerate(names) if k not in present]:
            return f"With no points, a class gets no weights and no region: {', '.join(absent)}."
        if border is None:
            return (
                "Drag the new point over a border. Its two largest logits, shown below, tie there."
            )
        pair = " and ".join(names[k] for k in self.pair or ())
        if len(border):
            return f"{pair} tie along the purple line. It is a border only where they lead (solid)."
        return f"{pair} share no border in this plot: wherever they tie, another class beats both."


def _draw_pair(scene: Scene, W: Floats, b: Floats, first: int, second: int) -> Floats:
    """Draw a pair's tie line, and return the part on which no third class has a larger logit."""
    low, high = scene.box.from_unit([(0, 0), (1, 1)])
    tie = clip_hyperplane(W[first] - W[second], b[first] - b[second], low, high)
    scene.line(tie, look.ACCENT, width=2, dash=TIE.dash)
    for rival in set(range(len(W))) - {first, second}:
        tie = clip_polygon(tie, W[first] - W[rival], b[first] - b[rival])
    scene.line(tie, look.ACCENT, width=4)
    return tie
