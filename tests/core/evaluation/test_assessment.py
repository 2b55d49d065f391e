import io
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from textclf_core import Corpus
from textclf_core.evaluation import candidates
from textclf_core.evaluation.assessment import assess, verdict
from textclf_core.evaluation.candidates import affordable, quick_models
from textclf_core.evaluation.holdout import honest_split, is_uneven
from textclf_core.evaluation.scoreboard import BASELINE
from textclf_core.evaluation.statistics import macro_f1_test

WORDS = ["warm", "dull", "odd"]
BAYES = {name: model for name, model in quick_models().items() if "Naive" in name}


def easy(size, classes=2):
    return Corpus(
        [f"a {WORDS[i % classes]} film no {i}" for i in range(size)], [i % classes for i in range(size)]
    )


def distinct(sizes, **more):
    """Return texts that are unlike each other, and that begin with their label."""
    labels = [label for label, size in sizes.items() for _ in range(size)]
    tails = np.random.default_rng(0).choice(list("abcdefghijklmnop"), (len(labels), 25))
    return Corpus(
        [f"{label} {''.join(tail)}" for label, tail in zip(labels, tails, strict=True)], labels, **more
    )


class Scripted(ClassifierMixin, BaseEstimator):
    """Reads the label off each text. `slips` says how many texts of a class it takes for which other."""

    def __init__(self, slips):
        self.slips = slips

    def fit(self, texts, labels):
        return self

    def predict(self, texts):
        truth = np.array([text.split()[0] for text in texts], dtype=object)
        answers = truth.copy()
        for label, (count, other) in self.slips.items():
            answers[np.flatnonzero(truth == label)[:count]] = other
        return answers

    def decision_function(self, texts):
        return np.ones(len(texts))


def test_uneven_classes_are_ranked_and_tested_by_macro_f1():
    corpus = distinct({"calm": 1340, "glad": 400, "sad": 200, "cross": 60})
    models = {"lazy": Scripted({"cross": (12, "calm")}), "fair": Scripted({"calm": (14, "glad")})}
    result = assess(corpus, models)
    board = result.board
    assert list(board.index) == ["fair", "lazy", BASELINE] and board["accuracy"].idxmax() == "lazy"
    assert board.loc["lazy", "p_value"] < 0.01, "McNemar's test, on 12 against 14, would see nothing"
    assert result.verdict.startswith("“fair” has the best macro-F1, and it is clearly ahead")
    assert "ranked and tested by macro-F1" in " ".join(result.notes)
    assert result.by_class["fair"].loc["glad"].tolist() == pytest.approx([80, 80 / 94, 1])
    assert result.by_class["lazy"].loc["cross"].tolist() == [12, 0, 0], "never predicted, so no precision"
    assert result.class_table().reset_index().iloc[0].tolist() == ["calm", 268, "100%", "95%"]
    assert result.table()["lowest recall"].tolist() == ["95%", "0%", "0%"]


def test_even_classes_are_ranked_by_accuracy():
    models = {"one-sided": Scripted({"a": (20, "b")}), "both ways": Scripted({"a": (14, "b"), "b": (7, "a")})}
    result = assess(distinct({"a": 200, "b": 300}), models)
    assert result.board.index[0] == "one-sided" and result.board["macro_f1"].idxmax() == "both ways"
    assert result.verdict.startswith("The most accurate") and set(result.errors["label"]) == {"a"}


@pytest.mark.parametrize(
    ("sizes", "uneven"), [((30, 20), False), ((31, 20), True), ((30, 30, 4), False), ((30, 5), True)]
)
def test_classes_are_uneven_past_three_to_two_and_typing_errors_do_not_count(sizes, uneven):
    assert is_uneven(distinct(dict(zip("abc", sizes, strict=False)))) == uneven


def test_the_verdict_heeds_a_rare_class_on_which_tied_models_differ():
    sizes = {f"desk{i}": 450 for i in range(11)} | {"legal": 60}
    models = {
        "A": Scripted({"legal": (8, "desk0")}),
        "B": Scripted({"legal": (2, "desk0"), "desk1": (22, "desk2")}),
    }
    said = assess(distinct(sizes), models).verdict
    assert (
        "cannot tell" in said
        and "“legal”, though: of its 12 test texts, “B” finds 10 and “A” finds 4" in said
    )


