"""Prompting, against one plain pass of transformers for each prompt and label word."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from tests.core.models import test_model_cases as shared
from tests.weights import needs_weights

torch = pytest.importorskip("torch")

from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer  # noqa: E402

from textclf_core import PromptClassifier  # noqa: E402
from textclf_core.models.causal_model import FAMILIES, CausalModel, TypedPrompt, load_causal_model  # noqa: E402
from textclf_core.models.hub import SMOLLM, fetch  # noqa: E402
from textclf_core.models.prompting import calibration_bias  # noqa: E402
from textclf_core.models.quick_products import pack_linear_layers  # noqa: E402

pytestmark = pytest.mark.xdist_group("prompting")
TEMPLATE, WORDS = "Review: {}\nIn short, the movie is", {"neg": " bad", "pos": " good"}
TEXTS, LABELS = shared.TEXTS, shared.LABELS


def plain_pass(network, before, after):
    """Return log P(the rest of `after` | `before`), with no cache, batch, mask or tree."""
    with torch.no_grad():
        log_p = network(torch.tensor([after])).logits[0].log_softmax(dim=1)
    return sum(log_p[i - 1, after[i]].item() for i in range(len(before), len(after)))


def interrupt(*_):
    raise KeyboardInterrupt


def small_tokenizer():
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=300, special_tokens=["<|end|>"], initial_alphabet=alphabet)
    tokenizer.train_from_iterator([*TEXTS, TEMPLATE], trainer)
    return tokenizer


def small_network(family):
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "num_key_value_heads": 1}
    sizes |= {"intermediate_size": 32, "head_dim": 8, "vocab_size": 300, "max_position_embeddings": 400}
    config = AutoConfig.for_model(family, **sizes, initializer_range=0.5, bos_token_id=0, eos_token_id=0)
    with torch.random.fork_rng():
        torch.manual_seed(0)
        return AutoModelForCausalLM.from_config(config, attn_implementation="sdpa")


@pytest.fixture(scope="module", params=FAMILIES)
def family(request):
    return CausalModel(small_network(request.param), small_tokenizer())


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Makes classifiers on a random network in a folder, which need no download."""
    folder = tmp_path_factory.mktemp("small")
    small_network("llama").save_pretrained(folder)
    small_tokenizer().save(str(folder / "tokenizer.json"))
    usual = {"template": TEMPLATE, "label_words": WORDS, "pretrained": str(folder), "precision": "float32"}
    return lambda **settings: PromptClassifier(**usual | settings)


@settings(max_examples=10)
@given(
    st.text("good film", max_size=12),
    st.lists(st.text("good bad", min_size=1, max_size=6), min_size=1, max_size=5),
    st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=4).map(tuple), min_size=1, max_size=5),
)
def test_every_shortcut_together_equals_a_plain_pass(family, start, texts, endings):
    prompts = [f"{start}{text}:" for text in texts]
    expected = [
        [plain_pass(family.network, tokens, tokens + ending) for ending in endings]
        for tokens in map(family.encode, prompts)
    ]
    np.testing.assert_allclose(family.log_probabilities(prompts, endings, start), expected, atol=1e-3)


@settings(max_examples=10)
@given(st.lists(st.lists(st.sampled_from(["a", " good", " bad"]), min_size=1, max_size=4), max_size=6))
def test_a_typed_prompt_gives_the_networks_logits_whatever_was_typed_before(family, edits):
    typed = TypedPrompt(family)
    for prompt in map("".join, edits):
        expected = family.network(torch.tensor([family.encode(prompt)])).logits[0, -1].numpy()
        np.testing.assert_allclose(typed.logits(prompt), expected, atol=1e-3)
        np.testing.assert_allclose(typed.logits(prompt, [7, 2]), expected[[7, 2]], atol=1e-3)


def test_typing_reads_only_the_new_tokens_and_recovers_from_an_interrupt():
    model, read = CausalModel(small_network("llama"), small_tokenizer()), []
    typed, layer = TypedPrompt(model), model.network.base_model.layers[1]
    with layer.register_forward_hook(lambda _, inputs, __: read.append(inputs[0].shape[1])):
        before, _ = typed.logits("a good film"), typed.logits("a good film!")
    assert read == [len(model.encode("a good film")), 1]
    with layer.register_forward_pre_hook(interrupt), pytest.raises(KeyboardInterrupt):
        typed.logits("a good film, and long")
    np.testing.assert_allclose(typed.logits("a good film"), before, atol=1e-3)


