"""Draw what `compare` returns: each model's accuracy with its interval, and what it cost."""

from html import escape

import numpy as np
import pandas as pd
from matplotlib.ticker import LogLocator, NullLocator, StrMethodFormatter

from textclf_core.evaluation.scoreboard import readable
from textclf_core.explore.figures import BLUE, GREY, Picture, new_figure


def plot_scoreboard(board: pd.DataFrame, title: str = "Accuracy, and what it costs") -> Picture:
    """Plot each model's 95% interval beside its seconds. Blue marks those that may be as good as the best."""
    if board["accuracy"].isna().all():
        raise ValueError(f"No model finished, so there is nothing to plot. {board['error'].iloc[0]}")
    height = max(2.6, 0.95 + 0.19 * len(board))
    figure, (left, right) = new_figure(2, height=height, width_ratios=(5, 2), sharey=True)
    rows, close = np.arange(len(board)), (board["p_value"] >= 0.05).to_numpy()
    for chosen, colour, marker, sign in ((close, BLUE, "o", "≥"), (~close, GREY, "s", "<")):
        left.hlines(rows[chosen], board["low"][chosen], board["high"][chosen], color=colour)
        left.plot(board["accuracy"][chosen], rows[chosen], marker, color=colour, label=f"p-value {sign} 0.05")
        right.plot(board["seconds"][chosen].clip(lower=0.01), rows[chosen], marker, color=colour)
    names = [f"{name}{' (failed)' if error else ''}" for name, error in board["error"].items()]
    left.set_yticks(rows, names, size=11, parse_math=False)
    left.set(xlabel="accuracy, with its 95% interval", ylim=(len(board) - 0.4, -0.6))
    left.xaxis.set_major_formatter(lambda x, _: f"{100 * x:g}%")
    left.legend(title="against the best", title_fontsize=11, frameon=True, framealpha=1)
    right.set(xlabel="seconds", xscale="log", xlim=(0.005, max(3 * board["seconds"].max(), 1)))
    right.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    right.xaxis.set(major_locator=LogLocator(numticks=8), minor_locator=NullLocator())
    right.tick_params(left=False, labelsize=11)
    for axes in (left, right):
        axes.grid(alpha=0.25)
    figure.suptitle(title, parse_math=False)
    ranking = ", ".join(f"{name} {accuracy}" for name, accuracy in readable(board)["accuracy"].items())
    return Picture(figure, f"Accuracy with intervals, and seconds, for each model: {ranking}.")


def html_table(table: pd.DataFrame, align: str = "right") -> str:
    """Return a table as compact HTML for an explorer, with every cell escaped."""

    def row(name: object, cells: list[object], tag: str) -> str:
        look = "padding:1px 10px;border-bottom:1px solid #8884;text-align"
        rest = "".join(f'<{tag} style="{look}:{align}">{escape(str(cell))}</{tag}>' for cell in cells)
        return f'<tr><th style="{look}:left">{escape(str(name))}</th>{rest}</tr>'

    body = "".join(row(name, list(cells), "td") for name, cells in table.iterrows())
    head = row(table.index.name or "", list(table.columns), "th")
    return f'<table style="border-collapse:collapse;line-height:1.5">{head}{body}</table>'
