"""Figures for lesson 14, attention and transformers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle
from matplotlib.ticker import NullLocator, StrMethodFormatter

from textclf_core.explore.diagrams import arrow, blank_canvas, box, label
from textclf_core.explore.figures import BLUE, GREEN, GREY, ORANGE, PURPLE, Picture, new_figure


def _titled(title: str, height: float) -> Any:
    figure, axes = blank_canvas(height=height)
    label(axes, (4.8, height - 0.25), title, size=14, weight="bold")
    return figure, axes


def draw_three_routes() -> Picture:
    """Draw how information from the first token reaches the last, in an RNN, a CNN and attention."""
    figure, axes = _titled("How can “boring” find out about “never”?", 3.1)
    panels = {"RNN": "one step for each token", "CNN": "only within its window", "attention": "directly"}
    for panel, (name, note) in enumerate(panels.items()):
        xs = 0.42 + 3.2 * panel + 0.6 * np.arange(5)
        label(axes, (xs[2], 2.35), name, weight="bold")
        label(axes, (xs[2], 0.2), note)
        for i, (x, word) in enumerate(zip(xs, ["never", "in", "any", "way", "boring"], strict=True)):
            label(axes, (x, 0.65), word, weight="bold" if i in (0, 4) else "normal", size=11)
            box(axes, (x, 1.85), "", ORANGE if i == 4 else GREY, size=(0.3, 0.3))
            if name == "RNN":
                arrow(axes, (x, 0.8), (x, 1.7), GREY if i else ORANGE)
                if i:
                    arrow(axes, (x - 0.47, 1.85), (x - 0.13, 1.85), ORANGE, mutation_scale=11)
            elif name == "attention" or i >= 2:
                end = (xs[4] - 0.05 * (4 - i), 1.68)
                arrow(axes, (x, 0.8), end, GREY if i else ORANGE, lw=1.3 if i else 3, mutation_scale=11)
    return Picture(figure, "An RNN passes a state along, a CNN sees a window, and attention sees all.")


def draw_attention() -> Picture:
    """Draw one token's query meeting three keys, and the weighted mean of the three values."""
    figure, axes = _titled("The query meets every key, and gathers the values", 3.7)
    headings = [(0.55, "token"), (1.8, "key"), (3.5, "score"), (5.3, "weight"), (6.75, "value")]
    for x, heading in headings:
        label(axes, (x, 3), heading, weight="bold")
    for j, (word, weight) in enumerate({"not": 0.8, "very": 0.1, "bad": 0.1}.items(), start=1):
        y = 3.15 - 0.65 * j
        label(axes, (0.55, y), word)
        box(axes, (1.8, y), rf"$\mathbf{{k}}_{j}$", BLUE, size=(0.7, 0.45), fontsize=14)
        arrow(axes, (2.15, y), (2.95, y))
        box(axes, (3.5, y), rf"$\mathbf{{q}}_3 \cdot \mathbf{{k}}_{j}$", GREY, size=(1.1, 0.45), fontsize=14)
        arrow(axes, (4.05, y), (4.3, y), mutation_scale=10)
        label(axes, (5.3, y), f"{weight}", size=14)
        label(axes, (5.95, y), "×", size=16)
        box(axes, (6.75, y), rf"$\mathbf{{v}}_{j}$", GREEN, size=(0.7, 0.45), fontsize=14)
        arrow(axes, (7.1, y), (8.1, 2.25 - 0.2 * j), GREEN, lw=1 + 4 * weight)
    box(axes, (4.52, 1.85), "softmax", GREY, size=(0.42, 1.75), rotation=90)
    box(
        axes, (3.5, 0.33), r"the query $\mathbf{q}_3$ of “bad” meets all three keys", ORANGE, size=(4.2, 0.45)
    )
    arrow(axes, (3.5, 0.55), (3.5, 0.98), ORANGE)
    box(axes, (8.8, 1.85), "the sum $h_3$:\n“bad”, in\nits context", ORANGE, size=(1.35, 1.05))
    return Picture(figure, "A query is scored against three keys. A softmax gives weights for three values.")


def draw_masks() -> Picture:
    """Draw which keys each query may see, with padding and in a language model."""
    figure, panels = new_figure(2, height=3.5)
    masks = {
        "Padding: hide the filler": (["not", "very", "bad", "<pad>"], np.tile([1, 1, 1, 0], (4, 1))),
        "Causal: hide the future": (["not", "very", "bad", "."], np.tri(4)),
    }
    for axes, (title, (words, visible)) in zip(panels, masks.items(), strict=True):
        for (i, j), seen in np.ndenumerate(visible):
            colour = to_rgba(BLUE, 0.3) if seen else "#eeeeee"
            axes.add_patch(Rectangle((j - 0.5, i - 0.5), 1, 1, fc=colour, ec="white", lw=2))
            label(axes, (j, i), "score" if seen else "−∞")
        axes.set_xticks(range(4), words)
        axes.set_yticks(range(4), words)
        axes.set(title=title, xlabel="key j", ylabel="query i", xlim=(-0.5, 3.5), ylim=(3.5, -0.5))
    return Picture(figure, "Two grids of scores. One hides its last column, and one all above its diagonal.")