@pytest.mark.parametrize("name", FAMILIES)
def test_packed_layers_change_no_logit(name):
    network, tokens = small_network(name).eval().requires_grad_(False), torch.tensor([[5, 6, 7], [9, 8, 7]])
    for bias in (weights for part, weights in network.named_parameters() if part.endswith("bias")):
        bias += 0.5  # they start at 0, which would hide a lost one
    expected = network(tokens).logits
    pack_linear_layers(network.base_model)
    np.testing.assert_allclose(network(tokens).logits, expected, atol=1e-3)


def test_the_bias_is_minus_the_mean_and_with_labels_each_class_counts_once():
    scores = np.array([[-1.0, -5], [-2, -5], [-3, -5], [-6, -1]])
    assert calibration_bias(scores, np.zeros(4)).tolist() == [3, 4]
    assert calibration_bias(scores, np.array([0, 0, 0, 1])).tolist() == [4, 3]


def test_calibration_leaves_no_class_ahead_on_average_and_can_be_switched_off(small):
    log_p = small().fit(TEXTS).predict_log_proba(TEXTS)
    assert np.mean(log_p[:, 1] - log_p[:, 0]) == pytest.approx(0, abs=1e-6)
    assert small(calibration=0).fit([]).bias_.tolist() == [0, 0]


def test_a_labelled_sample_for_calibration_holds_the_rare_class(small):
    model = small(calibration=4).fit(["good"] * 500 + ["bad"], ["pos"] * 500 + ["neg"])
    assert model.bias_ == pytest.approx(-model.word_scores(["good", "bad"]).mean(axis=0), abs=1e-5)


def test_the_seed_picks_the_texts_for_calibration(small):
    first, again, other = (small(calibration=3, random_state=seed).fit(TEXTS).bias_ for seed in (0, 0, 1))
    assert np.array_equal(first, again) and not np.allclose(first, other)


def test_examples_stand_before_the_text_and_braces_stay_text(small):
    model = small(template="{x} {} is", examples=[("{}", "pos"), ("dull", "neg")]).fit(["{0}", "{"])
    assert model.prompt_ == ("{x} {} is good\n\n{x} dull is bad\n\n{x} ", " is")


@pytest.mark.parametrize(("template", "word"), [("{} is", "good"), ("{} is ", "good"), ("{} is ", " good")])
def test_a_label_word_gets_its_one_space_wherever_it_was_typed(small, template, word):
    model = small(template=template, label_words={0: " bad", 1: word}).fit(TEXTS)
    assert model.prompt_[1] + "".join(model._model.pieces(model.label_tokens_[1])) == " is good"


def test_a_long_text_loses_its_end_and_the_template_stays(small):
    model = small(max_length=3).fit(TEXTS)
    long, cut, shorter = model.word_scores(["a good film" + " bad" * 100_000, "a good film", "a good"])
    assert long.tolist() == cut.tolist() != shorter.tolist()


def test_a_text_cannot_spell_a_special_token(family):
    assert 0 not in family.encode("good <|end|> bad")


def test_with_no_label_words_the_classes_names_serve_however_many(small):
    classes = [f"topic_{i:02}" for i in range(40)]
    model = small(label_words=None, calibration=2).fit(["a", "b"] * 20, classes)
    assert model.classes_.tolist() == classes and model.predict_proba(["", "good"]).shape == (2, 40)
    assert "".join(model._model.pieces(model.label_tokens_[7])) == " topic 07"


