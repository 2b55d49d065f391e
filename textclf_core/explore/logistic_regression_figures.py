"""Still figures for lesson 04, logistic regression."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import expit, logit

from textclf_core.arrays import Array
from textclf_core.explore.any_corpus import as_written
from textclf_core.explore.diagrams import blank_canvas, box, label
from textclf_core.explore.figures import BLUE, GREEN, GREY, INK, ORANGE, RED, Picture, new_figure


def plot_sigmoid() -> Picture:
    """Plot the log-odds of a probability, and the sigmoid that undoes it."""
    figure, (left, right) = new_figure(2, height=3.2)
    z, marked = np.linspace(-6, 6, 200), np.array([0.1, 0.5, 0.9])
    left.plot(expit(z), z, color=ORANGE)
    left.plot(marked, logit(marked), "o", color=INK)
    left.set(title="Log-odds stretch (0, 1) over the line", xlabel="probability p", ylabel="log-odds z")
    right.plot(z, expit(z))
    right.plot(logit(marked), marked, "o", color=INK)
    right.set(title="The sigmoid squeezes it back", xlabel="score z", ylabel="probability σ(z)")
    for p in marked:
        note = f"σ({logit(p):.2g}) = {p}".replace("-", "−")
        right.annotate(note, (logit(p), p), (10, -10), textcoords="offset points")
    return Picture(figure, "The log-odds curve and its mirror image, the S-shaped sigmoid.")


def draw_joint_features() -> Picture:
    """Draw one long weight vector above the joint features of one document with each of three classes."""
    figure, axes = blank_canvas(height=3.2)
    label(axes, (4.8, 2.98), "Each class switches on its own block of weights", size=14, weight="bold")
    weights, features = np.array([[2, -1], [-1, 2], [0, 1]]), np.array([2, 1])
    label(axes, (1.1, 1.8), "weights $w$")
    label(axes, (8.6, 1.8), "$w \\cdot \\phi(d, c)$")
    for c, (topic, colour) in enumerate((("sport", BLUE), ("politics", ORANGE), ("business", GREEN))):
        middle, row = 3.0 + 1.85 * c, 1.2 - 0.46 * c
        label(axes, (middle, 2.53), topic, weight="bold")
        label(axes, (1.1, row), f"$\\phi(d,$ {topic}$)$")
        label(axes, (8.6, row), f"{weights[c] @ features}", weight="bold")
        for t, word in enumerate(("goal", "vote")):
            x = middle + 0.82 * (t - 0.5)
            label(axes, (x, 2.2), word, style="italic")
            box(axes, (x, 1.8), f"{weights[c, t]}".replace("-", "−"), colour, size=(0.76, 0.38))
            for other in range(3):
                value, shade = (features[t], colour) if other == c else (0, "#CCCCCC")
                box(axes, (x, 1.2 - 0.46 * other), f"{value}", shade, size=(0.76, 0.38))
    return Picture(figure, "Six weights in three blocks. Each class's feature vector fills only its block.")


def plot_cross_entropy() -> Picture:
    """Plot one document's loss against the probability of its true class, and against its score."""
    figure, (left, right) = new_figure(2, height=3.2)
    p = np.linspace(0.005, 1, 300)
    left.plot(p, -np.log(p), color=RED)
    for point, note, rise in ((0.01, "sure and wrong", 0), (0.5, "no idea", 24), (0.9, "right", 10)):
        left.plot(point, -np.log(point), "o", color=INK)
        shift = (-28, rise) if rise else (10, -4)
        left.annotate(
            f"{note}: {-np.log(point):.2f}", (point, -np.log(point)), shift, textcoords="offset points"
        )
    left.set(title="Confident mistakes cost most", xlabel="probability of the true class", ylabel="loss")
    z = np.linspace(-5, 5, 200)
    right.plot(z, -np.log(expit(z)), color=RED)
    right.text(-2.6, 3.4, "slope near −1")
    right.text(2, 0.45, "slope near 0")
    right.set(title="The slope is never steeper than 1", xlabel="score z of a positive review", ylabel="loss")
    return Picture(figure, "The loss soars as the true class's probability nears 0, and is 0 when it is 1.")


def plot_descents(losses: Mapping[str, Sequence[float]]) -> Picture:
    """Plot the training loss after each pass over the data, for several ways to descend."""
    figure, axes = new_figure(height=3.2, width=8.4)
    for (name, curve), marker in zip(losses.items(), "os^D", strict=False):
        axes.plot(curve, marker=marker, ms=5, label=name)
    axes.locator_params(axis="x", integer=True)
    axes.set(title="Many rough steps beat a few exact ones", xlabel="epochs", ylabel="training loss")
    axes.set_ylim(0, 0.75)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return Picture(figure, "The loss of batch descent falls far more slowly than that of stochastic descent.")


def plot_runaway(paths: Mapping[str, Array]) -> Picture:
    """Plot the length of the weight vector along paths of shape (steps, weights)."""
    figure, axes = new_figure(height=3.1, width=7.5)
    for (name, path), colour, style in zip(paths.items(), (RED, BLUE), ("-", "--"), strict=True):
        axes.semilogx(range(1, len(path)), np.linalg.norm(path[1:], axis=1), style, color=colour, label=name)
    axes.set(title="On separable data only a penalty stops the weights", xlabel="steps", ylabel="length ‖w‖")
    axes.legend()
    return Picture(figure, "Without a penalty the weights grow for ever. With one they level off.")


def plot_calibration(probabilities: Mapping[str, Array], truth: Array, label: object = "positive") -> Picture:
    """Plot the share of `label` in each tenth of two models' P(label), and the tenths' sizes."""
    label = as_written(label)
    figure, (left, right) = new_figure(2, height=3.4)
    left.plot([0, 1], [0, 1], ":", color=GREY, label="calibrated")
    for (name, p), colour, side in zip(probabilities.items(), (BLUE, ORANGE), (-1, 1), strict=True):
        tenth = np.minimum(10 * p, 9).astype(int)
        used, sizes = np.unique(tenth, return_counts=True)
        claimed, observed = ([values[tenth == i].mean() for i in used] for values in (p, truth))
        left.plot(claimed, observed, "o-" if side < 0 else "s--", color=colour)
        right.bar(used / 10 + 0.05 + 0.02 * side, sizes / len(p), 0.04, color=colour, label=name)
    left.set(title="Nearer the diagonal is better", xlabel=f"predicted P({label})")
    left.set_ylabel(f"share really {label}")
    right.set(title="Naive Bayes is nearly always sure", xlabel=f"predicted P({label})")
    right.set_ylabel("share of reviews")
    left.legend()
    right.legend(loc="upper center")
    return Picture(figure, "Logistic regression keeps near the diagonal. Naive Bayes crowds at 0 and 1.")
