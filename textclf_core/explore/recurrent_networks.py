"""Explorers for lesson 07, recurrent networks."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from html import escape
from typing import Any

import numpy as np
import torch
from sklearn.base import clone

from textclf_core.arrays import Array
from textclf_core.data.corpus import Corpus
from textclf_core.explore.figures import BLUE, GREEN, GREY, NEGATIVE, ORANGE, POSITIVE, new_figure
from textclf_core.explore.kit.controls import choice, slider, stops, text_box
from textclf_core.explore.kit.explorer import Explorer, Frame, SlowExplorer, Stopped
from textclf_core.explore.kit.live_loss import LiveLoss
from textclf_core.explore.kit.markup import chip, cut_note, paragraph, tint
from textclf_core.models.batching import UNK, is_word
from textclf_core.models.layers import recurrent_layer
from textclf_core.models.neural import NeuralModel, TrainingWarning
from textclf_core.models.rnn import RNNClassifier

CELL_NAMES = {"rnn": "plain", "lstm": "LSTM", "gru": "GRU"}
SIZE, FARTHEST = 32, 40  # of the untrained cells whose gradients are drawn
REVIEWS = ["a great cast , but the story is dull", "the story is dull , but a great cast", "not bad at all"]


def known_examples(model: NeuralModel, texts: Sequence[str]) -> list[str]:
    """Return a lesson's own example texts if the model knows most words of the first, and otherwise none."""
    tokens = model.encode(texts[:1])
    return list(texts) if (tokens == UNK).sum() <= is_word(tokens).sum() / 4 else []


def telling_words(model: Any) -> list[str]:
    """Return example texts from a classifier's own vocabulary: for each class, words that speak for it."""
    words = model.lexicon_.tokens[UNK + 1 :]
    best = np.argsort(-model.predict_log_proba(words), axis=0, kind="stable")[:4]  # (4, classes)
    return [" ".join(words[i] for i in column) for column in best.T[:4]]


def gradient_by_distance(layer: Any, x: torch.Tensor) -> Array:
    """Return the length of the last state's gradient at each input, from the last back, over the last's."""
    x = x.clone().requires_grad_()
    [gradient] = torch.autograd.grad(layer(x)[0][:, -1].sum(), x)  # (texts, positions, size)
    lengths = gradient.double().norm(dim=2).mean(dim=0).flip(0)
    return (lengths / lengths[0]).numpy()