def test_integer_classes_and_no_texts_to_predict(small):
    model = small(label_words={7: "good", -1: "bad", 3: "fine"}).fit([*TEXTS, ""], [7] * 4 + [-1] * 4 + [3])
    assert model.classes_.tolist() == [-1, 3, 7] and model.predict(TEXTS).dtype.kind == "i"
    assert model.predict([]).shape == (0,) and model.predict_proba([]).shape == (0, 3)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"template": "no place"}, "hold {} once"),
        ({"template": "{} and {} is"}, "hold {} once"),
        ({"template": "Review: {} "}, "lead up to the label word"),
        ({"label_words": None}, "Give label_words"),
        ({"label_words": ["bad", "good"]}, "must be a dict"),
        ({"label_words": {"pos": "good"}}, "two or more"),
        ({"label_words": {"neg": " ", "pos": "good"}}, "a word for"),
        ({"label_words": {"neg": "good", "pos": " good"}}, "its own word"),
        ({"label_words": {"neg": "good film", "pos": "good"}}, "full stop"),
        ({"examples": 4}, "pairs"),
        ({"examples": [("so so", "neutral")]}, "'neutral' has no label word"),
        ({"examples": [("good film " * 50, "pos")] * 5}, "fewer examples"),
        ({"calibration": 1}, "several texts"),
        ({"max_length": 0}, "max_length"),
        ({"precision": "half"}, "precision"),
        ({"device": "abacus"}, "device"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_senseless_setting_is_named_and_leaves_the_fit_as_it_was(small, change, cause):
    model = small().fit(TEXTS)
    before = model.bias_, model.prompt_, model.label_tokens_
    with pytest.raises(ValueError, match=cause):
        model.set_params(**change).fit(TEXTS)
    assert all(a is b for a, b in zip(before, (model.bias_, model.prompt_, model.label_tokens_), strict=True))


def test_a_label_with_no_word_is_refused(small):
    with pytest.raises(ValueError, match="'Pos' has no label word"):
        small().fit(["good", "bad"], ["Pos", "neg"])


def test_another_architecture_is_refused_before_its_weights_are_needed(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(ValueError, match="'bert'.*causal language model"):
        PromptClassifier(TEMPLATE, WORDS, pretrained=str(tmp_path)).fit(TEXTS)


def test_an_interrupt_stops_the_fit_and_leaves_the_last_one_whole(small):
    model = small().fit(TEXTS)
    before = model.predict_proba(TEXTS)
    with (
        model._model.network.base_model.layers[1].register_forward_hook(interrupt),
        pytest.raises(KeyboardInterrupt),
    ):
        model.set_params(template="{} It was").fit(["other", "texts"])
    assert np.array_equal(model.predict_proba(TEXTS), before)


def test_a_grid_search_can_choose_the_prompt(small):
    search = GridSearchCV(small(), {"template": [TEMPLATE, "{} It was"]}, cv=2, error_score="raise")
    assert np.isfinite(search.fit(TEXTS, LABELS).cv_results_["mean_test_score"]).all()


# From here on, the published model.


def test_phrases_score_as_under_transformers_own_tokenizer_and_model():
    words = {"a": " a waste of time", "b": " a waste of money", "c": " a masterpiece", "d": " unforgettable"}
    model = PromptClassifier(TEMPLATE, words, [("Wow.", "c")], 0, needs_weights(SMOLLM), precision="float32")
    scores = model.set_params(device="cpu").fit([]).word_scores(["dull , naïve 👍"])[0]
    encode = AutoTokenizer.from_pretrained(fetch(SMOLLM)).encode
    network = AutoModelForCausalLM.from_pretrained(fetch(SMOLLM), dtype=torch.float32)
    prompt = TEMPLATE.format("Wow.") + " a masterpiece\n\n" + TEMPLATE.format("dull , naïve 👍")
    expected = [plain_pass(network, encode(prompt), encode(prompt + word)) for word in words.values()]
    assert scores == pytest.approx(expected, abs=1e-3)


@pytest.fixture(scope="module")
def fitted():
    return PromptClassifier(TEMPLATE, WORDS, pretrained=needs_weights(SMOLLM)).fit(TEXTS, LABELS)


@pytest.fixture
def model(fitted):
    return clone(fitted)


# The cases that every text model shares. Those left out are for matrices, or have their own form above.
OWN = ("matrix_model", "integer_labels", "grid_search")
globals().update(
    {
        name: test
        for name, test in vars(shared).items()
        if name.startswith("test_") and not any(part in name for part in OWN)
    }
)


def test_texts_in_one_batch_score_as_they_do_alone(fitted):
    texts = [f"a {word} film" for word in ("good", "bad", "long", "dull", "fine", "new", "sad")]
    alone = np.concatenate([fitted.word_scores([text]) for text in texts])
    np.testing.assert_allclose(fitted.word_scores(texts), alone, atol=1e-4)


def test_a_pickle_holds_no_weights(fitted):
    assert len(pickle.dumps(fitted)) < 2000


def test_the_model_knows_english(fitted):
    model = load_causal_model()
    p = softmax(TypedPrompt(model).logits("The opposite of hot is"))
    assert model.pieces([p.argmax()]) == [" cold"] and p.max() > 0.3


def test_with_no_labels_it_sorts_real_reviews(model, rotten):
    dev = rotten[1].sample(60)
    assert model.fit(dev.texts[:20]).score(dev.texts[20:], [label[:3] for label in dev.labels[20:]]) > 0.7
