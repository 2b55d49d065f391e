"""Figures and explorers for lesson 00, the start of the course."""

from copy import deepcopy
from html import escape
from typing import Any

import numpy as np
from matplotlib.ticker import PercentFormatter

from textclf_core.arrays import Array
from textclf_core.data.corpus import Corpus
from textclf_core.explore.any_corpus import as_written, class_colours
from textclf_core.explore.confusion import ConfusionGrid
from textclf_core.explore.diagrams import blank_canvas, box, label
from textclf_core.explore.figures import (
    BLUE,
    GREEN,
    INK,
    NEGATIVE,
    ORANGE,
    POSITIVE,
    PURPLE,
    Picture,
    new_figure,
)
from textclf_core.explore.kit.controls import choice, slider, text_box
from textclf_core.explore.kit.explorer import Explorer, Frame
from textclf_core.explore.kit.markup import paragraph, tint
from textclf_core.settings import check_choice

UNANSWERED = "?"
OUTCOMES = [["true neg.", "false pos."], ["false neg.", "true pos."]]


def draw_split(train: Corpus, dev: Corpus, test: Corpus) -> Picture:
    """Draw the training, dev and test sets to scale, each with its job."""
    figure, axes = blank_canvas(height=2.4)
    label(axes, (4.8, 2.15), "Each set has one job", size=14, weight="bold")
    parts = [
        ("train", train, BLUE, "The model learns from these.", "the textbook"),
        ("dev", dev, GREEN, "We compare\nour choices.", "the mock exam"),
        ("test", test, ORANGE, "We measure\nonce, at the end.", "the exam"),
    ]
    left, inches_a_text = 0.15, 9.3 / (len(train) + len(dev) + len(test))
    for name, part, colour, job, likeness in parts:
        width = len(part) * inches_a_text
        middle = left + width / 2
        box(axes, (middle, 1.4), f"{name}\n{len(part):,}", colour, size=(width - 0.05, 0.8), fontsize=13)
        label(axes, (middle, 0.88), job, va="top", size=11)
        label(axes, (middle, 0.25), likeness, style="italic", size=11)
        left += width
    return Picture(figure, "One bar cut in three: a large training set, a small dev set and a test set.")


def explore_guesses(model: Any, reviews: Corpus) -> Explorer:
    """Guess the class of a few texts, and see the right answers and the model's."""
    rows = list(zip(reviews.texts, reviews.labels, model.predict(reviews.texts), strict=True))

    def draw(**guesses: str) -> Frame:
        lines, score = [], {"answered": 0, "you": 0, "model": 0}
        for number, (guess, (text, truth, predicted)) in enumerate(zip(guesses.values(), rows, strict=True)):
            line = f"<b>{number + 1}.</b> {escape(text)}"
            if guess != UNANSWERED:
                score["answered"] += 1
                line += f" <b>{escape(str(truth))}</b>"
                for player, answer in (("you", guess), ("model", predicted)):
                    right = bool(answer == truth)
                    score[player] += right
                    look = (
                        f"white-space:nowrap;padding:0 5px;background:{tint(GREEN if right else ORANGE, 0.6)}"
                    )
                    line += f' <span style="{look}">{player} {"✓" if right else "✗"}</span>'
            lines.append(line)
        tally = "Of {answered} so far: <b>you {you}, the model {model}</b>.".format(**score)
        lines.append(tally if score["answered"] else "<b>Choose a verdict for each review from its menu.</b>")
        return Frame(score, "".join(map(paragraph, lines)))

    answers = [UNANSWERED, *model.classes_.tolist()]
    controls = {f"guess_{number}": choice(f"review {number}", answers) for number in range(1, len(rows) + 1)}
    return Explorer(controls, draw, "A few reviews to classify, against the model.")


def explore_verdict(model: Any, text: str = "A warm and funny film, with a wonderful cast.") -> Explorer:
    """Type a review, and see how a model shares its belief among the classes."""
    model = deepcopy(model)

    def draw(text: str) -> Frame:
        [probabilities] = model.predict_proba([text])
        names = [escape(str(name)) for name in model.classes_]
        bar = "".join(
            f'<div style="width:{p:.1%};background:{colour}"></div>'
            for p, colour in zip(probabilities, class_colours(len(names)), strict=True)
        )
        ends = "".join(f"<span>{name} {p:.1%}</span>" for name, p in zip(names, probabilities, strict=True))
        row = "display:flex;justify-content:space-between;width:880px;max-width:100%"
        html = f'<div style="{row};height:28px;gap:3px">{bar}</div><div style="{row}">{ends}</div>'
        verdict = f"The model says <b>{names[probabilities.argmax()]}</b>."
        return Frame({"probability": probabilities[1]}, paragraph(html) + paragraph(verdict))

    tricks = ["I could not stop watching", "A masterpiece, if you need to fall asleep.", "not bad at all", ""]
    return Explorer(
        {"text": text_box("review", text, tricks)}, draw, "The model's belief in each class, as a bar."
    )