def explore_gradients() -> Explorer:
    """Scale the recurrent weights of three untrained cells, open their gates, and see what gets back."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        layers: dict[str, Any] = {cell: recurrent_layer(cell, SIZE, SIZE) for cell in CELL_NAMES}
        x = 0.1 * torch.randn(4, FARTHEST + 1, SIZE)
    starts = {cell: deepcopy(layer.requires_grad_(False).state_dict()) for cell, layer in layers.items()}
    figure, axes = new_figure(height=3.2)
    axes.axhline(0, color=GREY, lw=1)
    looks = zip(CELL_NAMES.items(), (ORANGE, BLUE, GREEN), ("-", "--", ":"), strict=True)
    lines = {cell: axes.plot([], [], ls, color=colour, label=name)[0] for (cell, name), colour, ls in looks}
    powers = range(-15, 11, 5)
    axes.set_yticks(powers, [f"$10^{{{power}}}$" if power else "1" for power in powers])
    axes.set(xlim=(0, FARTHEST), ylim=(-16, 11), title="A gradient must survive every step on its way back")
    axes.set(xlabel="tokens back from the last", ylabel="length of the gradient\n(1 at the last token)")
    figure.legend(loc="outside right center", title="cell")

    def draw(scale: float, bias: float) -> Frame:
        sizes = {}
        for cell, layer in layers.items():
            layer.load_state_dict(starts[cell])
            layer.weight_hh_l0 *= scale
            if cell != "rnn":  # the second block is the LSTM's forget gate, and the GRU's update gate
                layer.bias_hh_l0[SIZE : 2 * SIZE] += bias
            sizes[cell] = gradient_by_distance(layer, x)
            lines[cell].set_data(range(FARTHEST + 1), np.log10(sizes[cell].clip(min=1e-45)))
        far = ", ".join(f"{name} <b>{sizes[cell][-1]:.1e}</b>" for cell, name in CELL_NAMES.items())
        return Frame(sizes, paragraph(f"{FARTHEST} tokens back: {far}"))

    controls = {
        "scale": slider("multiply U by", 1, 0.5, 8, 0.1),
        "bias": slider("forget or update bias", 0, -2, 6, 0.25),
    }
    alt = "The gradient's length against the distance back, on a log scale, for a plain cell, LSTM and GRU."
    return Explorer(controls, draw, alt, figure, moving=list(lines.values()))


def explore_training(model: RNNClassifier, train: Corpus, dev: Corpus) -> SlowExplorer:
    """Train a fitted model afresh with another cell or learning rate, beside its own loss curve."""
    recipe, train, dev = clone(model).set_params(progress=False), train[:], dev[:]
    figure, axes = new_figure(height=3)
    title = "The loss must first escape the level of guessing"
    LiveLoss(axes, {"loss": "the first run"}, title).update(model.history_, model.steps_)
    axes.lines[0].set(color=GREY, lw=1)
    live = LiveLoss(axes, {"loss": "this run"}, title)
    live.lines["loss"].set(color=BLUE)
    axes.axhline(np.log(len(model.classes_)), color=ORANGE, ls=":", label="guessing")
    figure.legend(loc="outside right center")

    def result(fitted: RNNClassifier) -> Frame:
        live.update(fitted.history_, fitted.steps_)
        axes.set_ylim(top=max(axes.get_ylim()[1], 1.2 * np.log(len(fitted.classes_))))
        accuracy, losses = fitted.score(dev.texts, dev.labels), list(fitted.history_["loss"])
        caption = (
            f"{CELL_NAMES[fitted.cell]} cell, η = {fitted.learning_rate:g}: {fitted.status_} "
            f"after {len(losses)} steps, <b>validation accuracy {accuracy:.1%}</b>"
        )
        return Frame({"accuracy": accuracy, "losses": losses, "status": fitted.status_}, paragraph(caption))

    def draw(show: Any, **settings: Any) -> Frame:
        fresh = clone(recipe).set_params(**settings)
        with warnings.catch_warnings(), suppress(Stopped):  # Stop keeps what was learnt
            warnings.simplefilter("ignore", TrainingWarning)  # the caption says how the run ended
            fresh.fit(train.texts, train.labels, callback=live.callback(show))
        return result(fresh)

    rates = sorted({0.0001, 0.001, 0.02, 0.1, 1, model.learning_rate})
    controls = {
        "cell": choice("cell", [(name, cell) for cell, name in CELL_NAMES.items()], model.cell),
        "learning_rate": stops("learning rate η", rates, model.learning_rate),
    }
    alt = "The training loss against the step, for the first run and the latest one."
    return SlowExplorer(controls, draw, alt, figure, first=result(model))


def explore_reading(model: RNNClassifier, text: str | None = None) -> Explorer:
    """Type a text, and see the last class's probability after each token. The model has one direction."""
    if model.bidirectional or model.pooling != "last":
        raise ValueError('A running verdict needs one direction and pooling="last".')
    model = deepcopy(model)
    network, last = model.network_.eval(), escape(str(model.classes_[-1]))
    examples = known_examples(model, REVIEWS) or telling_words(model)

    def draw(text: str) -> Frame:
        tokens = model.encode([text])
        with torch.no_grad():
            running = network.head(network.states(tokens)[is_word(tokens)]).softmax(dim=1)[:, -1].tolist()
        words, chips = model.tokenizer(text), ""
        for word, number, p in zip(words, tokens[0], running, strict=False):  # only the tokens that it read
            colour = tint(POSITIVE if p > 0.5 else NEGATIVE, 2 * p - 1)
            chips += chip(word, f"{p:.2f}" + (" (unknown)" if number == UNK else ""), colour)
        caption = f"Under each token: P({last}) if the text stopped there." if words else "Type a text."
        return Frame({"running": running}, chips + paragraph(caption) + cut_note(len(running), len(words)))

    controls = {"text": text_box("text", examples[0] if text is None else text, examples)}
    return Explorer(controls, draw, "The network's verdict after each token.")
