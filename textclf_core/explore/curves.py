"""Plot what `learning_curves` returns: each model's mean accuracy, and its spread over the seeds."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import pandas as pd
from matplotlib.ticker import LogLocator, NullLocator, StrMethodFormatter

from textclf_core.explore.any_corpus import as_written
from textclf_core.explore.figures import PALETTE, Picture, new_figure


def draw_learning_curves(
    axes: Any, curves: pd.DataFrame, xlabel: str = "labelled texts", colours: Sequence[str] = PALETTE
) -> str:
    """Draw a line through each model's means, with a band from its worst seed to its best. Describe them."""
    sentences = []
    looks = zip(cycle(colours), cycle("osD^vP"))
    for (name, runs), (colour, marker) in zip(curves.groupby("model", sort=False), looks, strict=False):
        table = runs.groupby("size")["accuracy"].agg(["min", "mean", "max"])
        sizes, means = table.index.to_numpy(), table["mean"].to_numpy()
        axes.plot(sizes, means, marker=marker, color=colour, label=as_written(name))
        axes.fill_between(sizes, table["min"], table["max"], color=colour, alpha=0.18, lw=0)
        axes.vlines(sizes, table["min"], table["max"], color=colour, lw=1)
        sentences.append(
            f"{name} goes from {means[0]:.0%} at {sizes[0]:,} to {means[-1]:.0%} at {sizes[-1]:,}."
        )
    axes.set(xscale="log", xlabel=xlabel, ylabel="accuracy")
    sizes = sorted(curves["size"].unique())
    if len(sizes) <= 5:
        axes.set_xticks(sizes)
    else:
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3) if sizes[-1] < 100 * sizes[0] else (1,)))
    axes.xaxis.set(major_formatter=StrMethodFormatter("{x:,.0f}"), minor_locator=NullLocator())
    axes.yaxis.set_major_formatter(lambda accuracy, _: f"{100 * accuracy:g}%")
    axes.grid(alpha=0.25)
    seeds = curves["seed"].nunique()
    axes.legend(title=f"mean and range of {seeds} seeds" if seeds > 1 else "one seed", title_fontsize=11)
    return " ".join(sentences)


def plot_learning_curves(
    curves: pd.DataFrame | dict[str, pd.DataFrame], title: str, xlabel: str = "labelled texts"
) -> Picture:
    """Plot one table of learning curves, or several side by side, each under its own name.

    Args:
        curves: What `learning_curves` returned, or a dictionary of such tables.
        title: The point that the figure makes.
        xlabel: What the sizes count.
    """
    tables = curves if isinstance(curves, dict) else {"": curves}
    figure, panels = new_figure(len(tables), height=3.8, width=9.6 if len(tables) > 1 else 7.5, squeeze=False)
    alt = ["Accuracy against the number of labelled texts."]
    for axes, (name, table) in zip(panels[0], tables.items(), strict=True):
        alt.append((name and f"{name}: ") + draw_learning_curves(axes, table, xlabel))
        axes.set_title(name, weight="normal", parse_math=False)
    figure.suptitle(title, parse_math=False)
    return Picture(figure, " ".join(alt))
