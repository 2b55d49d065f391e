import numpy as np
import pytest
from sklearn.base import clone

from tests.sweep import sweep

torch = pytest.importorskip("torch")

from textclf_core import Corpus, RNNClassifier, tokenize  # noqa: E402
from textclf_core.explore.recurrent_networks import (  # noqa: E402
    explore_gradients,
    explore_reading,
    explore_training,
    gradient_by_distance,
)

TINY = Corpus(["good film", "not bad", "bad film", "not good"] * 4, ["yes", "yes", "no", "no"] * 4)


@pytest.fixture(scope="module")
def model():
    sizes = {"embedding_size": 8, "hidden_size": 8, "max_length": 20, "steps": 20, "progress": False}
    return RNNClassifier(pooling="last", learning_rate=0.02, **sizes).fit(TINY.texts, TINY.labels)


def test_a_cell_that_halves_its_state_halves_the_gradient_at_each_step():
    layer = torch.nn.RNN(1, 1, bias=False, batch_first=True)
    layer.load_state_dict({"weight_ih_l0": torch.tensor([[3.0]]), "weight_hh_l0": torch.tensor([[0.5]])})
    assert gradient_by_distance(layer, torch.zeros(1, 4, 1)) == pytest.approx([1, 1 / 2, 1 / 4, 1 / 8])


def test_gradients_vanish_or_explode_unless_the_gates_are_open():
    explorer = explore_gradients()
    start = explorer.frame.numbers
    assert all(sizes[-1] < 1e-6 for sizes in start.values())
    for values, numbers in sweep(explorer, count=5):
        assert all(np.isfinite(sizes).all() and sizes[0] == 1 for sizes in numbers.values())
        if values["scale"] == 1:
            assert numbers["rnn"] == pytest.approx(start["rnn"])  # it has no gate to open
        if values["scale"] == 1 and values["bias"] >= 3:
            assert 0.05 < numbers["lstm"][-1] < 20 and 0.05 < numbers["gru"][-1] < 20
        if values["scale"] == 8:
            assert numbers["rnn"][-1] > 1e4


@pytest.mark.filterwarnings("error")
def test_the_train_button_gives_the_run_that_its_settings_name(model):
    explorer = explore_training(model, TINY, TINY)
    assert explorer.frame.numbers["losses"] == model.history_["loss"]
    runs = {tuple(values.values()): numbers for values, numbers in sweep(explorer, count=3)}
    assert runs["lstm", 0.02]["losses"] == pytest.approx(model.history_["loss"])
    gru = RNNClassifier(**model.get_params() | {"cell": "gru"}).fit(TINY.texts, TINY.labels)
    assert runs["gru", 0.02]["losses"] == pytest.approx(gru.history_["loss"])
    assert runs["gru", 0.02]["accuracy"] == gru.score(TINY.texts, TINY.labels)
    assert runs["lstm", 0.0001]["losses"][-1] == pytest.approx(np.log(2), abs=0.05)


@pytest.mark.filterwarnings("error")
def test_stop_leaves_a_usable_run(model):
    explorer = explore_training(model, TINY, TINY)
    explorer.caption.observe(lambda _: explorer.stop.click(), "value")
    numbers = explorer.run()
    assert numbers["status"] == "interrupted" and len(numbers["losses"]) < 20


@pytest.mark.parametrize("labels", [TINY.labels, ["a", "b", "c", "c"] * 4], ids=["two", "three"])
def test_the_running_verdict_is_the_prediction_for_each_prefix(model, labels):
    model = clone(model).fit(TINY.texts, labels)
    for values, numbers in sweep(explore_reading(model)):
        words = tokenize(values["text"])[:20]
        prefixes = [" ".join(words[: i + 1]) for i in range(len(words))]
        assert numbers["running"] == pytest.approx(model.predict_proba(prefixes)[:, -1], abs=1e-5)


def test_a_model_with_no_running_verdict_is_refused():
    with pytest.raises(ValueError, match="one direction"):
        explore_reading(RNNClassifier(bidirectional=True))


def test_on_another_corpus_the_examples_are_words_that_speak_for_its_classes():
    texts, labels = ["ωραία ταινία", "κακή πλοκή"] * 8, ["ναι", "όχι"] * 8
    model = RNNClassifier(pooling="last", steps=30, learning_rate=0.03, progress=False).fit(texts, labels)
    examples = explore_reading(model).controls["text"].examples
    assert [set(text.split()[:2]) for text in examples] == [{"ωραία", "ταινία"}, {"κακή", "πλοκή"}]
