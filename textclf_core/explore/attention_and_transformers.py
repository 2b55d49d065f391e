"""Explorers for lesson 14, attention and transformers."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from html import escape
from typing import Any

import numpy as np
import torch
from scipy.special import softmax

from textclf_core.explore.diagrams import arrow, label
from textclf_core.explore.figures import BLUE, GREEN, GREY, INK, NEGATIVE, ORANGE, POSITIVE, new_figure
from textclf_core.explore.kit.controls import choice, slider, stops, text_box
from textclf_core.explore.kit.explorer import Explorer, Frame
from textclf_core.explore.kit.markup import cut_note, paragraph, tint, weighted_words
from textclf_core.models.transformer import Encoder
from textclf_core.text.tokenizer import tokenize

KEYS = {"not": (2, 0), "very": (0, 2), "bad": (-1.6, 1.2), "film": (-1.2, -1.6)}
VALUES = [(-0.8, 0.8), (0.6, 0.9), (0.9, -0.6), (-0.5, -0.8)]
MOST_SHUFFLED = 10


def explore_query() -> Explorer:
    """Turn and stretch a query among four keys, and watch the weights and the mean of the values."""
    keys, values = np.array(list(KEYS.values())), np.array(VALUES)
    figure, (left, middle, right) = new_figure(3, height=3.7)
    for axes, points, colour, reach in ((left, keys, BLUE, 2.8), (right, values, GREEN, 1.3)):
        axes.plot(*points.T, "o", color=colour)
        for word, point in zip(KEYS, points, strict=True):
            axes.annotate(
                word, point, (0, 7 if point[1] > 0 else -16), textcoords="offset points", ha="center"
            )
        axes.set(xlim=(-reach, reach), ylim=(-reach, reach), xlabel="entry 1", ylabel="entry 2", aspect=1)
    for key in keys:
        left.plot([0, key[0]], [0, key[1]], color=BLUE, lw=1)
    pointer = arrow(left, (0, 0), (1, 0), ORANGE, lw=3, shrinkA=0, shrinkB=0)
    bars = middle.bar(list(KEYS), 1, color=GREY)
    pulls = [right.plot([], [], color=GREEN, alpha=0.5)[0] for _ in KEYS]
    [result] = right.plot([], [], "*", color=ORANGE, mec=INK, ms=20)
    [sample] = left.plot([], [], ">-", color=ORANGE, lw=3, ms=9)  # stands for the arrow in the legend
    names = [r"the query $\mathbf{q}$", "the result $h$"]
    figure.legend([sample, result], names, loc="outside lower center", ncols=2)
    left.set_title("A query among keys")
    middle.set(title="picks the weights", xlabel="token", ylabel="weight", ylim=(0, 1))
    right.set_title("that mix the values")

    def draw(angle: int, length: float) -> Frame:
        query = length * np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        weights = softmax(keys @ query)
        mean = weights @ values
        pointer.set_positions((0, 0), tuple(query + 1e-9))  # an arrow of no length has no direction
        result.set_data(*mean[:, None])
        for bar, pull, value, weight in zip(bars, pulls, values, weights, strict=True):
            bar.set_height(weight)
            pull.set(data=np.column_stack([mean, value]), linewidth=10 * weight)
        scores = ", ".join(f"{word} {score:+.1f}" for word, score in zip(KEYS, keys @ query, strict=True))
        caption = paragraph(f"Scores <b>q</b> · <b>k</b>: {scores}")
        return Frame({"query": query, "weights": weights, "mean": mean}, caption)

    controls = {
        "angle": slider("query's angle", 20, 0, 360, 10),
        "length": slider("query's length", 1, 0, 2.5, 0.5),
    }
    alt = "A query and four keys, the four weights, and the weighted mean of four values."
    return Explorer(controls, draw, alt, figure, moving=[pointer, *bars, *pulls, result])


def explore_scale() -> Explorer:
    """Give random queries and keys more entries, and watch the softmax freeze unless it is scaled."""
    sizes, divisors = [1, 4, 16, 64, 256, 1024], {"nothing": 0, "√dₖ": 0.5, "dₖ": 1}
    random = np.random.default_rng(0)
    products = random.standard_normal((200, 1, 1024)) * random.standard_normal((200, 8, 1024))
    dots = {size: products[:, :, :size].sum(axis=2) for size in sizes}  # each (queries, keys)
    figure, (left, right) = new_figure(2, height=3.3)
    bars = left.bar(range(1, 9), 1, color=BLUE)
    left.set(title="One query's weights", xlabel="key", ylabel="weight", ylim=(0, 1), xticks=range(1, 9))
    for (name, power), style in zip(divisors.items(), ("--", "-", ":"), strict=True):
        largest = [softmax(dots[size] / size**power, axis=1).max(axis=1).mean() for size in sizes]
        right.semilogx(sizes, largest, style, label=f"÷ {name}")
    right.set(title="Only √dₖ keeps the softmax steady", ylabel="largest weight, on average", ylim=(0, 1))
    right.set_xticks(sizes, map(str, sizes))
    right.set_xlabel("entries in a key, $d_k$")
    right.minorticks_off()
    right.legend()
    [marker] = right.plot([], [], "o", color=INK, ms=9)

    def draw(size: int, divisor: str) -> Frame:
        scores = dots[size] / size ** divisors[divisor]
        weights = softmax(scores, axis=1)
        for bar, weight in zip(bars, weights[0], strict=True):
            bar.set_height(weight)
        marker.set_data([size], [weights.max(axis=1).mean()])
        slope = np.median((weights * (1 - weights)).max(axis=1))
        caption = (
            f"Over 200 random queries, the scores have a standard deviation of <b>{scores.std():.2f}</b>. "
            f"For a typical query, the steepest slope a(1 − a) is <b>{slope:.2g}</b>."
        )
        return Frame({"spread": scores.std(), "slope": slope}, paragraph(caption))

    controls = {"size": stops("entries dₖ", sizes, 64), "divisor": choice("divide by", list(divisors))}
    alt = "The softmax of eight random scores, and its largest weight against the size of the keys."
    return Explorer(controls, draw, alt, figure, moving=[*bars, marker])


def explore_order() -> Explorer:
    """Shuffle a sentence, and compare each token's vector before and after, in an untrained encoder."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        ordered = Encoder(MOST_SHUFFLED + 1, MOST_SHUFFLED, size=8, heads=1, layers=1).requires_grad_(False)
    encoders = {"off": deepcopy(ordered), "on": ordered}
    encoders["off"].positions.weight.zero_()

    def draw(text: str, shuffle: int, positions: str) -> Frame:
        tokens = tokenize(text)
        words = tokens[:MOST_SHUFFLED]
        if not words:
            return Frame({"change": 0.0}, paragraph("Type a few words."))
        numbers = torch.tensor([1 + words.index(word) for word in words])
        order = np.random.default_rng(shuffle).permutation(len(words))
        before, after = encoders[positions](torch.stack([numbers, numbers[order]]))
        change = (before.mean(dim=0) - after.mean(dim=0)).norm().item()
        html = _strips(words, before) + _strips([words[i] for i in order], after)
        html += paragraph(f"Shuffling moved the mean vector by <b>{change:.3f}</b>.")
        return Frame({"change": change, "order": order}, html + cut_note(len(words), len(tokens)))

    controls = {
        "text": text_box(
            "sentence", "funny , not boring", examples=["not bad at all", "the dog bit the man"]
        ),
        "shuffle": slider("shuffle", 2, 0, 9),
        "positions": choice("position embeddings", list(encoders)),
    }
    return Explorer(controls, draw, "Each token's vector as a strip of colours, before and after a shuffle.")


