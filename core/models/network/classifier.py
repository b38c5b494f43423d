"""A small neural network: logistic regression on features that it learns."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, field
from typing import Self

from numpy.typing import ArrayLike

from boundarylab.core.activations import softmax
from boundarylab.core.arrays import Floats, Labels
from boundarylab.core.convergence import report_failure
from boundarylab.core.estimator import ProbabilisticClassifier, with_hyperparameters
from boundarylab.core.models.network.layers import ACTIVATIONS, Layers
from boundarylab.core.models.network.training import Training
from boundarylab.core.numerics.batches import in_chunks
from boundarylab.core.numerics.randomness import RandomStream
from boundarylab.core.steps import Steps, as_part, finish
from boundarylab.core.validation import (
    check_choice,
    check_integer,
    check_limit,
    check_number,
    check_training_data,
)

MAX_ROWS = 100_000
MAX_PARAMETERS = 20_000
MAX_UNITS = 512  # in one layer
DIVERGED = "Training diverged. Lower the learning rate, or standardise the features."


@with_hyperparameters
class MLPClassifier(ProbabilisticClassifier):
    """A multilayer perceptron. `fit` trains it; `start` and then `step` let you watch.

    If training diverges it stops, keeps the last sound weights and sets `diverged_`.
    """

    hidden_layer_sizes: int | Sequence[int] = (100,)
    activation: str = "relu"
    _: KW_ONLY
    alpha: float = 1e-4
    learning_rate_init: float = 1e-3
    max_iter: int = 200
    tol: float = 1e-4
    random_state: int | None = None
    warm_start: bool = False

    gives = "logits"
    can_start_warm = warm_start_changes_result = True

    coefs_: list[Floats] = field(init=False)
    intercepts_: list[Floats] = field(init=False)
    loss_: float = field(init=False)
    loss_curve_: list[float] = field(init=False)
    n_iter_: int = field(init=False)

    def fit_steps(self, X: ArrayLike, y: ArrayLike) -> Steps[Self]:
        """Train until the loss settles or diverges, or for `max_iter` epochs."""
        epochs = check_integer("max_iter", self.max_iter, at_least=1)
        learning_rate, alpha, tolerance = self._rates()
        training, classes = self._new_training(X, y)
        yield from as_part(training.begin(alpha), 0, epochs + 1)
        for epoch in range(1, epochs + 1):
            yield from as_part(training.epoch(learning_rate, alpha), epoch, epochs + 1)
            if training.diverged or training.has_settled(tolerance):
                why = DIVERGED if training.diverged else ""
                break
        else:
            why = (
                f"The network was still learning when it stopped, at max_iter={epochs} epochs, so "
                "it has not converged. Raise max_iter or learning_rate_init."
            )
        self.failure_ = report_failure(why)
        self._note_features(X, training.layers.sizes[0])
        return self._adopt(training, classes)

    def start(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Take the data and the first weights, and train no further. The model can now predict."""
        _, alpha, _ = self._rates()
        training, classes = self._new_training(X, y)
        finish(training.begin(alpha))
        self.failure_ = ""
        self._note_features(X, training.layers.sizes[0])
        return self._adopt(training, classes)

    def step(self, epochs: int = 1) -> Self:
        """Train on, at the present `learning_rate_init` and `alpha`, unless training diverged."""
        for _ in range(check_integer("epochs", epochs, at_least=0)):
            finish(self.epoch_steps())
        return self

    def epoch_steps(self) -> Steps[Self]:
        """One `step` in short pieces."""
        self._check_fitted()
        learning_rate, alpha, _ = self._rates()
        if not self.diverged_:
            yield from self._training.epoch(learning_rate, alpha)
            self.failure_ = report_failure(DIVERGED if self._training.diverged else "")
        return self._adopt(self._training, self.classes_)

    def hidden_layers(self, X: ArrayLike) -> list[Floats]:
        """Each hidden layer's outputs, (rows, units): the features that the network has made."""
        return self._forward(self._check_query(X))[1:-1]

    def decision_function(self, X: ArrayLike) -> Floats:
        """The logits: (rows, classes), or with two classes the second one's log-odds (rows,)."""
        logits = self._logits(X)
        return logits[:, 1] if len(self.classes_) == 2 else logits

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The softmax of the logits: (rows, classes)."""
        return softmax(self._logits(X))

    def _logits(self, X: ArrayLike) -> Floats:
        return finish(in_chunks(lambda rows: self._forward(rows)[-1], self._check_query(X)))

    def _forward(self, X: Floats) -> list[Floats]:
        return self._training.layers.forward(self._training.adam.parameters, X)

    def _rates(self) -> tuple[float, float, float]:
        return (
            check_number("learning_rate_init", self.learning_rate_init, above=0),
            check_number("alpha", self.alpha, at_least=0),
            check_number("tol", self.tol, at_least=0),
        )

    def _new_training(self, X: ArrayLike, y: ArrayLike) -> tuple[Training, Labels]:
        table, classes, codes = check_training_data(X, y)
        given = self.hidden_layer_sizes
        hidden = [
            check_integer("Each of hidden_layer_sizes", units, at_least=1, at_most=MAX_UNITS)
            for units in (given if isinstance(given, Iterable) else [given])
        ]
        sizes = (table.shape[1], *hidden, 1 if len(classes) == 2 else len(classes))
        layers = Layers(sizes, check_choice("activation", self.activation, ACTIVATIONS))
        check_limit(len(table), MAX_ROWS, "rows", "A network")
        check_limit(layers.n_parameters, MAX_PARAMETERS, "weights", "A network")
        stream = RandomStream(self.random_state, "random_state")
        if self.warm_start and self._can_continue(layers, classes):
            parameters = self._training.adam.parameters
        else:
            parameters = layers.random_parameters(stream)
        return Training(layers, parameters, table, codes, stream), classes

    def _can_continue(self, layers: Layers, classes: Labels) -> bool:
        return (
            self.__sklearn_is_fitted__()
            and not self.diverged_
            and self._training.layers == layers
            and self.classes_.tolist() == classes.tolist()
        )

    def _adopt(self, training: Training, classes: Labels) -> Self:
        self._training: Training = training
        self.classes_ = classes
        views = training.layers.unpack(training.adam.parameters)
        self.coefs_, self.intercepts_ = [w for w, _ in views], [b for _, b in views]
        self.loss_, self.loss_curve_ = training.losses[-1], training.losses[1:]
        self.n_iter_ = len(self.loss_curve_)
        self.converged_, self.diverged_ = training.has_settled(self.tol), training.diverged
        return self
