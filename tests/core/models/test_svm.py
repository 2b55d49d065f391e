import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC, LinearSVR

from tests.features import features, their_logistic
from textclf_core import NBSVM, BagOfWords, LinearSVM, NaiveBayes
from textclf_core.models.conjugate_gradient import lowest_point
from textclf_core.models.losses import MARGIN_LOSSES
from textclf_core.models.svm import MarginClassifier, round_corner

pytestmark = pytest.mark.filterwarnings("error")


def points(seed=0):
    y = np.arange(40) % 2 * 2 - 1
    return np.random.default_rng(seed).normal(size=(40, 2)) + 1.2 * y[:, None] + 2, y


def objective(model, X, y, C):
    scores = X @ model.coef_.T + model.intercept_
    signs = np.where(y[:, None] == model.classes_[-scores.shape[1] :], 1, -1)
    penalty = (model.coef_**2).sum() + (model.intercept_**2).sum()
    return penalty / 2 + C * (np.maximum(0, 1 - signs * scores) ** 2).sum()


@pytest.mark.parametrize("corpus", ["rotten", "bbc"])
@pytest.mark.parametrize(
    ("weighting", "ngrams", "C"), [("count", 1, 0.1), ("binary", 2, 1), ("tfidf", 1, 10)]
)
def test_it_reaches_the_objective_and_weights_of_linear_svc(request, corpus, weighting, ngrams, C):
    X, y, _ = features(request.getfixturevalue(corpus), 200, weighting, ngrams)
    ours, theirs = LinearSVM(C, tol=1e-14).fit(X, y), LinearSVC(C=C, tol=1e-9, max_iter=100_000).fit(X, y)
    assert objective(ours, X, y, C) == pytest.approx(objective(theirs, X, y, C), rel=1e-7)
    assert ours.history_["loss"][-1] * C * len(y) == pytest.approx(objective(theirs, X, y, C), rel=1e-7)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-4)


@pytest.mark.parametrize("corpus", ["rotten", "bbc"])
@pytest.mark.parametrize("class_weight", [None, "balanced", "first class"])
@pytest.mark.parametrize("by_sample", [False, True])
def test_class_and_sample_weights_give_the_weights_of_linear_svc(request, corpus, class_weight, by_sample):
    if by_sample and class_weight == "balanced":
        pytest.importorskip("sklearn", minversion="1.7")
    X, y, _ = features(request.getfixturevalue(corpus), 200, "tfidf")
    uneven = (y != min(y)) | (np.arange(len(y)) % 3 == 0)
    X, y = X[uneven], y[uneven]
    class_weight = {min(y): 5} if class_weight == "first class" else class_weight
    sample_weight = np.arange(1, len(y) + 1) % 4 + 0.5 if by_sample else None
    ours = LinearSVM(tol=1e-14, class_weight=class_weight).fit(X, y, sample_weight)
    theirs = LinearSVC(tol=1e-10, max_iter=100_000, class_weight=class_weight).fit(X, y, sample_weight)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-4)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-4)


@given(st.lists(st.integers(0, 3), min_size=38, max_size=38))
def test_a_sample_weight_counts_a_document_that_many_times(times):
    (X, y), times = points(), [1, 1, *times]
    weighted, repeated = LinearSVM(tol=1e-14).fit(X, y, times), LinearSVM(tol=1e-14)
    assert_allclose(weighted.coef_, repeated.fit(X.repeat(times, axis=0), y.repeat(times)).coef_, atol=1e-5)


@given(st.integers(0, 1000), st.sampled_from([np.array, csr_matrix]), st.integers(0, 3), st.integers(2, 3))
def test_features_that_one_document_has_get_the_weights_of_linear_svc(seed, matrix, shared, classes):
    random, y = np.random.default_rng(seed), np.arange(12) % classes
    own = (np.arange(12)[:, None] == random.integers(14, size=20)) * random.normal(size=20)  # some are empty
    X, a = matrix(np.hstack([own, random.normal(size=(12, shared))])), random.uniform(0.5, 2, 12)
    ours, theirs = (
        LinearSVM(3, tol=1e-15).fit(X, y, a),
        LinearSVC(C=3, tol=1e-10, max_iter=10**5).fit(X, y, a),
    )
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-4)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-4)


