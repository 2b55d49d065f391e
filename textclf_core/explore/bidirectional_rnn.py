"""Figures and explorers for lesson 08, bidirectional networks."""

from copy import deepcopy
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import torch
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence

from textclf_core.data.corpus import Corpus
from textclf_core.explore.diagrams import arrow, blank_canvas, box, label
from textclf_core.explore.figures import GREEN, GREY, NEGATIVE, ORANGE, POSITIVE, PURPLE, Picture, new_figure
from textclf_core.explore.kit.controls import choice, slider, text_box
from textclf_core.explore.kit.explorer import Explorer, Frame
from textclf_core.explore.kit.markup import chip, cut_note, paragraph, tint
from textclf_core.explore.recurrent_networks import known_examples, telling_words
from textclf_core.explore.recurrent_networks_figures import SMALL
from textclf_core.models.batching import UNK, is_word
from textclf_core.models.logistic_regression import LogisticRegression
from textclf_core.models.rnn import RNNClassifier

DIRECTIONS = {"forward": GREEN, "backward": PURPLE}
WAYS = ["the last column", "the last real token", "each direction's end", "each direction's end, packed"]
REVIEWS = ["a beautiful , moving start but a dull end", "a dull and silly film", "not bad at all"]


def draw_two_directions() -> Picture:
    """Draw two chains of states over one text, and the vector that their ends make."""
    figure, axes = blank_canvas(height=3.4)
    label(axes, (4.8, 3.18), "The two encoders finish at opposite ends", size=14, weight="bold")
    places = [2.0, 3.5, 5.0, 6.5]
    for i, (x, word) in enumerate(zip(places, ["not", "bad", "at", "all"], strict=True), start=1):
        box(axes, (x, 0.35), word, GREY, SMALL, style="italic")
        arrow(axes, (x - 0.25, 0.56), (x - 0.25, 1.0))
        arrow(axes, (x + 0.25, 0.56), (x + 0.25, 1.8))
        box(axes, (x - 0.25, 1.25), f"$\\overrightarrow{{h}}_{i}$", GREEN, (0.66, 0.5), fontsize=14)
        box(axes, (x + 0.25, 2.05), f"$\\overleftarrow{{h}}_{i}$", PURPLE, (0.66, 0.5), fontsize=14)
    for left, right in zip(places, places[1:], strict=False):
        arrow(axes, (left + 0.08, 1.25), (right - 0.58, 1.25), GREEN, lw=2.5)
        arrow(axes, (right - 0.08, 2.05), (left + 0.58, 2.05), PURPLE, lw=2.5)
    for y, name in zip((1.25, 2.05), DIRECTIONS, strict=True):
        label(axes, (0.7, y), name)
    vector = "$\\phi(d) = [\\overrightarrow{h}_4 \\,;\\, \\overleftarrow{h}_1]$"
    box(axes, (8.5, 1.25), vector, ORANGE, (1.9, 0.66), fontsize=14)
    arrow(axes, (6.58, 1.25), (7.55, 1.25), ORANGE)
    axes.plot([2.25, 2.25, 8.5], [2.32, 2.7, 2.7], color=ORANGE, lw=1.6)
    arrow(axes, (8.5, 2.7), (8.5, 1.58), ORANGE, shrinkA=0)
    return Picture(figure, "The forward state at the last token joins the backward state at the first.")


def plot_runs(runs: pd.DataFrame, column: str, title: str) -> Picture:
    """Plot one dot for each run's "plain" or "wrapped" accuracy, by its pooling and its directions."""
    figure, axes = new_figure(height=3.2, width=8.5)
    poolings = list(runs["pooling"].unique())
    for count, shift, marker, colour in [(1, -0.15, "o", GREEN), (2, 0.15, "D", PURPLE)]:
        part = runs[runs["directions"] == count]
        x = part["pooling"].map(poolings.index) + shift + 0.05 * (part["seed"] - part["seed"].mean())
        axes.plot(x, part[column], marker, color=colour, ms=9, label=["one", "two"][count - 1])
    axes.set_xticks(range(len(poolings)), poolings)
    axes.set(title=title, xlabel="pooling (a dot for each seed)", ylabel="validation accuracy")
    scores = runs[["plain", "wrapped"]].to_numpy()  # one scale for both, so that they can be compared
    axes.set(xlim=(-0.5, len(poolings) - 0.5), ylim=(scores.min() - 0.04, scores.max() + 0.04))
    axes.grid(axis="y", alpha=0.3)
    figure.legend(loc="outside right center", title="directions")
    means = runs.groupby(["pooling", "directions"], sort=False)[column].mean()
    told = "; ".join(f"{pooling} with {count}: {mean:.2f}" for (pooling, count), mean in means.items())
    return Picture(figure, f"{title}. Mean accuracy by pooling and number of directions: {told}.")


