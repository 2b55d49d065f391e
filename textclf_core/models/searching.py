"""What the linear models' two searches share: ways to make the search quicker, and when to stop it.

Merging, centring and scaling change the shape of the valley, but none of them moves its lowest point.
"""

import warnings

import numpy as np
from scipy.sparse import csr_matrix, issparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.sparsefuncs import mean_variance_axis

from textclf_core.arrays import Array, Matrix
from textclf_core.text.bag_of_words import with_values

# The losses flatten as the documents are fitted, the more so where rows differ much and the penalty is weak.
# These three say by how much. They were chosen for the fewest steps on real texts, and affect only speed.
FLATTENING_BY_SPREAD = 2.5
FLATTENING_BY_PENALTY = 5
FEW_CLASSES = 6
SINGLE_TOL = 1e-6  # single precision can see a fall in the loss as small as this,
SINGLE_VALUES = 1e4  # so long as no feature is larger than this
DOUBLE_VALUES = 1e150  # even in double precision, sums of squares would overflow past this


def merge_identical_columns(X: Matrix, wanted: Array | None = None) -> tuple[Matrix, csr_matrix]:
    """Return X @ M, which has √k × one of each k identical columns, and the (features, groups) matrix M.

    Rare n-grams often occur in the same documents, and so are twins. L2 gives twins equal weights, so we can
    search for one weight v a group. Then w = M v has the same scores and the same length as v. Columns that
    the mask `wanted` leaves out are in no group.
    """
    columns = np.arange(X.shape[1]) if wanted is None else np.flatnonzero(wanted)
    fingerprints = np.random.default_rng(0).random(X.shape[0]) @ X  # equal only where the columns are
    _, group, sizes = np.unique(fingerprints[columns], return_inverse=True, return_counts=True)
    member = np.empty_like(sizes)
    member[group] = columns  # any one column of each group
    merged, root = X[:, member], np.sqrt(sizes, dtype=X.dtype)
    if issparse(X):
        merged.data *= root[merged.indices]
    else:
        merged *= root
    return merged, csr_matrix((1 / root[group], (columns, group)), (X.shape[1], len(sizes)))


def centre_and_scale(X: Matrix, C: float, classes: int, a: Array | None = None) -> tuple[Array, Array]:
    """Return each column's mean, and a unit for its weight (the bias comes last) that evens out curvature.

    The loss is far steeper along a common word's weight than a rare one's, and steepest along the mean row.
    `a` says how much each row counts.
    """
    if issparse(X):
        mean, variance = mean_variance_axis(X, axis=0, weights=a)
    else:
        mean = np.average(X, axis=0, weights=a)
        variance = np.average((X - mean) ** 2, axis=0, weights=a)
    spread = 1 + np.minimum(variance, 1).sum()
    crowd = max(1, classes / FEW_CLASSES)  # among many classes, most documents have no bearing on any one
    flattening = FLATTENING_BY_SPREAD * spread * crowd + FLATTENING_BY_PENALTY / C
    curvature = 1 + X.shape[0] * np.append(variance, 1) / flattening  # the penalty's, plus the losses'
    return mean, (curvature**-0.5).astype(X.dtype)


def narrowed(X: Matrix, tol: float) -> Matrix:
    """Return X in single precision, which is twice as quick, if that is exact enough. Else in double."""
    largest = float(np.abs(X.data if issparse(X) else X).max(initial=0))
    if largest > DOUBLE_VALUES:
        raise ValueError("Some features are too large to square. Scale them down.")
    if issparse(X) and tol >= SINGLE_TOL and largest <= SINGLE_VALUES:
        return with_values(X, X.data.astype(np.float32, copy=False))
    return X.astype(float, copy=False)


def has_stopped(losses: list[float], C: float, tol: float, max_iter: int, models: int = 1) -> bool:
    """Say whether the last step gained too little to go on, or was the last allowed. That one warns."""
    tiny = models / np.clip(C, 1, 1e4)  # a weaker penalty lets the loss fall further, but not for ever
    tiny = min(tiny, 10 * losses[0])  # a loss that starts small, as an SVM's can, still has all to learn
    if len(losses) > 1 and abs(losses[-2] - losses[-1]) <= tol * max(losses[-1], tiny):
        return True
    if len(losses) > max_iter:
        message = f"The loss was still falling after {max_iter} steps. Raise max_iter, or lower C."
        warnings.warn(message, ConvergenceWarning, stacklevel=4)
    return len(losses) > max_iter