def test_a_class_that_all_tied_models_miss_alike_is_no_difference():
    models = dict.fromkeys("AB", Scripted({"c": (8, "a")}))
    assert assess(distinct({"a": 300, "b": 300, "c": 60}), models).verdict.endswith("“B” (p-value ≥ 0.05).")


def test_the_permutation_test_agrees_with_trying_every_swap():
    truth = np.array([*"aaaaaabbbccaaab"])
    a, b = np.array([*"aaaaabbbbccaabb"]), np.array([*"aabdaaaabaaaabb"])
    differ = np.flatnonzero(a != b)

    def gap(swaps):
        swap = np.isin(np.arange(len(a)), differ[list(swaps)])
        x, y = np.where(swap, b, a), np.where(swap, a, b)
        return abs(f1_score(truth, x, average="macro") - f1_score(truth, y, average="macro"))

    gaps = np.array([gap(swaps) for swaps in product([False, True], repeat=len(differ))])
    assert macro_f1_test(truth, a, b) == pytest.approx(np.mean(gaps >= gaps[0] - 1e-12))
    assert macro_f1_test(truth, a, a) == macro_f1_test(truth, a, truth[:1].tolist() + [*"b", *a[2:]]) == 1


def test_near_copies_stay_on_one_side_and_are_counted(rotten):
    base = rotten[0][[i for i, text in enumerate(rotten[0].texts) if len(text) > 80][:200]]
    forms = ["{}", "RE: {}", "{} #48213", "{} 2024-03-12", "Fwd: RE: {} ref 7"]
    corpus = Corpus([form.format(text) for text in base.texts for form in forms], np.repeat(base.labels, 5))
    result = assess(corpus, BAYES)
    assert "near copies of an earlier text: 800." in " ".join(result.notes)
    assert (
        result.board["accuracy"].max()
        < 0.75
        < assess(corpus, BAYES, find_copies=False).board["accuracy"].max()
    )
    for part in honest_split(corpus)[1]:
        assert all(sum(text in each for each in part.texts) in (0, 5) for text in base.texts)


def test_texts_that_are_all_near_copies_are_scored_with_a_warning():
    result = assess(easy(100), BAYES)
    assert "Trained on 70 " in result.setting and "2 clusters, too few" in " ".join(result.notes)


def test_near_copies_may_not_take_a_whole_class_out_of_training():
    corpus = distinct({"a": 100})
    texts = [f"your code is {i}, do not share it" for i in range(100)]
    mixed = Corpus(corpus.texts + texts, ["a"] * 100 + ["b"] * 100)
    train, _, test = honest_split(mixed)[1]
    assert set(train.labels) == set(test.labels) == {"a", "b"}


def test_a_split_by_time_says_what_it_left_out_and_which_classes_it_misses():
    corpus = distinct({"a": 30, "b": 50, "c": 20}, times=range(100), groups=[*range(99), 0])
    result = assess(corpus, BAYES)
    assert "Trained on 70 and tested on 19" in result.setting and "came earlier: 1." in result.setting
    assert "no text in the training set (c: 20)" in " ".join(result.notes)
    assert "no text in the test set (b: 50; a: 30)" in " ".join(result.notes)


def test_on_korean_the_scoreboard_is_level_with_scikit_learns_character_ngrams():
    random = np.random.default_rng(0)
    syllables = [chr(code) for code in range(0xAC00, 0xAC00 + 300)]
    stems = [["재미있", "훌륭하", "감동적", "멋지"], ["지루하", "끔찍하", "실망스", "별로"]]

    def word(stem):  # a Korean word is a stem with endings, so few whole words come twice
        return stem + "".join(random.choice(syllables, 2))

    texts = [f"{word('영화')} {word(random.choice(stems[i % 2]))} {word('배우')}" for i in range(400)]
    corpus = Corpus(texts, [0, 1] * 200)
    board = assess(corpus, {name: quick_models()[name] for name in ("SVM, TF-IDF", "TextClassifier")}).board
    train, _, test = honest_split(corpus)[1]
    rival = make_pipeline(TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 5)), LinearSVC())
    expected = rival.fit(train.texts, train.labels).score(test.texts, test.labels)
    assert board.loc["TextClassifier", "accuracy"] >= expected > 0.9 > board.loc["SVM, TF-IDF", "accuracy"]


