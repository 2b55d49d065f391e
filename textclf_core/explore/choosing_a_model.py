"""Figures and explorers for lesson 12, choosing a model."""

from collections.abc import Iterable
from html import escape
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter
from scipy.stats import binom

from textclf_core.evaluation.scoreboard import BASELINE, Trial
from textclf_core.evaluation.statistics import mcnemar, wilson_interval
from textclf_core.explore.curves import plot_learning_curves
from textclf_core.explore.figures import BLUE, GREY, INK, NEGATIVE, POSITIVE, RED, Picture, new_figure
from textclf_core.explore.kit.controls import choice, slider, stops, text_box
from textclf_core.explore.kit.explorer import Explorer, Frame, SlowExplorer
from textclf_core.explore.kit.markup import chip, paragraph, tint
from textclf_core.explore.upload import BOXES, WAITING, report_on
from textclf_core.text.tokenizer import tokenize


def plot_pretraining(curves: dict[str, pd.DataFrame]) -> Picture:
    """Plot the same models' learning curves on several corpora, with one legend for all."""
    picture = plot_learning_curves(curves, "Pretraining is worth most when labels are few")
    for axes in picture.figure.axes[:-1]:
        axes.legend().remove()
    return picture


def simple_interval(right: int, n: int) -> tuple[float, float]:
    """Return the measured accuracy less and plus 1.96 of its own standard errors."""
    a = right / n
    margin = 1.96 * np.sqrt(a * (1 - a) / n)
    return a - margin, a + margin


def explore_intervals(repeats: int = 60) -> Explorer:
    """Test one imaginary model many times, and see how often each kind of interval holds the truth."""
    methods = {"simple": simple_interval, "Wilson": wilson_interval}
    luck = np.random.default_rng(1).permutation(np.arange(repeats) + 0.5) / repeats  # evenly spread
    figure, axes = new_figure(height=3.1)
    bars, dots = axes.vlines([], [], [], lw=2.5), axes.scatter([], [], s=22, zorder=3)
    [truth] = axes.plot([], [], color=INK, lw=1.2)
    axes.set(
        title="An honest 95% interval misses the true accuracy one time in twenty", xlim=(0, repeats + 1)
    )
    axes.set(xlabel=f"{repeats} different test sets (red: a miss)", ylabel="accuracy", ylim=(0.2, 1.12))
    axes.yaxis.set_major_formatter(PercentFormatter(1))

    def draw(accuracy: float, n: int, method: str) -> Frame:
        low, high = np.transpose([methods[method](right, n) for right in range(n + 1)])
        holds = (low <= accuracy) & (accuracy <= high)
        coverage = binom.pmf(np.arange(n + 1), n, accuracy) @ holds
        rights, x = binom.ppf(luck, n, accuracy).astype(int), np.arange(1, repeats + 1)
        bars.set_segments([[(i, low[right]), (i, high[right])] for i, right in zip(x, rights, strict=True)])
        dots.set_offsets(np.column_stack([x, rights / n]))
        for artist in (bars, dots):
            artist.set_color(np.where(holds[rights], BLUE, RED))
        truth.set_data([0, repeats + 1], [accuracy, accuracy])
        caption = f"In the long run the {method} interval holds the truth <b>{coverage:.0%}</b> of the time."
        return Frame({"coverage": coverage, "misses": np.sum(~holds[rights])}, paragraph(caption))

    controls = {
        "accuracy": slider("true accuracy θ", 0.75, 0.7, 0.99, 0.01),
        "n": stops("test texts n", [10, 20, 30, 50, 100, 300, 1000], 100),
        "method": choice("interval", list(methods)),
    }
    alt = "Intervals from many test sets around a line at the true accuracy. Those that miss it are red."
    return Explorer(controls, draw, alt, figure, moving=[bars, dots, truth])