@pytest.mark.parametrize("weighting", ["binary", "tfidf"])
def test_with_more_classes_than_it_trains_at_once_the_defaults_come_near_the_minimum(rotten, weighting):
    X, _, _ = features(rotten, 400, weighting)
    y = np.arange(400) % 40
    ours, theirs = LinearSVM().fit(X, y), LinearSVC(tol=1e-6, max_iter=100_000).fit(X, y)
    assert objective(ours, X, y, 1) == pytest.approx(objective(theirs, X, y, 1), rel=0.02)
    assert ours.history_["loss"][-1] * 400 == pytest.approx(objective(ours, X, y, 1), rel=1e-4)
    assert (np.diff(ours.history_["loss"]) < 0).all()


@pytest.mark.parametrize("matrix", [np.array, csr_matrix])
@pytest.mark.parametrize(("unit", "C"), [(1, np.inf), (1e20, 1), (1e3, 1e6), (1, 1e-9)])
def test_extreme_scales_and_penalties_still_separate_what_can_be(matrix, unit, C):
    X = matrix(unit * np.array([[1.0, 0], [2, 0], [0, 1], [0, 2]]))
    assert LinearSVM(C).fit(X, [0, 0, 1, 1]).predict(X).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("C", [30, 1e4, 1e15, np.inf])
def test_a_weak_penalty_does_not_leave_it_to_the_words_that_one_text_has(rotten, C):
    X, y, unseen = features(rotten, 1000, "binary", 2)
    theirs = LinearSVC(C=100, max_iter=100_000).fit(X, y).predict(unseen)  # as good as a hard margin
    assert (LinearSVM(C).fit(X, y).predict(unseen) == theirs).mean() > 0.8


def test_on_a_few_long_texts_the_defaults_predict_as_the_minimum_does(bbc):
    train, bag = bbc[0].sample(100), BagOfWords(2, "binary")
    X, unseen = bag.fit_transform(train.texts), bag.transform(bbc[1].texts)
    theirs = LinearSVC(tol=1e-8, max_iter=100_000).fit(X, train.labels).predict(unseen)
    assert (LinearSVM().fit(X, train.labels).predict(unseen) == theirs).mean() > 0.97


def test_running_out_of_steps_gives_a_warning():
    with pytest.warns(ConvergenceWarning, match="after 2 steps"):
        assert LinearSVM(max_iter=2, tol=1e-14).fit(*points()).n_iter_ == 2


@pytest.mark.parametrize("sample_weight", [[1], [1, -1], [0, 0], [1, np.nan]])
def test_unusable_sample_weights_are_refused(sample_weight):
    with pytest.raises(ValueError, match="sample_weight"):
        LinearSVM().fit([[1], [-1]], [0, 1], sample_weight)


@given(st.integers(0, 1000), st.sampled_from([0.01, 1, 100]))
def test_the_hinge_loss_reaches_the_objective_of_the_classic_svm(seed, C):
    X, y = points(seed)
    ours, theirs = (
        (model.coef_**2).sum() / 2 + C * np.maximum(0, 1 - y * model.decision_function(X)).sum()
        for model in (MarginClassifier("hinge", C).fit(X, y), SVC(kernel="linear", C=C, tol=1e-6).fit(X, y))
    )
    assert ours == pytest.approx(theirs, rel=0.005)


@pytest.mark.parametrize(
    ("loss", "penalise_bias", "theirs"),
    [
        ("logistic", False, their_logistic(C=2, tol=1e-10)),
        ("squared", False, RidgeClassifier(alpha=1 / 4)),
        ("L1", True, LinearSVR(C=2, tol=1e-8, max_iter=1_000_000, random_state=0)),
    ],
)
def test_another_loss_makes_it_another_familiar_model(loss, penalise_bias, theirs):
    ours, theirs = MarginClassifier(loss, 2, penalise_bias).fit(*points()), theirs.fit(*points())
    assert_allclose(ours.coef_.ravel(), theirs.coef_.ravel(), atol=2e-3)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=2e-3)


def test_the_rounded_hinge_is_the_parabola_that_touches_both_sides():
    losses, slopes = round_corner(MARGIN_LOSSES["hinge"], width=0.5)(np.array([0, 0.5, 0.75, 1, 1.5, 2]))
    assert_allclose(losses, [1, 0.5, 0.75**2 / 2, 0.5**2 / 2, 0, 0])  # (1.5 − m)² / 2 from 0.5 to 1.5
    assert_allclose(slopes, [-1, -1, -0.75, -0.5, 0, 0])