def test_the_csv_has_each_class_and_no_formula():
    result = assess(distinct({"é": 20, "b": 20}), {"=1+1": Scripted({"b": (1, "é")}), "@broken": None})
    saved = pd.read_csv(io.BytesIO(result.csv()), index_col="model")
    assert list(saved.index) == ["'=1+1", BASELINE, "'@broken"] and "@broken failed" in result.notes[-1]
    assert saved.iloc[0][["recall: b", "precision: é", "accuracy"]].tolist() == [0.75, 0.8, 0.875]


def test_thirty_rows_with_a_class_of_one_train_every_model_and_promise_nothing():
    corpus = easy(29)
    result = assess(Corpus([*corpus.texts, "a slip"], [*corpus.labels, 7]), quick_models())
    assert not result.board["error"].any() and result.verdict.startswith("No model is clearly better")
    assert "Only 6 " in result.notes[0] and "(7: 1)" in result.notes[1]


def test_copies_and_disputed_labels_are_noted():
    corpus = distinct({"a": 40, "b": 40})
    notes = " ".join(
        assess(Corpus(corpus.texts + ["same"] * 12, [*corpus.labels, *"a" * 11, "b"]), BAYES).notes
    )
    for note in ("earlier text: 11.", "too confident", "more than one label: 1, such as “same”"):
        assert note in notes


@pytest.mark.parametrize("space", ["", " "])
@pytest.mark.parametrize(("budget", "left"), [(599, 1), (600, 2)])
def test_bigrams_are_left_out_by_the_number_of_tokens_with_or_without_spaces(
    space, budget, left, monkeypatch
):
    monkeypatch.setattr(candidates, "BIGRAM_BUDGET", budget)
    notes, corpus = [], Corpus([space.join("这部电影非常好看极了")] * 20, [0, 1, 2, 2] * 5)
    assert len(affordable(BAYES, corpus, notes.append)) == left == 2 - len(notes)


def test_the_default_classifier_is_left_out_past_its_limit(monkeypatch):
    monkeypatch.setattr(candidates, "MOST_CHARACTERS", 100)
    assert set(quick_models()) - set(affordable(quick_models(), easy(20), print)) == {"TextClassifier"}


@pytest.mark.parametrize(
    ("corpus", "cause"),
    [
        (easy(20, classes=1), "two classes or more"),
        (Corpus(easy(20).texts, range(20)), "20 different labels"),
        (Corpus(easy(1005).texts, [*range(201)] * 5), "limit is 200 classes"),
        (easy(2), "too few different texts"),
        (Corpus(["good", "bad"] * 50, [1, 0] * 50), "Copies of a text count as one"),
        (distinct({"a": 20, "b": 20}, groups=[1] * 40), "and so does a group"),
        (distinct({"a": 20, "b": 20}, times=[1] * 40), "split by time"),
    ],
)
def test_a_corpus_that_cannot_be_judged_is_refused_with_the_cause(corpus, cause):
    with pytest.raises(ValueError, match=cause):
        assess(corpus, BAYES)


def test_when_every_model_fails_the_reason_is_given():
    with pytest.raises(ValueError, match="No model could be trained. TypeError"):
        assess(easy(20), {"broken": None})


def test_the_verdict_names_the_models_that_cannot_be_told_from_the_best():
    def said(*p_values, recall=1.0):
        names = [*"AB"[: len(p_values) - 1], BASELINE]
        scores = {
            name: pd.DataFrame({"test texts": [8], "recall": recall if name == "B" else 1.0})
            for name in names
        }
        return verdict(pd.DataFrame({"p_value": p_values}, index=names), scores)

    assert "“A”, but this test cannot tell it from “B”" in said(1, 0.05, 0.001)
    assert "“A”, and it is clearly ahead" in said(1, 0.01, 0.001)
    assert said(1, 0.01, 0.3).startswith("No model")
    assert said(1, 0.01).startswith("“A” is clearly better than always")
    assert "differ" in said(1, 0.2, 0, recall=5 / 8) and "differ" not in said(1, 0.2, 0, recall=6 / 8)
