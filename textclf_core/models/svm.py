"""One linear model under a choice of margin losses, and the support vector machine among them."""

from collections.abc import Iterator, Mapping
from math import ceil
from typing import Any, Self

import numpy as np
from sklearn.utils import check_array
from sklearn.utils.class_weight import compute_class_weight

from textclf_core.arrays import Array, Matrix
from textclf_core.models.conjugate_gradient import Solver, squared_hinge_solver
from textclf_core.models.lbfgs import minimise
from textclf_core.models.linear import LinearClassifier
from textclf_core.models.losses import MARGIN_LOSSES, Loss, MarginLoss
from textclf_core.settings import check_choice, check_counts, check_numbers, check_positive

UNTRAINABLE = {
    "0-1": "its slope is 0 everywhere, so there is no way downhill",
    "perceptron": "w = 0 has no loss and no penalty. Use Perceptron, which has no penalty",
}
TRAINABLE = tuple(name for name in MARGIN_LOSSES if name not in UNTRAINABLE)


class MarginClassifier(LinearClassifier):
    """Minimises ½‖w‖² + C Σ loss(y·z). With more than two classes, each is set against the rest.

    Args:
        loss: "hinge", "squared hinge", "logistic", "squared" or "L1".
        C: How much the losses count against the penalty. A small C buys a wide margin with more mistakes.
        penalise_bias: Whether to add ½b², as if b were the weight of a feature that is always 1.
        tol: Training stops when a step lowers the objective by less than this fraction.
        max_iter: The most steps of L-BFGS.
        random_state: Unused: training involves no chance.

    Attributes:
        history_: `history_["loss"]` holds the objective divided by C·N, where the search starts and after
            each step. With more than two classes it is summed over them.
    """

    class_weight: Any = None  # every class counts 1, unless a subclass has this setting
    _classes_at_once = 1

    def __init__(
        self,
        loss: str = "hinge",
        C: float = 1.0,
        penalise_bias: bool = False,
        tol: float = 1e-11,
        max_iter: int = 5000,
        random_state: int | None = None,
    ) -> None:
        self.loss = loss
        self.C = C
        self.penalise_bias = penalise_bias
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: Matrix, y: Any) -> Self:
        """Find the weights with the least penalised loss."""
        return self._fit(X, y, None)

    def _fit(self, X: Matrix, y: Any, sample_weight: Any) -> Self:
        check_choice("loss", self.loss, MARGIN_LOSSES)
        if self.loss in UNTRAINABLE:
            raise ValueError(f"The {self.loss} loss cannot be trained this way: {UNTRAINABLE[self.loss]}.")
        check_positive(C=self.C, or_infinite=True)
        check_positive(tol=self.tol)
        check_counts(max_iter=self.max_iter)
        X, y = self._check_training_data(X, y)
        weights = text_weights(self.classes_, y, self.class_weight, sample_weight)
        solve = self._solver(X)
        tasks = one_against_the_rest(y, *weights, self._classes_at_once)
        W, b, losses = zip(*(solve(signs, a) for signs, a in tasks), strict=True)
        self.n_iter_ = max(map(len, losses)) - 1
        total = [sum(one[min(step, len(one) - 1)] for one in losses) for step in range(self.n_iter_ + 1)]
        self.history_, self.intercept_ = {"loss": total}, np.concatenate(b, dtype=X.dtype)
        self.coef_ = np.concatenate([rows.T for rows in W], axis=1, dtype=X.dtype).T  # laid out for X @ W.T
        return self

    def _solver(self, X: Matrix) -> Solver:
        """Return a function from the documents' signs and weights to W, b and the loss at each step."""
        margin_loss = MARGIN_LOSSES[self.loss]
        loss = on_scores(round_corner(margin_loss) if self.loss in ("hinge", "L1") else margin_loss)
        settings = self.C, self.tol, self.max_iter, self.penalise_bias
        return lambda signs, _: minimise(X, (signs[0] > 0).astype(int), loss, *settings)


