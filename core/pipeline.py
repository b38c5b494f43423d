"""A chain of transformers and a classifier that acts as one model."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self

from numpy.typing import ArrayLike

from boundarylab.core.arguments import explains_arguments
from boundarylab.core.arrays import Floats
from boundarylab.core.estimator import Classifier, Estimator, Transformer, Wrapper, clone
from boundarylab.core.numerics.grid import check_axes, grid_points
from boundarylab.core.preprocessing.scaling import StandardScaler
from boundarylab.core.steps import Steps
from boundarylab.core.validation import check_features


class Pipeline(Wrapper):
    """Named transformers, then a classifier. Cross-validation fits them all inside each fold.

    The classifier is fitted in place, so its `warm_start` works here as it does alone.
    """

    def __init__(self, steps: Sequence[tuple[str, Estimator]]) -> None:
        self.steps = steps

    @property
    def named_steps(self) -> dict[str, Estimator]:
        """Each step, by its name."""
        return dict(self.steps)

    @property
    def model(self) -> Classifier:
        """The last step."""
        last = self.steps[-1][1] if self.steps else None
        if not isinstance(last, Classifier):
            raise ValueError(f"A pipeline must end with a classifier, not {last!r}.")
        return last

    @property
    def transformers(self) -> list[Transformer]:
        """Every step but the last."""
        found = []
        for name, step in self.steps[:-1]:
            if not isinstance(step, Transformer):
                raise ValueError(f"Step {name!r} is not the last, so it must be a transformer.")
            found.append(step)
        return found

    def fit_steps(self, X: ArrayLike, y: ArrayLike) -> Steps[Self]:
        """Fit each step on the output of the one before."""
        features, n_features = X, check_features(X).shape[1]
        # Fit copies, so that a cancelled fit cannot pair a new scaler with an old classifier.
        copies = clone(self.transformers)
        for copy in copies:
            features = copy.fit_transform(features)
            yield 0.0
        model = yield from self.model.fit_steps(features, y)
        for transformer, copy in zip(self.transformers, copies, strict=True):
            transformer.__dict__ = vars(copy)
        self.classes_ = model.classes_
        self._note_outcome()
        self._note_features(X, n_features)
        return self

    def model_input(self, X: ArrayLike) -> Floats:
        """X as the classifier sees it."""
        features = self._check_query(X)
        for transformer in self.transformers:
            features = transformer.transform(features)
        return features

    # The classifier's own methods, on a grid in the data's own units.
    predict_proba_grid = property(lambda self: self._on_grid("predict_proba"))
    decision_function_grid = property(lambda self: self._on_grid("decision_function"))
    pair_scores_grid = property(lambda self: self._on_grid("pair_scores"))

    def model_axes(self, xs: Floats, ys: Floats) -> tuple[Floats, Floats] | None:
        """A grid's axes as the model sees them, or None if a feature map leaves it no grid."""
        if not all(isinstance(step, StandardScaler) for step in self.transformers):
            return None
        bottom_edge = self.model_input(grid_points(xs, ys[:1]))
        left_edge = self.model_input(grid_points(xs[:1], ys))
        return bottom_edge[:, 0], left_edge[:, 1]

    def _on_grid(self, name: str) -> Callable[[ArrayLike, ArrayLike], Any]:
        on_rows, shortcut = self._on_rows(name), getattr(self.model, f"{name}_grid", None)

        def on_grid(xs: ArrayLike, ys: ArrayLike) -> Any:
            self._check_fitted()
            across, up = check_axes(xs, ys, self.n_features_in_)
            if shortcut and (axes := self.model_axes(across, up)):
                return shortcut(*axes)
            answers = on_rows(grid_points(across, up))
            return answers.reshape(len(up), len(across), *answers.shape[1:])

        return on_grid

    def __getitem__(self, key: int | str) -> Estimator:
        return self.named_steps[key] if isinstance(key, str) else self.steps[key][1]

    def _parts(self) -> Iterator[tuple[str, Estimator]]:
        return iter(self.steps)

    def _set_param(self, name: str, value: Any) -> None:
        if name != "steps" and name in self.named_steps:
            self.steps = [(key, value if key == name else step) for key, step in self.steps]
        else:
            super()._set_param(name, value)


@explains_arguments
def make_pipeline(*steps: Estimator) -> Pipeline:
    """A pipeline whose steps are named after their classes: "standardscaler", "svc"."""
    kinds = [type(step).__name__.lower() for step in steps]
    names = [
        f"{kind}-{kinds[: index + 1].count(kind)}" if kinds.count(kind) > 1 else kind
        for index, kind in enumerate(kinds)
    ]
    return Pipeline(list(zip(names, steps, strict=True)))


def final_model(model: Classifier) -> Classifier:
    """The classifier at the end of a pipeline, or the model itself if it is not one."""
    return final_model(model.model) if isinstance(model, Pipeline) else model