def explore_pairs(trials: Iterable[Trial], a: str, b: str) -> Explorer:
    """Pick two models, and see whether a fair coin could have split their disagreements so unevenly."""
    right = {trial.name: trial.right.copy() for trial in trials if trial.right is not None}
    total = len(right[a])
    figure, axes = new_figure(height=2.7)
    bars, [seen] = (
        axes.vlines([], [], [], lw=2),
        axes.plot([], [], "v:", color=INK, lw=1.2, zorder=1, markevery=[1]),
    )
    axes.set_title("Could a fair coin do that? The red bars add up to the p-value")
    axes.set(xlim=(-0.02, 1.02), ylim=(0, 1.15))
    axes.set(xlabel="share of the disagreements that A wins (▼: what happened)", ylabel="chance ÷ highest")
    axes.xaxis.set_major_formatter(PercentFormatter(1))

    def draw(a: str, b: str, n: int) -> Frame:
        A, B = right[a][:n], right[b][:n]
        only_a, only_b, p = int(np.sum(A & ~B)), int(np.sum(B & ~A)), mcnemar(A, B)
        m = only_a + only_b
        wins = np.arange(m + 1)
        chance, share = binom.pmf(wins, m, 0.5), wins / m if m else [0.5]
        extreme = np.minimum(wins, m - wins) <= min(only_a, only_b)
        bars.set_segments([[(x, 0), (x, y)] for x, y in zip(share, chance / chance.max(), strict=True)])
        bars.set_color(np.where(extreme, RED, GREY))
        seen.set_data([share[only_a]] * 2, [0, 1.08])
        caption = (
            f"A scores {A.mean():.1%} and B {B.mean():.1%}. They tie on {n - m:,} texts. "
            f"Only A is right on <b>{only_a}</b> and only B on <b>{only_b}</b>: <b>p-value {p:.2g}</b>."
        )
        numbers = {"only_a": only_a, "only_b": only_b, "p": p, "red": chance[extreme].sum()}
        return Frame(numbers, paragraph(caption))

    sizes = [size for size in (25, 50, 100, 200, 400, 800) if size < total] + [total]
    controls = {"a": choice("A", list(right), a), "b": choice("B", list(right), b)}
    alt = "How a fair coin would split two models' disagreements, with the real split marked."
    return Explorer(controls | {"n": stops("test texts", sizes, total)}, draw, alt, figure, [bars, seen])


def explore_every_model(trials: Iterable[Trial], text: str = "not bad at all") -> Explorer:
    """Type one sentence, and see what each trained model of two classes makes of it."""
    models = {
        trial.name: trial.model for trial in trials if trial.model is not None and trial.name != BASELINE
    }

    parts = [part for model in models.values() for part in (model, *model.get_params().values())]
    lexicons = [part.lexicon_ for part in parts if hasattr(part, "lexicon_")]
    longest = min((lexicon.max_length for lexicon in lexicons), default=np.inf)
    vocabularies = [part.vocabulary_ for part in parts if hasattr(part, "vocabulary_")]
    known = {token for each in (*vocabularies, *lexicons) for token in getattr(each, "tokens", each)}

    def opinion(model: Any, text: str) -> tuple[Any, str, float]:
        """Return the answer, what to write below it, and a signed strength from -1 to 1."""
        if hasattr(model, "predict_proba"):
            [p] = model.predict_proba([text])
            return model.classes_[p.argmax()], f"P = {p.max():.2f}", p[1] - p[0]
        [z] = model.decision_function([text])
        return model.classes_[int(z > 0)], f"z = {z:+.2f}", np.tanh(z)

    def draw(text: str) -> Frame:
        tokens = tokenize(text)
        if not any(token in known and any(map(str.isalnum, token)) for token in tokens):
            advice = "Type a review in the language of the training texts."
            return Frame(
                {"answers": {}},
                paragraph(f"<b>No word is known</b>, so no model has a reason to vote. {advice}"),
            )
        opinions = {name: opinion(model, text) for name, model in models.items()}
        chips = "".join(
            chip(
                name, f"{answer}, {detail}", tint(POSITIVE if lean > 0 else NEGATIVE, 0.15 + 0.85 * abs(lean))
            )
            for name, (answer, detail, lean) in opinions.items()
        )
        answers = {name: answer for name, (answer, _, _) in opinions.items()}
        votes = pd.Series(answers).value_counts()
        tally = ", ".join(f"<b>{count}</b> for {escape(str(answer))}" for answer, count in votes.items())
        cut = f" Some networks read only the first {longest:,} of {len(tokens):,} tokens." * (
            len(tokens) > longest
        )
        return Frame({"answers": answers}, chips + paragraph(f"The vote: {tally}.{cut}"))

    examples = ["a warm , funny and moving film", "not good at all", "clever , but far too long", "zzqx"]
    return Explorer(
        {"text": text_box("review", text, examples)}, draw, "Each model's answer for a typed sentence."
    )


def explore_upload() -> SlowExplorer:
    """Upload a labelled file, and get its scoreboard or the reason why there is none."""

    def start_afresh(_: Any) -> None:
        for box in boxes.values():
            box.value = ""  # what was typed was about the last file
        explorer.button.click()

    boxes = {option: text_box(name, "") for option, (name, _) in BOXES.items()}
    for option, box in boxes.items():
        box.placeholder, box.layout.width = BOXES[option][1], "270px"
    upload = widgets.FileUpload(description="Upload", multiple=False)
    alt = "The scoreboard of an uploaded file."
    explorer = SlowExplorer({"file": upload} | boxes, report_on, alt, first=WAITING, button="Compare")
    upload.observe(start_afresh, "value")
    return explorer