def _strips(words: list[str], vectors: torch.Tensor) -> str:
    """Return a row of words, each above its vector in colours, and then their mean."""
    row = ""
    for name, vector in zip(
        [*map(escape, words), "<b>mean</b>"], [*vectors, vectors.mean(dim=0)], strict=True
    ):
        tints = (tint(POSITIVE if x > 0 else NEGATIVE, x) for x in vector.tolist())
        cells = "".join(f'<span style="width:14px;height:30px;background:{each}"></span>' for each in tints)
        strip = f'<span style="display:flex;border:1px solid #888">{cells}</span>'
        row += f'<span style="display:inline-block;text-align:center;margin:4px 8px">{name}{strip}</span>'
    return paragraph(row)


def explore_head(taggers: Mapping[str, Any], words: Sequence[str], stranger: str = "film") -> Explorer:
    """Type a text in the made-up language, and see one head's weights and each token's tag."""
    taggers, words = deepcopy(dict(taggers)), list(words)
    most = next(iter(taggers.values())).encoder.positions.num_embeddings
    figure, axes = new_figure(height=3.7, width=7.2)
    image = axes.imshow(np.eye(most), cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    axes.set(title="Each row shows where one token looks", xticks=[], yticks=[])
    axes.set_xlabel("key: the token looked at", labelpad=24)
    axes.set_ylabel("query: the token that looks", labelpad=52)
    figure.colorbar(image, label="weight")
    rows = [label(axes, (-0.6, i), "", ha="right", in_layout=False) for i in range(most)]
    columns = [label(axes, (i, most - 0.35), "", va="top", in_layout=False) for i in range(most)]

    def draw(text: str, network: str) -> Frame:
        typed = tokenize(text)
        known = [word if word in words else stranger for word in typed[:most]]
        tokens = torch.tensor([[words.index(word) for word in known or [stranger]]])
        with torch.no_grad():
            weights = taggers[network].encoder.attention_maps(tokens)[0, 0, 0, : len(known), : len(known)]
            tags = taggers[network](tokens)[0, : len(known)].argmax(dim=1).sub(2).tolist()  # from −2 to +2
        image.set_data(np.pad(weights.numpy(), (0, most - len(known))))
        for i, names in enumerate(zip(rows, columns, strict=True)):
            for name in names:
                name.set_text(known[i] if i < len(known) else "")
        html = paragraph("The tag that the network predicts for each token:") + weighted_words(known, tags)
        if known != typed[:most]:
            html += paragraph(escape(f"It knows {', '.join(words[1:])}. Other words became “{stranger}”."))
        return Frame({"weights": weights.numpy(), "tags": tags}, html + cut_note(len(known), len(typed)))

    examples = ["not bad film bad", "very good not good very bad not bad"]
    controls = {
        "text": text_box("text", "not bad film very good film not good", examples=examples),
        "network": choice("network", list(taggers)),
    }
    alt = "A grid of one head's attention weights, and each token's predicted tag."
    return Explorer(controls, draw, alt, figure, moving=[image, *rows, *columns])
