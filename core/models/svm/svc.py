"""The support vector classifier: one two-class machine for each pair of classes, and a vote."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, field
from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Indices, Labels
from boundarylab.core.convergence import report_failure
from boundarylab.core.estimator import with_hyperparameters
from boundarylab.core.models.class_weights import ClassWeight, weigh_classes
from boundarylab.core.models.convex import ConvexClassifier, check_cost
from boundarylab.core.models.svm.binary import BinarySVM, NotSeparableError
from boundarylab.core.numerics.batches import batches
from boundarylab.core.numerics.distances import product
from boundarylab.core.numerics.grid import check_axes
from boundarylab.core.numerics.kernels import RBF, Custom, Kernel, Linear, Polynomial, row_cost
from boundarylab.core.solvers.stopping import with_advice
from boundarylab.core.solvers.svm.hard_margin import NoHardMargin
from boundarylab.core.solvers.svm.problem import Problem
from boundarylab.core.solvers.svm.solve import (
    MAX_WRITTEN_FEATURES,
    Solution,
    prove_overlap,
    solve_svm,
)
from boundarylab.core.steps import Steps, as_part, finish
from boundarylab.core.validation import (
    MAX_CELLS,
    check_choice,
    check_integer,
    check_limit,
    check_number,
    check_training_data,
)

__all__ = ["SVC", "NotSeparableError"]

MAX_LINEAR_ROWS = 200_000
MAX_KERNEL_ROWS = 20_000
MAX_MACHINE_ROWS = 2_500_000  # Over all the machines: rows × (classes − 1).
MAX_DEGREE = 20
LEAST_VARIANCE = 1e-300  # Below this, γ = 1 / variance could overflow.
ADVICE = "Standardise the features, or lower C, gamma or the degree."


@with_hyperparameters
class SVC(ConvexClassifier):
    """Minimise ½‖w‖² + C Σξ for each pair of classes. `C=inf` asks for a hard margin.

    `kernel` is "linear", "poly", "rbf", or a function of two tables. With `warm_start`, a fit
    starts from the last one, and reaches the same answer sooner if little has changed.
    """

    C: float = 1.0
    _: KW_ONLY
    kernel: str | Callable[[Floats, Floats], ArrayLike] = "rbf"
    gamma: float | str = "scale"
    degree: int = 3
    coef0: float = 0.0
    class_weight: ClassWeight = None
    max_iter: int | None = None
    tol: float | None = None
    random_state: int | None = None
    warm_start: bool = False

    machines_: dict[tuple[int, int], BinarySVM] = field(init=False)

    def fit_steps(self, X: ArrayLike, y: ArrayLike) -> Steps[Self]:
        return with_advice(self._fit_steps(X, y), ADVICE)

    def _fit_steps(self, X: ArrayLike, y: ArrayLike) -> Steps[Self]:
        table, classes, codes = check_training_data(X, y)
        C, kernel = check_cost(self.C), self._make_kernel(table)
        _check_size(kernel, table, len(classes))
        weights, stopping = weigh_classes(self.class_weight, classes, codes), self._stopping()
        if math.isinf(C):  # A hard margin has no slack to weigh.
            weights = np.ones(len(classes))
        table = table.copy()  # The caller may move a point while this fit is paused.
        yield 0.0

        names, previous = classes.tolist(), self._previous_solutions()
        pairs = list(combinations(range(len(classes)), 2))
        machines = {}
        for index, (i, j) in enumerate(pairs):
            rows = ((codes == i) | (codes == j)).nonzero()[0]
            points, signs = table.take(rows, axis=0), np.where(codes[rows] == j, 1.0, -1.0)
            problem = Problem(signs, C, weights[codes[rows]], stopping)
            steps = solve_svm(kernel, points, problem, previous.get((names[i], names[j])))
            try:
                solution = yield from as_part(steps, index, len(pairs))
            except NoHardMargin as failure:
                point = failure.args[0] @ points / 2 if isinstance(kernel, Linear) else None
                overlap = yield from as_part(
                    prove_overlap(kernel, points, signs), index, len(pairs)
                )
                raise NotSeparableError((names[i], names[j]), (i, j), point, overlap) from None
            machine = BinarySVM(kernel, problem, table, rows, solution)
            machines[i, j] = yield from as_part(machine.checked(), index, len(pairs))

        failed = [m.solution.n_steps for m in machines.values() if not m.solution.converged]
        self.failure_ = report_failure(stopping.failure(max(failed), ADVICE) if failed else "")
        self.classes_, self.machines_, self.kernel_ = classes, machines, kernel
        self.converged_ = not failed
        self.n_iter_ = np.array([machine.solution.n_steps for machine in machines.values()])
        self._X, self._codes, self._started_warm = table, codes, bool(previous)
        self.class_weight_ = weights
        self._note_features(X, table.shape[1])
        return self

    @property
    def depends_on_start_(self) -> bool:
        """Whether this fit started warm, and a cold one might find another α."""
        self._check_fitted()
        return self._started_warm and not all(m.is_only_answer for m in self.machines_.values())

    @property
    def support_(self) -> Indices:
        """The training rows that have α > 0, one class after another."""
        self._check_fitted()
        is_support = np.zeros(len(self._X), dtype=bool)
        for machine in self.machines_.values():
            is_support[machine.rows[machine.alpha > 0]] = True
        rows = is_support.nonzero()[0]
        return rows[self._codes[rows].astype(np.uint8).argsort(kind="stable")]  # Bytes sort fast.

    @property
    def support_vectors_(self) -> Floats:
        rows = self.support_
        return self._X[rows]

    @property
    def n_support_(self) -> Indices:
        rows = self.support_
        return np.bincount(self._codes[rows], minlength=len(self.classes_))

    @property
    def dual_coef_(self) -> Floats:
        """Each support vector's αy against each other class, with the sign of `intercept_`."""
        rows = self.support_
        table = np.zeros((len(self.classes_) - 1, len(self._X)))
        for (i, j), machine in self.machines_.items():
            table[np.where(machine.y > 0, i, j - 1), machine.rows] = machine.alpha * machine.y
        return self._sign * table[:, rows]

    @property
    def coef_(self) -> Floats:
        """Each pair's w, with scikit-learn's sign: see `intercept_`."""
        self._check_fitted()
        normals = [machine.w for machine in self.machines_.values() if machine.w is not None]
        if not normals:
            raise AttributeError("Only an SVC with the linear kernel has coef_.")
        return self._sign * np.array(normals)

    @property
    def intercept_(self) -> Floats:
        """Each pair's b. As in scikit-learn, the sign is reversed if there are over two classes."""
        self._check_fitted()
        return np.array([self._sign * machine.b for machine in self.machines_.values()])

    def predict(self, X: ArrayLike) -> Labels:
        """The class with the most votes."""
        return finish(self.predict_steps(X))

    def predict_steps(self, X: ArrayLike) -> Steps[Labels]:
        table = self._check_query(X)
        winners = np.empty(len(table), dtype=np.intp)
        runs = batches(len(table), len(self.machines_))
        for index, some in enumerate(runs):
            scores = yield from as_part(self.pair_scores_steps(table[some]), index, len(runs))
            is_one_vote = len(self.machines_) == 1
            winners[some] = scores[:, 0] > 0 if is_one_vote else self.class_scores(scores).argmax(1)
        return self.classes_[winners]

    def decision_function(self, X: ArrayLike) -> Floats:
        """For two classes f(x), positive for the second. For more, `class_scores`."""
        return self._decisions(self.pair_scores(X))

    def decision_function_grid(self, xs: ArrayLike, ys: ArrayLike) -> Floats:
        """`decision_function` at every (x, y), but much faster: (len(ys), len(xs), ...)."""
        return self._decisions(self.pair_scores_grid(xs, ys))

    def pair_scores(self, X: ArrayLike) -> Floats:
        """Each machine's f(x), in the order of `machines_`: (rows, pairs)."""
        return finish(self.pair_scores_steps(X))

    def pair_scores_steps(self, X: ArrayLike) -> Steps[Floats]:
        """`pair_scores` in short pieces."""
        table = self._check_query(X)
        machines = list(self.machines_.values())
        self._check_score_count(len(table))
        scores = np.zeros((len(table), len(machines)))
        if machines[0].solution.weights is not None:
            for column, machine in enumerate(machines):
                scores[:, column] = machine.scores(table)
                yield column / len(machines)
            return scores

        groups = self._shared_vectors()
        for index, (vectors, coefficients, columns) in enumerate(groups):
            values = self.kernel_.against(np.asfortranarray(vectors))
            for some in batches(len(table), row_cost(vectors)):
                scores[some, columns] += product(values(table[some]), coefficients)
                yield (index + some.start / len(table)) / len(groups)
        scores[:, [machine.flat for machine in machines]] = 0
        return scores + [machine.b for machine in machines]

    def pair_scores_grid(self, xs: ArrayLike, ys: ArrayLike) -> Floats:
        """`pair_scores` at every (x, y), but much faster: (len(ys), len(xs), pairs)."""
        self._check_fitted()
        across, up = check_axes(xs, ys, self.n_features_in_)
        self._check_score_count(len(across) * len(up))
        layers = [machine.scores_on_grid(across, up) for machine in self.machines_.values()]
        return np.array(layers).transpose(1, 2, 0)

    def class_scores(self, pair_scores: Floats) -> Floats:
        """Turn scores (..., pairs) into (..., classes), where the largest wins.

        Each is a class's votes, plus its summed scores squeezed into ±⅓, so that they settle a
        tie but never overturn a vote.
        """
        self._check_fitted()
        votes, sums = np.zeros((2, len(self.classes_), *pair_scores.shape[:-1]))
        for column, (i, j) in enumerate(self.machines_):
            scores = pair_scores[..., column]
            votes[i] += scores <= 0
            votes[j] += scores > 0
            sums[i] -= scores
            sums[j] += scores
        totals: Floats = votes + sums / (3 * (np.abs(sums) + 1))
        return np.moveaxis(totals, 0, -1)

    def _shared_vectors(self) -> list[tuple[Floats, Floats, list[int]]]:
        """Support vectors, their αy in each machine that they serve, and those machines' places.

        One serves every machine of its class, so its kernel values are worked out only once.
        """
        if len(self.machines_) == 1:
            only = self.machines_[0, 1]
            return [(only.support_vectors, only.coefficients[:, None], [0])]
        rows, coefficients, groups = self.support_, -self.dual_coef_.T, []
        for code in range(len(self.classes_)):
            own = self._codes[rows] == code
            columns = [column for column, pair in enumerate(self.machines_) if code in pair]
            groups.append((self._X[rows[own]], np.asfortranarray(coefficients[own]), columns))
        return groups

    def _decisions(self, pair_scores: Floats) -> Floats:
        return pair_scores[..., 0] if len(self.classes_) == 2 else self.class_scores(pair_scores)

    @property
    def _sign(self) -> int:
        return 1 if len(self.classes_) == 2 else -1

    def _check_score_count(self, n_rows: int) -> None:
        check_limit(n_rows * len(self.machines_), MAX_CELLS, "scores (rows × pairs)", "SVC")

    def _choose_gamma(self, X: Floats) -> float:
        if not isinstance(self.gamma, str):
            return check_number("gamma", self.gamma, above=0)
        if check_choice("gamma", self.gamma, ("scale", "auto")) == "auto":
            return 1 / int(X.shape[1])
        variance = float(X.var())
        return 1 / (int(X.shape[1]) * variance) if variance > LEAST_VARIANCE else 1.0

    def _make_kernel(self, X: Floats) -> Kernel:
        if callable(self.kernel):
            return Custom(self.kernel)
        name = check_choice("kernel", self.kernel, ("linear", "poly", "rbf"))
        if name == "poly":
            degree = check_integer("degree", self.degree, at_least=1, at_most=MAX_DEGREE)
            return Polynomial(self._choose_gamma(X), degree, check_number("coef0", self.coef0))
        return Linear() if name == "linear" else RBF(self._choose_gamma(X))

    def _previous_solutions(self) -> dict[tuple[Any, Any], Solution]:
        """The last fit by pair of labels, which stay the same when another class comes or goes."""
        if not (self.warm_start and self.__sklearn_is_fitted__()):
            return {}
        names = self.classes_.tolist()
        return {(names[i], names[j]): m.solution for (i, j), m in self.machines_.items()}


def _check_size(kernel: Kernel, X: Floats, n_classes: int) -> None:
    if isinstance(kernel, Linear) and X.shape[1] <= MAX_WRITTEN_FEATURES:
        check_limit(len(X), MAX_LINEAR_ROWS, "rows", "A linear SVC")
    else:
        check_limit(len(X), MAX_KERNEL_ROWS, "rows", "An SVC with a kernel or very many features")
    check_limit(len(X) * (n_classes - 1), MAX_MACHINE_ROWS, "rows × (classes − 1)", "SVC")
