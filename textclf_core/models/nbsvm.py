"""NBSVM (Wang and Manning 2012): an SVM on features that Naive Bayes has scaled."""

from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.utils import Tags
from sklearn.utils.validation import check_non_negative

from textclf_core.arrays import Array, Matrix
from textclf_core.models.conjugate_gradient import Solver, squared_hinge_solver
from textclf_core.models.naive_bayes import count_by_class, smoothed_log_likelihood
from textclf_core.models.svm import LinearSVM
from textclf_core.settings import check_numbers, check_positive
from textclf_core.text.bag_of_words import with_values


def log_count_ratio(X: Matrix, y: Array, alpha: float) -> Array:
    """Return r = log P(t|class 1) − log P(t|class 0) for each feature t."""
    negative, positive = smoothed_log_likelihood(count_by_class(X, y), alpha)
    return positive - negative


def interpolate(w: Array, b: float, beta: float) -> tuple[Array, float]:
    """Keep a share β of the SVM. The rest gives every feature one weight, which leaves Naive Bayes."""
    return (1 - beta) * np.abs(w).mean() + beta * w, beta * b


class NBSVM(LinearSVM):
    """Trusts Naive Bayes except where the SVM is confident. With more classes, each is set against the rest.

    As in the paper it sees only presence: any value above 0 counts as 1.

    Args:
        C: The SVM's C.
        beta: The SVM's share of the weights, from 0 (Naive Bayes without its prior) to 1.
        alpha: The smoothing of the counts.
        tol: The SVM's tolerance.
        max_iter: The SVM's most steps.
        random_state: Unused: training involves no chance.

    Attributes:
        coef_: r ∘ w′, so that the scores come straight from the unscaled features.
    """

    _classes_at_once = 1  # each class scales the features in its own way
    _dtypes = (np.float64,)

    def __init__(
        self,
        C: float = 1.0,
        beta: float = 0.25,
        alpha: float = 1.0,
        tol: float = 1e-5,
        max_iter: int = 1000,
        random_state: int | None = None,
    ) -> None:
        super().__init__(C, tol, max_iter, random_state)
        self.beta = beta
        self.alpha = alpha

    def fit(self, X: Matrix, y: Any) -> Self:  # type: ignore[override]
        """Scale the features by r, fit an SVM to them, and pull its weights towards their mean size."""
        check_positive(alpha=self.alpha)
        check_numbers("a share from 0 to 1", lambda beta: 0 <= beta <= 1, beta=self.beta)
        return super().fit(X, y)

    def _solver(self, X: Matrix) -> Solver:
        def solve(signs: Array, weights: Array) -> tuple[Array, Array, list[float]]:
            r = log_count_ratio(X, (signs[0] > 0).astype(int), self.alpha)
            scaled = with_values(X, r[X.indices])  # x ∘ r for each row x, whose values are all 1
            svm = squared_hinge_solver(scaled, len(self.classes_), self.C, self.tol, self.max_iter)
            [w], [b], losses = svm(signs, weights)
            w, b = interpolate(w, b, self.beta)
            return np.array([r * w]), np.array([b]), losses

        return solve

    def _check_features(self, X: Matrix, reset: bool) -> Matrix:
        X = csr_matrix(super()._check_features(X, reset))
        check_non_negative(X, "NBSVM, which takes counts")
        return X if (X.data == 1).all() else (X > 0).astype(float)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True  # scikit-learn's checks use points, not counts
        return tags
