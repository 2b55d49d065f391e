"""The learning-rate explorers of lesson 04: gradient descent on two weights, and on real text."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba

from textclf_core.arrays import Array
from textclf_core.data.corpus import Corpus
from textclf_core.explore.figures import GREEN, GREY, INK, ORANGE, PURPLE, RED, SKY, new_figure
from textclf_core.explore.kit.controls import log_slider, stops
from textclf_core.explore.kit.explorer import Explorer, Frame
from textclf_core.explore.kit.markup import paragraph
from textclf_core.models.labels import encode_labels
from textclf_core.models.logistic_regression import descend
from textclf_core.models.losses import loss_and_gradient
from textclf_core.text.bag_of_words import BagOfWords

COLOURS = {"too small": ORANGE, "about right": GREEN, "too large": RED, "diverged": PURPLE}


def diagnose(losses: Array, least: float, slack: float, eta: float, lam: float) -> tuple[str, str]:
    """Return a verdict on a run of gradient descent, and a line of HTML that gives the reason.

    A run is good enough if it ends within `slack` of `least`, the lowest loss that it could reach.
    """
    rises, steps = int((np.diff(losses) > 1e-9).sum()), len(losses) - 1
    if eta * lam > 2 and losses[-1] > losses[:-1].max():
        verdict = "diverged"
        reason = f"ηλ = {eta * lam:.3g} is over 2, so each step multiplies w by about −{eta * lam - 1:.3g}"
    elif rises:
        verdict, reason = "too large", f"The loss went up on {rises} of {steps} steps, but it is bounded"
    elif losses[-1] > least + slack:
        verdict, reason = "too small", f"Every step helps, but a better η reaches {least:.3g}"
    else:
        verdict, reason = "about right", f"The loss never rises, and ends near the best, {least:.3g}"
    change = f"Loss {losses[0]:.3g} → {losses[-1]:.3g}"
    return verdict, paragraph(f"η = {eta:.3g}: <b>{verdict}.</b> {reason}. {change}.")


def _banner(axes: Any) -> Any:
    look = {"size": 14, "weight": "bold", "ha": "right", "backgroundcolor": "white"}
    return axes.text(0.97, 0.9, "", transform=axes.transAxes, **look)


def explore_surface(X: Array, y: Array, lam: float = 0.0, steps: int = 30) -> Explorer:
    """Move η, and watch gradient descent cross the loss surface of two weights with no bias."""
    X, y, start = np.array(X, dtype=float), np.array(y), np.array([-1.5, -1.0])

    def measure(w: Array) -> tuple[float, Array]:
        loss, gradient, _ = loss_and_gradient(w[None], np.zeros(1), X, y, lam)
        return loss, gradient[0]

    def walk(eta: float, steps: int) -> tuple[Array, Array]:
        w, path, losses = start, [], []
        for _ in range(steps + 1):
            loss, gradient = measure(w)
            path.append(w)
            losses.append(loss)
            w = w - eta * gradient
        return np.array(path), np.array(losses)

    best = walk(1.0, 600)[0][-1]
    least = measure(best)[0]
    figure, (left, right) = new_figure(2, height=3.7, width_ratios=(1.35, 1))
    across, up = np.linspace(-3, 5, 65), np.linspace(-4, 3, 57)
    surface = [[measure(np.array([w1, w2]))[0] for w1 in across] for w2 in up]
    levels = least + np.array([0, 0.005, 0.02, 0.05, 0.12, 0.25, 0.5, 1, 2, 4, 9])
    left.contourf(across, up, surface, levels, colors=[to_rgba(SKY, 0.05 * i) for i in range(10)])
    lines = left.contour(across, up, surface, levels[1:], colors=GREY, linewidths=0.6)
    left.clabel(lines, levels[5:8], fmt="%.1f", fontsize=11, colors=INK)
    left.plot(*start, "s", color=INK, ms=8)
    left.annotate("start", start, (-36, -4), textcoords="offset points")
    [star] = left.plot(*best, "*", color=INK, mec="white", ms=17, zorder=5)
    left.set(xlim=(-3, 5), ylim=(-4, 3), xlabel="weight of funny", ylabel="weight of dull")
    left.set_title(f"Descent seeks the lowest loss ★{f', λ = {lam}' if lam else ''}")
    right.set(title="How much loss is left to lose?", xlabel="step", ylabel="loss − lowest loss")
    right.set(yscale="log", xlim=(-1, steps + 1), ylim=(5e-5, 1e8 if lam else 1e3))
    [trail], [curve] = left.plot([], [], "o-", ms=4, lw=1.4), right.plot([], [], "o-", ms=4, lw=1.6)
    banner = _banner(right)

    def draw(eta: float) -> Frame:
        path, losses = walk(eta, steps)
        verdict, caption = diagnose(losses, least, 0.01, eta, lam)
        trail.set_data(*path[np.abs(path).max(axis=1) < 1e4].T)  # the rest is far off the map
        curve.set_data(range(steps + 1), np.maximum(losses - least, 1e-4))
        banner.set_text(verdict)
        trail.set_color(COLOURS[verdict])
        curve.set_color(COLOURS[verdict])
        return Frame({"path": path, "losses": losses, "least": least, "verdict": verdict}, caption)

    alt = "The path of gradient descent over contours of the loss, and the loss that is left after each step."
    control = log_slider(
        "η with a penalty" if lam else "learning rate η", 2.5 / lam if lam else 0.3, 0.01, 100, 0.05
    )
    return Explorer({"eta": control}, draw, alt, figure, moving=[trail, star, curve, banner])


def explore_learning_rate(train: Corpus, size: int = 1000, steps: int = 40) -> Explorer:
    """Move η and λ, and watch the loss of batch descent on the first `size` training texts."""
    train = train[:size]
    X = BagOfWords(weighting="binary").fit_transform(train.texts)
    y = encode_labels(train.labels, len(train))[1]

    @cache
    def run(eta: float, lam: float) -> Array:
        return np.array(descend(X, y, lam, eta, steps)[2])

    penalties, landmarks = (0.0, 0.001, 0.01, 0.1), {0.1: ":", 2.0: "--", 3.0: "-"}
    known = {lam: [run(eta, lam) for eta in landmarks] for lam in penalties}
    least = {lam: min(run(eta, lam)[-1] for eta in (0.5, 1.0, 1.5, 2.0, 2.5)) for lam in penalties}
    figure, (near, far) = new_figure(2, height=3.6, width_ratios=(1.35, 1))
    guessing = np.log(y.max() + 1)  # the loss at the start
    close_up = min(0.45 * guessing, 0.9 * least[0]), 2.1 * guessing
    near.set(title="Close up: crawl, fall or bounce", ylim=close_up)
    far.set(title="From afar: bounce or explode", yscale="log", ylim=(0.1, 1e12))
    for axes in (near, far):
        axes.set(xlabel="step", ylabel="training loss J", xlim=(0, steps))
    guides = [
        near.plot([], [], line, color=GREY, lw=1.1, label=f"η = {eta:g}")[0]
        for eta, line in landmarks.items()
    ]
    figure.legend(loc="outside lower left", ncols=3, borderaxespad=0.1)
    curves = [axes.plot([], [], lw=2.6)[0] for axes in (near, far)]
    banner = _banner(far)

    def draw(eta: float, lam: float) -> Frame:
        losses = run(eta, lam)
        verdict, caption = diagnose(losses, least[lam], (losses[0] - least[lam]) / 4, eta, lam)
        for guide, other in zip(guides, known[lam], strict=True):
            guide.set_data(range(len(other)), other)
        for curve, ceiling in zip(curves, (1e3, np.inf), strict=True):
            curve.set_data(range(len(losses)), np.minimum(losses, ceiling))
            curve.set_color(COLOURS[verdict])
        banner.set_text(verdict)
        return Frame({"losses": losses, "verdict": verdict}, caption)

    controls = {
        "eta": log_slider("η on real text", 1, 0.01, 100, 0.05),
        "lam": stops("penalty λ", penalties, 0),
    }
    alt = "The training loss after each step, close up and on a logarithmic scale."
    return Explorer(controls, draw, alt, figure, moving=[*guides, *curves, banner])
