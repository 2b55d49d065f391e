import numpy as np
import pytest
from sklearn.metrics import accuracy_score, confusion_matrix, precision_recall_fscore_support
from sklearn.pipeline import make_pipeline

from tests.sweep import sweep
from textclf_core import BagOfWords, Corpus, NaiveBayes
from textclf_core.explore.start_here import explore_guesses, explore_threshold, explore_verdict


def good_or_bad():
    return make_pipeline(BagOfWords(), NaiveBayes()).fit(["good", "bad"], ["positive", "negative"])


def test_only_answered_reviews_are_scored_or_given_away():
    reviews = Corpus(["good <b>x</b>", "not bad"], ["positive", "positive"])
    explorer = explore_guesses(good_or_bad(), reviews)
    assert "positive" not in explorer.caption.value
    for values, numbers in sweep(explorer):
        guesses = list(values.values())
        assert numbers["answered"] == 2 - guesses.count("?")
        assert numbers["you"] == guesses.count("positive")
        assert numbers["model"] == (guesses[0] != "?")  # it is right about the first review alone


def test_the_verdict_is_the_probability_worked_by_hand_even_after_the_model_is_retrained():
    model = good_or_bad()
    explorer = explore_verdict(model)
    model.fit(["bad", "good"], ["positive", "negative"])
    for values, numbers in sweep(explorer):
        odds = 2.0 ** (values["text"].count("good") - values["text"].count("bad"))
        assert numbers["probability"] == pytest.approx(odds / (1 + odds))


def test_the_threshold_gives_scikit_learns_measures(rotten):
    train, dev = rotten[0][:500], rotten[1]
    model = make_pipeline(BagOfWords(), NaiveBayes()).fit(train.texts, train.labels)
    mixes = {"some": dev[:100], "others": dev[100:160]}
    for values, numbers in sweep(explore_threshold(model, mixes), count=5):
        part = mixes[values["mix"]]
        truth, flagged = (
            part.labels == "positive",
            model.predict_proba(part.texts)[:, 1] > values["threshold"],
        )
        measures = precision_recall_fscore_support(truth, flagged, average="binary", zero_division=np.nan)
        shown = [numbers[name] for name in ("precision", "recall", "F1", "accuracy")]
        assert shown == pytest.approx([*measures[:3], accuracy_score(truth, flagged)], nan_ok=True)
        assert numbers["counts"].tolist() == confusion_matrix(truth, flagged).tolist()


def test_with_three_classes_the_threshold_sets_one_against_the_others():
    corpus = Corpus(["goal", "vote", "bank", "goal goal"], ["sport", "politics", "business", "business"])
    model = make_pipeline(BagOfWords(), NaiveBayes(alpha=0.01)).fit(corpus.texts[:3], corpus.labels[:3])
    by_hand = {None: [[2, 1], [0, 1]], "politics": [[3, 0], [0, 1]], "business": [[2, 0], [1, 1]]}
    for wanted, counts in by_hand.items():
        numbers = explore_threshold(model, {"all": corpus}, wanted).set(threshold=0.6)
        assert numbers["counts"].tolist() == counts
    with pytest.raises(ValueError, match="'politics', 'sport'"):
        explore_threshold(model, {"all": corpus}, "positive")
