import pytest
from sklearn.base import clone

from tests.sweep import sweep

pytest.importorskip("torch")

from textclf_core import Corpus, RNNClassifier, tokenize
from textclf_core.explore.bidirectional_rnn import explore_directions, explore_ends

TINY = Corpus(["good film", "a good plot", "bad film", "a bad plot"] * 4, ["yes", "yes", "no", "no"] * 4)


@pytest.fixture(scope="module")
def model():
    sizes = {"embedding_size": 8, "hidden_size": 8, "max_length": 20, "steps": 40, "progress": False}
    return RNNClassifier("lstm", True, "max", learning_rate=0.02, **sizes).fit(TINY.texts, TINY.labels)


def test_only_packing_reads_just_the_words_in_both_directions():
    words, explorer = ["not", "bad", "at", "all"], explore_ends()
    for way in explorer.controls["way"].options:
        explorer.set(way=way)
        for values, numbers in sweep(explorer, count=4):
            pads = ["<pad>"] * values["padding"]
            by_hand = {
                "the last column": (words + pads, (words + pads)[-1:]),
                "the last real token": (words, ["all", *pads]),
                "each direction's end": (words, words + pads),
                "each direction's end, packed": (words, words),
            }
            assert (numbers["forward"], numbers["backward"]) == by_hand[values["way"]]


@pytest.mark.parametrize("labels", [TINY.labels, ["a", "b", "c", "c"] * 4], ids=["two", "three"])
def test_there_is_a_pair_of_verdicts_for_each_token_read(model, labels):
    model = clone(model).fit(TINY.texts, labels)
    for values, numbers in sweep(explore_directions(model, Corpus(TINY.texts, labels))):
        read = min(len(tokenize(values["text"])), 20)
        assert len(numbers["forward"]) == len(numbers["backward"]) == read
        if read:
            assert numbers["verdict"] == pytest.approx(model.predict_proba([values["text"]])[0, -1], abs=1e-5)


def test_each_direction_knows_only_its_own_side(model):
    explorer = explore_directions(model, TINY)
    whole, start, end = (explorer.set(text=text) for text in ["good film a bad", "good film", "a bad"])
    assert whole["forward"][:2] == pytest.approx(start["forward"], abs=1e-5)
    assert whole["backward"][2:] == pytest.approx(end["backward"], abs=1e-5)
    assert whole["forward"][1] > 0.5 > whole["backward"][2]


def test_a_one_way_model_is_refused():
    with pytest.raises(ValueError, match="two directions"):
        explore_directions(RNNClassifier(), TINY)