def _outcomes(is_positive: Array, flagged: Array) -> dict[str, Any]:
    """Return the confusion matrix of two classes and its measures. A share of nothing is NaN."""
    counts = np.bincount(2 * is_positive + flagged, minlength=4).reshape(2, 2)
    [[tn, fp], [fn, tp]] = counts
    with np.errstate(invalid="ignore"):
        measures = {"precision": tp / (tp + fp), "recall": tp / (tp + fn), "F1": 2 * tp / (2 * tp + fp + fn)}
    return measures | {"accuracy": (tp + tn) / counts.sum(), "counts": counts}


def explore_threshold(model: Any, mixes: dict[str, Corpus], wanted: Any = None) -> Explorer:
    """Move the threshold for flagging one class (by default the last), on any of several held-out corpora."""
    classes = model.classes_.tolist()
    wanted = classes[-1] if wanted is None else wanted
    check_choice("wanted", wanted, classes)
    column = classes.index(wanted)
    names = [classes[1 - column] if len(classes) == 2 else "other", wanted]
    negative, positive = map(as_written, names)
    scored = {
        name: (part.labels == wanted, model.predict_proba(part.texts)[:, column])
        for name, part in mixes.items()
    }
    thresholds, edges = np.linspace(0, 1, 101), np.linspace(0, 1, 21)
    curves = {name: [_outcomes(y, p > at) for at in thresholds] for name, (y, p) in scored.items()}
    heights = {
        name: (-np.histogram(p[~y], edges)[0], np.histogram(p[y], edges)[0])
        for name, (y, p) in scored.items()
    }

    figure, (left, middle, right) = new_figure(3, width_ratios=(1.1, 1, 1))
    top = 1.3 * np.abs(list(heights.values())).max()
    piles = [left.stairs(np.zeros(20), edges, fill=True, color=colour) for colour in (NEGATIVE, POSITIVE)]
    for name, side, colour in ((negative, -1, NEGATIVE), (positive, 1, POSITIVE)):
        left.text(0.02, 0.9 * side * top, f"truly {name}", color=colour, va="center")
    left.set(title="Right of the line: flagged", xlabel=f"P({positive})", ylabel="reviews")
    left.set(xlim=(0, 1), ylim=(-top, top))
    left.yaxis.set_major_formatter(lambda count, _: f"{abs(count):.0f}")
    grid = ConfusionGrid(middle, names)
    middle.set_title("Two kinds of mistake")
    middle.tick_params(axis="y", labelrotation=90)
    middle.set_yticks([0, 1], map(str, names), va="center")
    lines = {
        name: right.plot([], [], style, color=colour, label=name)[0]
        for name, colour, style in (("precision", GREEN, "-"), ("recall", PURPLE, "--"))
    }
    right.set(title="One rises, one falls", xlabel="threshold", ylabel="share", xlim=(0, 1), ylim=(0, 1.03))
    right.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(handles=lines.values(), loc="outside lower right", ncols=2)
    cuts = [axes.axvline(0.5, color=INK, lw=1.5) for axes in (left, right)]

    def draw(threshold: float, mix: str) -> Frame:
        is_positive, probability = scored[mix]
        numbers = _outcomes(is_positive, probability > threshold)
        grid.show(numbers["counts"], OUTCOMES)
        for pile, height in zip(piles, heights[mix], strict=True):
            pile.set_data(height)
        for name, line in lines.items():
            line.set_data(thresholds, [point[name] for point in curves[mix]])
        for cut in cuts:
            cut.set_xdata([threshold, threshold])
        caption = ", ".join(
            f"{name} <b>{'undefined' if np.isnan(numbers[name]) else format(numbers[name], '.1%')}</b>"
            for name in ("precision", "recall", "F1", "accuracy")
        )
        return Frame(numbers, paragraph(caption))

    controls = {"threshold": slider("threshold", 0.5, 0, 1, 0.01), "mix": choice("reviews", list(mixes))}
    alt = "Each class's probabilities cut by a threshold, the confusion matrix, and precision and recall."
    return Explorer(controls, draw, alt, figure, moving=[*piles, *grid.moving, *lines.values(), *cuts])
