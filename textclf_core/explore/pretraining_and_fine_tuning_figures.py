"""Diagrams and plots for lesson 15, pretraining and fine-tuning."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from textclf_core.arrays import Array
from textclf_core.explore.diagrams import arrow, blank_canvas, box, label
from textclf_core.explore.figures import BLUE, GREEN, GREY, INK, ORANGE, RED, Picture, new_figure
from textclf_core.models.training import rate_factor


def draw_merges() -> Picture:
    """Draw three rounds of byte-pair encoding on three words, and what they do to a new word."""
    figure, axes = blank_canvas(height=3.3)
    label(
        axes,
        (4.8, 3.05),
        "Joining the commonest pair builds pieces that new words share",
        size=14,
        weight="bold",
    )
    rounds = {
        "letters": ("f u n", "u n f i t", "f i t", "u n f u n"),
        "u + n: 7 times": ("f un", "un f i t", "f i t", "un f un"),
        "f + un: 5 times": ("fun", "un f i t", "f i t", "un fun"),
        "i + t: 3 times": ("fun", "un f it", "f it", "un fun"),
    }
    for x, heading in zip(
        (2.7, 4.6, 6.5, 8.2), ("fun × 5", "unfit × 2", "fit × 1", "a new word"), strict=True
    ):
        label(axes, (x, 2.55), heading, weight="bold")
    for row, (name, words) in enumerate(rounds.items()):
        y, joined = 2.05 - 0.55 * row, name.partition(":")[0].replace(" + ", "")
        label(axes, (0.15, y), name, ha="left")
        for x, word in zip((2.7, 4.6, 6.5, 8.2), words, strict=True):
            left = x - 0.16 * len(word.replace(" ", ""))
            for piece in word.split():
                width = 0.32 * len(piece)
                colour = ORANGE if piece == joined else BLUE if len(piece) > 1 else GREY
                box(axes, (left + width / 2, y), piece, colour, size=(width - 0.06, 0.4))
                left += width
    alt = (
        "Fun, unfit and fit as letters, then with un, fun and it joined. The new word unfun becomes un, fun."
    )
    return Picture(figure, alt)


def draw_masking() -> Picture:
    """Draw an encoder that guesses a hidden token from both sides."""
    figure, axes = blank_canvas(height=3.4)
    label(axes, (4.8, 3.15), "A token that was taken out of the input cannot leak", size=14, weight="bold")
    for i, token in enumerate(["the", "striker", "[MASK]", "the", "ball", "hard"]):
        x, hidden = 1.3 + 1.4 * i, token == "[MASK]"
        box(axes, (x, 0.4), token, ORANGE if hidden else GREY)
        if not hidden:
            arrow(axes, (x, 0.68), (4.1 + (x - 4.1) * 0.12, 1.5), BLUE, lw=1.2)
    arrow(axes, (4.1, 0.68), (4.1, 1.5), ORANGE)
    box(axes, (4.1, 1.75), "the encoder's state at position 3", size=(3.3, 0.5))
    arrow(axes, (4.1, 2.02), (4.1, 2.35))
    box(axes, (4.1, 2.6), "softmax over the vocabulary", size=(3.3, 0.45))
    arrow(axes, (5.8, 2.6), (6.4, 2.6))
    box(axes, (7.8, 2.6), 'loss: −log P("kicked")', ORANGE, size=(2.7, 0.45))
    alt = "All of 'the striker [MASK] the ball hard' feeds the mask's state, which must predict 'kicked'."
    return Picture(figure, alt)


def plot_noise(losses: Mapping[str, Sequence[float]], words: int) -> Picture:
    """Plot losses on random text, beside the least that an honest model can expect."""
    figure, axes = new_figure(height=3)
    for (name, values), colour in zip(losses.items(), (RED, BLUE), strict=True):
        axes.plot(values, color=colour, label=name)
    axes.axhline(np.log(words), color=INK, ls=":", label=f"guessing: log {words}")
    axes.set(title="With its targets hidden, the encoder cannot cheat", xlabel="training step")
    axes.set(ylabel="loss on random text", ylim=(0, None))
    axes.legend(loc="center right")
    ends = ", and ".join(f"{values[-1]:.1f} for {name}" for name, values in losses.items())
    return Picture(figure, f"The loss on random text against the step. It ends at {ends}.")


def plot_pairs(cosines: Array, rows: Sequence[str], columns: Sequence[str]) -> Picture:
    """Draw the cosine of each text with each possible partner, and outline the true pairs."""
    figure, axes = new_figure(height=3.3)
    axes.imshow(cosines, cmap="Blues", aspect="auto", vmax=2 * cosines.max() - cosines.min())
    for (i, j), cosine in np.ndenumerate(cosines):
        outline = {"bbox": {"fc": "white", "ec": ORANGE, "lw": 2}} if i == j else {}
        label(axes, (j, i), f"{cosine:.2f}", **outline)
    axes.set_yticks(range(len(rows)), rows)
    axes.set_xticks(
        range(len(columns)), [text.replace(" ", "\n", 2).replace("\n", " ", 1) for text in columns]
    )
    axes.set(
        title="Each question has its largest cosine with its own answer", xlabel="answer", ylabel="question"
    )
    right = int((cosines.argmax(axis=1) == np.arange(len(rows))).sum())
    return Picture(
        figure, f"A grid of cosines. In {right} of {len(rows)} rows the true pair's is the largest."
    )


def draw_routes(layers: int = 12) -> Picture:
    """Draw which parts train when none, half or all of an encoder's layers do."""
    figure, axes = blank_canvas(height=4.1)
    label(
        axes,
        (4.8, 3.85),
        "The gradient goes only as far down as the lowest trained layer",
        size=14,
        weight="bold",
    )
    for i, (name, trained) in enumerate(
        {"Frozen": 0, "Top layers": layers // 2, "All layers": layers}.items()
    ):
        x, step = 1.5 + 3.1 * i, 2.16 / layers
        label(axes, (x, 3.42), name, weight="bold")
        box(axes, (x, 0.3), "embeddings", GREY, size=(1.7, 0.34))
        for layer in range(layers):
            colour = ORANGE if layer >= layers - trained else GREY
            box(axes, (x, 0.64 + step * layer), "", colour, size=(1.7, 0.7 * step)).set_boxstyle(
                "square,pad=0"
            )
        box(axes, (x, 2.98), "head", ORANGE, size=(1.7, 0.34))
        arrow(axes, (x - 1.05, 0.15), (x - 1.05, 3.15), BLUE)
        arrow(axes, (x + 1.05, 3.15), (x + 1.05, 2.72 - step * trained), RED)
        label(axes, (x - 1.22, 1.6), "forward", rotation=90, color=BLUE, size=11)
        label(axes, (x + 1.22, 2.8), "backward", rotation=270, color=RED, size=11)
    alt = (
        f"Three stacks of {layers} layers under a head. Only the head, the top half too, or all layers train."
    )
    return Picture(figure, alt)


def plot_schedule(rate: float, steps: int, warm_up: float) -> Picture:
    """Plot the learning rate that the training loop uses at each step."""
    figure, axes = new_figure(height=2.8)
    axes.plot(range(1, steps + 1), [rate * rate_factor(step, steps, warm_up) for step in range(steps)])
    axes.axvspan(0, warm_up * steps, color=GREEN, alpha=0.15)
    label(axes, (warm_up * steps / 2, 1.12 * rate), "warm-up")
    axes.set(title="The rate rises, holds and falls", xlabel="training step", ylabel="learning rate η")
    axes.set(xlim=(0, steps), ylim=(0, 1.25 * rate))
    axes.ticklabel_format(axis="y", style="plain")
    return Picture(figure, f"The learning rate rises to {rate:g}, holds until half-way, and falls to zero.")


def plot_costs(results: pd.DataFrame) -> Picture:
    """Plot each run's accuracy against its training time. `results` has model, accuracy and seconds."""
    figure, axes = new_figure(height=3.2)
    # Each has its colour from the lesson's learning curves, and from lesson 16's last picture.
    looks = {"Naive Bayes": (BLUE, "o"), "frozen E5": (ORANGE, "s"), "fine-tuned E5": (GREEN, "D")}
    for name, runs in results.groupby("model", sort=False):
        colour, marker = looks.get(str(name), (GREY, "^"))
        axes.plot(runs["seconds"], 100 * runs["accuracy"], marker, color=colour, ms=9, label=name, alpha=0.8)
    axes.set(title="Pretraining brings the gain, and fine-tuning adds little", xscale="log")
    axes.set(xlabel="seconds of processor time to train on our labels", ylabel="test accuracy (%)")
    axes.margins(0.1, 0.15)
    axes.xaxis.set_major_formatter("{x:g}")
    figure.legend(loc="outside right center", frameon=True)
    means = results.groupby("model", sort=False)["accuracy"].mean()
    scores = ", ".join(f"{name} {mean:.0%}" for name, mean in means.items())
    return Picture(figure, f"Accuracy against training time, on a log scale: {scores}.")