class LinearSVM(MarginClassifier):
    """The support vector machine with a squared hinge: it minimises ½‖w‖² + ½b² + C Σ a·max(0, 1 − y·z)².

    That is the objective of scikit-learn's `LinearSVC`. A document's weight a is 1 unless you set it.

    Args:
        C: How much the losses count against the penalty. A small C buys a wide margin with more mistakes.
        tol: Training stops when a step lowers the objective by less than this fraction.
        max_iter: The most steps of conjugate gradients.
        random_state: Unused: training involves no chance.
        class_weight: A dictionary from classes to their weights, or "balanced" to make all classes weigh the
            same in total. Where a class is set against the rest, the rest keep the weight 1.
    """

    _classes_at_once = 32  # enough to share each pass over X, and few enough to stay in the CPU's cache
    _dtypes: tuple[type, ...] = (np.float64, np.float32)

    def __init__(
        self,
        C: float = 1.0,
        tol: float = 1e-5,
        max_iter: int = 1000,
        random_state: int | None = None,
        class_weight: Any = None,
    ) -> None:
        super().__init__("squared hinge", C, True, tol, max_iter, random_state)
        self.class_weight = class_weight

    def fit(self, X: Matrix, y: Any, sample_weight: Any = None) -> Self:
        """Find the weights with the least penalised loss. A `sample_weight` of 2 counts a document twice."""
        return self._fit(X, y, sample_weight)

    def _solver(self, X: Matrix) -> Solver:
        return squared_hinge_solver(X, len(self.classes_), self.C, self.tol, self.max_iter)


def one_against_the_rest(y: Array, own: Array, rest: Array, at_once: int) -> Iterator[tuple[Array, Array]]:
    """Yield the documents' signs and weights, (a few classes, documents). Two classes need one row."""
    classes = y.max() + 1
    if classes == 2:
        yield 2 * y[None] - 1, own[None]
        return
    for some in np.array_split(np.arange(classes), ceil(classes / at_once)):
        is_own = some[:, None] == y
        yield np.where(is_own, 1, -1), np.where(is_own, own, rest)


def text_weights(classes: Array, y: Array, class_weight: Any, sample_weight: Any) -> tuple[Array, Array]:
    """Return each document's weight with its class's weight, and without."""
    plain, given = np.ones(len(y)), {}
    if sample_weight is not None:
        plain = check_array(sample_weight, ensure_2d=False, dtype=float, input_name="sample_weight")
        given["sample_weight"] = plain  # scikit-learn takes this from version 1.7, so only pass it if need be
        if plain.shape != y.shape or plain.min() < 0 or plain.max() == 0:
            raise ValueError(f"sample_weight must be {len(y)} numbers: none negative, and not all zero.")
    if isinstance(class_weight, Mapping):
        for label, weight in class_weight.items():
            check_choice("Each class in class_weight", label, classes.tolist())
            check_numbers("a finite number, 0 or more", lambda a: 0 <= a < np.inf, class_weight=weight)
        return plain * np.array([class_weight.get(label, 1) for label in classes.tolist()])[y], plain
    if class_weight is None:
        return plain, plain
    if class_weight != "balanced":
        raise ValueError(f'class_weight must be None, "balanced" or a dictionary, not {class_weight!r}.')
    with np.errstate(divide="ignore"):  # a class whose documents all weigh 0 goes on weighing 0
        balanced = compute_class_weight("balanced", classes=np.arange(len(classes)), y=y, **given)
    return plain * np.nan_to_num(balanced, posinf=0)[y], plain


def on_scores(margin_loss: MarginLoss) -> Loss:
    """Turn a loss of the margin m = y·z into a loss of (documents, 1) scores z and classes 0 and 1."""

    def loss(z: Array, classes: Array) -> tuple[Array, Array]:
        y = 2.0 * classes[:, None] - 1
        losses, slopes = margin_loss(y * z)
        return losses[:, 0], slopes * y

    return loss


def round_corner(margin_loss: MarginLoss, width: float = 1e-3) -> MarginLoss:
    """Replace a loss's corner at m = 1 by a tiny parabola. L-BFGS gets stuck where a slope jumps."""

    def loss(m: Array) -> tuple[Array, Array]:
        before, after = margin_loss(np.array([0.0, 2.0]))[1]  # the slopes on either side
        bend = np.maximum(0, width - np.abs(m - 1)) ** 2 * (after - before) / (4 * width)
        return margin_loss(m)[0] + bend, np.interp(m, [1 - width, 1 + width], [before, after])

    return loss
