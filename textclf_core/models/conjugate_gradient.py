"""Train many SVMs on one matrix at once, by conjugate gradients.

Each step goes downhill, bent by the step before so as not to undo it, to the lowest point along that line.
The squared hinge is a parabola in pieces, so that point is cheap to find. Every array has a row for each
SVM, and one pass over X serves them all.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import issparse
from sklearn.utils.extmath import row_norms

from textclf_core.arrays import Array, Matrix
from textclf_core.models.searching import centre_and_scale, has_stopped, merge_identical_columns, narrowed

Solver = Callable[[Array, Array], tuple[Array, Array, list[float]]]  # signs and weights → W, b and the losses
MOST_SAVED = 1e6  # past this C·s, own features would leave the search no loss to see, so none counts as own


def squared_hinge_solver(X: Matrix, classes: int, C: float, tol: float, max_iter: int) -> Solver:
    """Return a function that minimises J = mean a·max(0, 1 − y·z)² + (λ/2)(‖w‖² + b²), with λ = 1/(C·N).

    It takes the signs y and the weights a, both (SVMs, documents). It returns W, b, and the sum of the SVMs'
    J where the search starts and after each step.

    A feature that only one document has needs no search. Let that document's own features x have the squared
    length s, and let the others leave it a gap g = max(0, 1 − y·z). Then the best weights for its own are
    reach·y·g·x, where reach = 2a / (λN + 2as), and they save the share reach·s of its loss. So we search
    without them, with a smaller a. The valley that is left is far rounder.
    """
    N, lam = X.shape[0], 1 / (float(C) * X.shape[0])
    is_own = np.bincount(X.indices if issparse(X) else X.nonzero()[1], minlength=X.shape[1]) <= 1
    own = narrowed(X[:, is_own], tol)
    s = row_norms(own, squared=True).astype(float)
    if s.mean() > MOST_SAVED / C:
        is_own[:], own, s[:] = False, own[:, :0], 0
    shared, merge = merge_identical_columns(X, ~is_own)
    shared = narrowed(shared, tol)
    usual_a = np.maximum(1 - ratio(2 * s, lam * N + 2 * s), 0.001)  # only steers, so a floor does no harm
    mean, scale = centre_and_scale(shared, C * usual_a.mean(), classes, usual_a.astype(shared.dtype))
    shared_T, ease = shared.T, scale**2

    def evened_out(gradient: Array) -> Array:
        """Return the way uphill after centring and scaling, in the terms of the plain weights."""
        uphill = gradient.copy()
        uphill[:, :-1] -= mean * gradient[:, -1:]
        uphill *= ease
        uphill[:, -1] -= uphill[:, :-1] @ mean
        return uphill

    def search(y: Array, a: Array) -> tuple[Array, Array, list[float]]:
        """Return the shared features' weights, with the bias last, the gaps that stay, and the losses."""
        W = np.zeros((len(y), len(scale)), shared.dtype)  # (SVMs, features + 1)
        gap = np.ones_like(y)  # 1 − y·z, (SVMs, documents)
        direction, last_gradient, last_steepness = W.copy(), W.copy(), np.ones_like(W[:, :1])
        losses: list[float] = []
        while True:
            pull = a * np.maximum(gap, 0)
            losses.append(float((dot(pull, gap) + lam / 2 * dot(W, W)).sum()))
            if has_stopped(losses, C, tol, max_iter, models=len(y)):
                return W, np.maximum(gap, 0), losses
            dz = -2 * y * pull
            gradient = lam * W
            gradient[:, :-1] += (shared_T @ dz.T).T
            gradient[:, -1] += dz.sum(axis=1)
            uphill = evened_out(gradient)
            steepness = dot(gradient, uphill)
            bend = ratio(steepness - dot(last_gradient, uphill), last_steepness)  # Polak and Ribière's
            direction *= np.maximum(bend, 0)
            direction -= uphill
            rising = np.add((shared @ direction[:, :-1].T).T, direction[:, -1:], order="C")
            closing = y * rising  # how fast each gap closes along the line
            step = lowest_point(gap, closing, a, lam * dot(W, direction), lam * dot(direction, direction))
            W += step * direction
            gap -= step * closing
            last_gradient, last_steepness = gradient, steepness

    def solve(y: Array, a: Array) -> tuple[Array, Array, list[float]]:
        y, reach = y.astype(shared.dtype), ratio(2 * a, lam * N + 2 * a * s)
        found, gap, losses = search(y, (a * (1 - reach * s) / N).astype(shared.dtype))
        by_feature = merge @ found[:, :-1].T
        by_feature[is_own] = own.T @ (reach * y * gap).T.astype(own.dtype)
        return by_feature.T, found[:, -1], losses

    return solve


def lowest_point(gap: Array, closing: Array, a: Array, slope: Array, curvature: Array) -> Array:
    """Return the t that minimises Σ a·max(0, gap − t·closing)² + slope·t + ½ curvature·t², for each SVM.

    Newton's method finds the bottom of the parabola that holds at t. It is repeated, as gaps open and close.
    """
    t, left, force = np.zeros_like(slope), gap, 2 * a * closing
    low, high = t - np.inf, t + np.inf  # the lowest point lies between these
    for _ in range(30):
        pushing = force * (left > 0)
        downhill = dot(pushing, left) - slope - t * curvature
        low, high = np.where(downhill >= 0, t, low), np.where(downhill <= 0, t, high)
        newton = t + ratio(downhill, curvature + dot(pushing, closing))
        if (abs(newton - t) <= abs(t) / 4).all():  # close enough: the next direction makes up for the rest
            return newton
        t = np.where((low <= newton) & (newton <= high), newton, (low + high) / 2)
        left = gap - t * closing
    return t


def dot(A: Array, B: Array) -> Array:
    """Return the dot product of each row of A with the same row of B, as a column."""
    return np.vecdot(A, B)[:, None]


def ratio(top: Array, bottom: Array) -> Array:
    """Return top / bottom, or 0 for an SVM that is at its minimum already, where both are 0."""
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0)