def explore_ends() -> Explorer:
    """Choose which states make a text's vector, and see which tokens each half of it depends on."""
    words = ["not", "bad", "at", "all"]
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        layer = nn.LSTM(1, 1, bidirectional=True).double()  # so its output is (positions, 2)

    def draw(way: str, padding: int) -> Frame:
        tokens = words + ["<pad>"] * padding
        x = torch.ones(len(tokens), 1, dtype=torch.float64, requires_grad=True)
        output, last = layer(x)[0], len(words) - 1
        packed = layer(pack_padded_sequence(x[:, None], torch.tensor([len(words)])))[1][0].flatten()
        vectors = [output[-1], output[last], [output[last, 0], output[0, 1]], packed]
        html, read = "", {}
        for (name, colour), half in zip(DIRECTIONS.items(), vectors[WAYS.index(way)], strict=True):
            used = (torch.autograd.grad(half, x, retain_graph=True)[0].flatten() != 0).tolist()
            read[name] = [token for token, is_used in zip(tokens, used, strict=True) if is_used]
            html += paragraph(f"The {name} half: <b>{'right' if read[name] == words else 'wrong'}</b>")
            for token, is_used in zip(tokens, used, strict=True):
                html += chip(token, "read" if is_used else "–", tint(colour, is_used))
        return Frame(read, html)

    controls = {"way": choice("take", WAYS), "padding": slider("padding", 3, 0, 6)}
    return Explorer(controls, draw, "The tokens that each half of a text's vector has read.")


def explore_directions(model: RNNClassifier, train: Corpus, text: str | None = None) -> Explorer:
    """Type a text, and see what each direction of a max-pooled network has gathered at each token.

    Each direction's half of the features gets a logistic regression of its own, fitted on `train`.
    """
    if not model.bidirectional or model.pooling != "max":
        raise ValueError('This explorer needs two directions and pooling="max".')
    model = deepcopy(model)
    network, last = model.network_.eval(), escape(str(model.classes_[-1]))
    examples = known_examples(model, REVIEWS) or telling_words(model)
    with torch.no_grad():
        features = torch.cat([network.features(batch) for batch in model.encode(train.texts).split(100)])
    probes: list[Any] = [
        make_pipeline(StandardScaler(), LogisticRegression()).fit(half.numpy(), train.labels)
        for half in features.chunk(2, dim=1)
    ]

    def draw(text: str) -> Frame:
        tokens = model.encode([text])
        if not is_word(tokens).any():
            return Frame({name: [] for name in DIRECTIONS}, paragraph("Type a text."))
        with torch.no_grad():
            so_far = [states[0].cummax(dim=0).values.numpy() for states in network.read(tokens)]
            verdict = network(tokens).softmax(dim=1)[0, -1].item()
        forward, backward = (probe.predict_proba(X)[:, -1] for probe, X in zip(probes, so_far, strict=True))
        backward, words, html = np.flip(backward), model.tokenizer(text), ""
        for word, number, *both in zip(words, tokens[0], forward, backward, strict=False):  # those it read
            html += '<span style="display:inline-grid;margin-bottom:8px">'
            for sign, p in zip("→←", both, strict=True):
                colour = tint(POSITIVE if p > 0.5 else NEGATIVE, 2 * p - 1)
                html += chip(word + "*" * int(number == UNK), f"{sign} {p:.2f}", colour)
            html += "</span>"
        caption = f"P({last}) so far, forward (→) and backward (←). A * marks an unknown word."
        html += paragraph(f"{caption}<br>The whole network says <b>{verdict:.2f}</b>.")
        html += cut_note(len(forward), len(words))
        return Frame({"forward": forward.tolist(), "backward": backward.tolist(), "verdict": verdict}, html)

    controls = {"text": text_box("text", examples[0] if text is None else text, examples)}
    return Explorer(controls, draw, "Each direction's verdict at each token.")