def test_the_line_search_allows_for_a_gap_that_closes_on_the_way():
    gap, ones, zero = np.array([[1.0, 9.0]]), np.ones((1, 2)), np.zeros((1, 1))
    # Past t = 1 only the second gap is open, and (9 − t)² + t² / 2 is lowest at 6.
    assert_allclose(lowest_point(gap, ones, ones, zero, curvature=zero + 1), [[6]])


def test_a_large_c_gives_the_widest_margin():
    model = MarginClassifier("hinge", C=1000).fit([[0, 3], [1, 0], [5, 0], [9, 2]], [0, 0, 1, 1])
    assert_allclose(np.append(model.coef_, model.intercept_), [0.5, 0, -1.5], atol=0.01)


@pytest.mark.parametrize("beta", [0.25, 1])
def test_nbsvm_follows_wang_and_mannings_recipe(rotten, beta):
    X, y, _ = features(rotten, ngrams=2)
    p, q = (1 + X[y == label].toarray().sum(axis=0) for label in sorted(set(y), reverse=True))
    r = np.log((p / p.sum()) / (q / q.sum()))
    svm = LinearSVC(tol=1e-9, max_iter=100_000).fit(X.multiply(r).tocsr(), y)
    model = NBSVM(beta=beta, tol=1e-14).fit(X, y)
    assert_allclose(model.coef_, r * ((1 - beta) * abs(svm.coef_).mean() + beta * svm.coef_), atol=1e-4)
    assert_allclose(model.intercept_, beta * svm.intercept_, atol=1e-4)


def test_nbsvm_follows_the_recipe_for_other_settings_and_for_counts_above_one():
    counts, y = np.random.default_rng(0).integers(3, size=(30, 6)), np.arange(30) % 2
    present = counts > 0
    p, q = (5 + present[y == label].sum(axis=0) for label in (1, 0))
    r = np.log((p / p.sum()) / (q / q.sum()))
    svm = LinearSVC(C=20, tol=1e-9).fit(present * r, y)
    assert_allclose(NBSVM(C=20, beta=1, alpha=5, tol=1e-14).fit(counts, y).coef_, r * svm.coef_, atol=1e-4)


def test_nbsvm_with_no_share_for_the_svm_is_naive_bayes_on_balanced_classes(rotten):
    X, y, unseen = features(rotten)
    assert (NBSVM(beta=0).fit(X, y).predict(unseen) == NaiveBayes().fit(X, y).predict(unseen)).all()


def test_nbsvm_sets_each_class_against_the_rest(bbc):
    X, y, unseen = features(bbc)
    model = NBSVM().fit(X, y)
    alone = [NBSVM().fit(X, y == label).decision_function(unseen) for label in model.classes_]
    assert_allclose(model.decision_function(unseen), np.transpose(alone))


def test_nbsvm_sees_only_presence(rotten):
    (X, y, unseen), (weighted, _, weighted_unseen) = features(rotten), features(rotten, weighting="tfidf")
    expected = NBSVM().fit(X, y).decision_function(unseen)
    assert_allclose(NBSVM().fit(weighted, y).decision_function(weighted_unseen), expected)


@pytest.mark.parametrize("weighting", ["count", "binary", "tfidf"])
def test_the_defaults_suit_every_weighting(bbc, weighting):
    train, dev = bbc[0].sample(300), bbc[1]
    model = make_pipeline(BagOfWords(weighting=weighting), LinearSVM()).fit(train.texts, train.labels)
    assert model.score(dev.texts, dev.labels) > 0.88


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (MarginClassifier("0-1"), "no way downhill"),
        (MarginClassifier("perceptron"), "Use Perceptron"),
        (MarginClassifier("huber"), "loss must be one of"),
        (LinearSVM(C=-1), "C must be"),
        (LinearSVM(class_weight="even"), "class_weight must be None"),
        (LinearSVM(class_weight={"0": 2}), "Each class in class_weight must be one of"),
        (LinearSVM(class_weight={0: -2}), "class_weight must be a finite"),
        (NBSVM(beta=2), "beta must be a share"),
        (NBSVM(alpha=np.inf), "alpha must be a finite"),
        (NBSVM(alpha=0), "alpha must be"),
        (NBSVM(), "Negative values"),
    ],
    ids=str,
)
def test_what_cannot_be_trained_is_refused_with_the_reason(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit([[1], [-1]], [0, 1])