def draw_heads() -> Picture:
    """Draw three heads side by side, joined and mixed."""
    figure, axes = _titled("Several small attentions run side by side", 3.1)
    box(axes, (0.7, 1.35), "$X$\n$n \\times D$", GREY, size=(1, 0.9))
    for head, colour in enumerate((BLUE, GREEN, PURPLE)):
        y = 2.15 - 0.8 * head
        arrow(axes, (1.2, 1.6 - 0.25 * head), (1.9, y), colour)
        own = r"its own $\mathbf{Q}$, $\mathbf{K}$ and $\mathbf{V}$"
        box(axes, (3.6, y), f"head {head + 1}: {own}", colour, size=(3.4, 0.55))
        arrow(axes, (5.3, y), (6.1, 1.6 - 0.25 * head), colour)
        place = (6.15 + 0.4 * head, 0.9)
        axes.add_patch(Rectangle(place, 0.4, 0.9, fc=to_rgba(colour, 0.3), ec=colour, lw=1.6))
    label(axes, (6.75, 2.05), "concatenate")
    label(axes, (6.75, 0.6), r"$n \times H d_k$")
    arrow(axes, (7.35, 1.35), (8.35, 1.35))
    label(axes, (7.85, 1.6), r"$\times\, W_O$")
    box(axes, (8.9, 1.35), "output\n$n \\times D$", ORANGE, size=(1.05, 0.9))
    return Picture(figure, "The input goes to three heads, whose results are joined and then mixed.")


def draw_block() -> Picture:
    """Draw a transformer block, with its two residual paths."""
    figure, axes = _titled("A block: gather from the others, then think alone", 2.9)
    parts = [("attention", ORANGE, "between tokens"), ("MLP", BLUE, "each token alone")]
    for left, (name, colour, note) in zip((0.55, 4.85), parts, strict=True):
        arrow(axes, (left, 1.85), (left + 2.55, 1.85), GREEN, lw=3)
        label(axes, (left + 1.4, 2.1), "residual path", color=GREEN)
        axes.plot([left + 0.25] * 2, [1.85, 0.9], color=GREY, lw=1.6)
        arrow(axes, (left + 0.22, 0.9), (left + 0.75, 0.9))
        box(axes, (left + 1.5, 0.9), name, colour, size=(1.5, 0.65))
        label(axes, (left + 1.5, 0.33), note)
        axes.plot([left + 2.25, left + 2.75], [0.9, 0.9], color=GREY, lw=1.6)
        arrow(axes, (left + 2.75, 0.87), (left + 2.75, 1.65))
        box(axes, (left + 2.75, 1.85), "+", GREEN, size=(0.4, 0.4), fontsize=16)
        arrow(axes, (left + 2.95, 1.85), (left + 3.3, 1.85), GREEN, lw=3)
        box(axes, (left + 3.65, 1.85), "LN", GREY, size=(0.7, 0.55))
    arrow(axes, (8.85, 1.85), (9.2, 1.85), GREEN, lw=3)
    for x, name in [(0.35, "$X$"), (4.7, "$X'$"), (9.38, "$X''$")]:
        label(axes, (x, 1.85), name, size=14)
    return Picture(figure, "Attention and then an MLP each add to a straight path, which is then normalised.")


def plot_depth(lengths: Mapping[str, tuple[Sequence[float], Sequence[float]]]) -> Picture:
    """Plot the lengths of the vectors and of their gradients at each layer of some deep stacks."""
    figure, panels = new_figure(2)
    for (name, curves), style in zip(lengths.items(), (":", "--", "-"), strict=False):
        for axes, curve in zip(panels, curves, strict=True):
            axes.semilogy(curve, style, label=name)
    panels[0].set(title="Forwards: the vectors", xlabel="layer", ylabel="length of a vector")
    panels[1].set(title="Backwards: the gradients", xlabel="layer", ylabel="length of its gradient")
    panels[0].legend()
    figure.suptitle("A residual path and layer normalisation keep a deep stack steady")
    return Picture(
        figure, "A plain stack fades away, a residual one grows, and a normalised one stays level."
    )


def plot_cost(microseconds: pd.DataFrame) -> Picture:
    """Plot each kind of layer's time for one token against the length of the text."""
    figure, axes = new_figure(height=3.5, width=7.5)
    for (name, times), marker in zip(microseconds.items(), "osD", strict=False):
        axes.semilogx(times.index, times, marker=marker, label=name)
    axes.set_xticks(microseconds.index)
    axes.xaxis.set(major_formatter=StrMethodFormatter("{x:,.0f}"), minor_locator=NullLocator())
    axes.set(xlabel="tokens in a text", ylabel="microseconds for each token", ylim=(0, None))
    axes.set_title("With attention, each token costs more in a longer text")
    axes.legend()
    return Picture(figure, "The CNN's and the LSTM's lines stay low. The transformer's climbs with length.")
