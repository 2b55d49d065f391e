"""Lesson 16's last picture: every model of the course, from the record that `benchmarks.course` writes."""

from pathlib import Path

import pandas as pd

from textclf_core.explore.figures import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED, SKY, Picture, new_figure

RECORD = Path(__file__).with_name("whole_course.csv")
CURVES = {"Naive Bayes": BLUE, "CNN": INK, "mean word vectors": PURPLE}
CURVES |= {"transformer, frozen": ORANGE, "transformer, fine-tuned": GREEN}  # in lesson 15's colours
UNLABELLED = {"prompted": RED, "Naive Bayes, model-labelled": SKY}
SHOWN_AS = {  # by lesson 16, the record's own names for these could mean several models
    "frozen language model": "frozen LSTM (lesson 07)",
    "transformer, frozen": "frozen E5",
    "transformer, fine-tuned": "fine-tuned E5",
}
MINUTE, HOUR = 60, 3600


def recorded_means() -> pd.DataFrame:
    """Return the mean over seeds, by model and labels. The time `million` is in seconds."""
    runs = pd.read_csv(RECORD).drop(columns="seed")
    means = runs.groupby(["model", "labels"], sort=False, as_index=False).mean()
    return means.assign(million=1000 * means["predict_ms"])


def _with_most_labels() -> pd.DataFrame:
    return recorded_means().sort_values("labels").groupby("model").last().sort_values("million")


def in_words(seconds: float) -> str:
    """Return a time to two digits, in a unit that suits it."""
    size, unit = (HOUR, "h") if seconds >= HOUR else (MINUTE, "min") if seconds >= 2 * MINUTE else (1, "s")
    return f"{float(f'{seconds / size:.2g}'):g} {unit}"


def cost_table() -> pd.DataFrame:
    """Return every model's recorded accuracy and times, the quickest at classifying first."""
    best = _with_most_labels()
    columns = {
        "labels": best["labels"],
        "test accuracy": best["accuracy"].map("{:.1%}".format),
        "to train": best["train_seconds"].map(in_words),
        "to classify a million": best["million"].map(in_words),
    }
    return pd.DataFrame(columns).rename(index=SHOWN_AS).rename_axis("recorded, on one core")


def plot_whole_course() -> Picture:
    """Plot the record: accuracy against labels, and accuracy against the time to classify a million texts."""
    figure, (left, right) = new_figure(2, height=4.7, sharey=True)
    means, best = recorded_means().assign(accuracy=lambda t: 100 * t["accuracy"]), _with_most_labels()
    for name, colour in CURVES.items():
        own = means[means["model"] == name]
        left.plot(own["labels"], own["accuracy"], "o-", color=colour, label=SHOWN_AS.get(name, name))
    for name, colour in UNLABELLED.items():
        left.axhline(100 * best["accuracy"][name], color=colour, ls="--", label=f"{name} (no labels)")
    sizes = sorted(set(means["labels"]) - {0})
    left.set(xscale="log", title="Pretraining stands in for labels", xlabel="labelled training sentences")
    left.set(ylabel="test accuracy on rotten, %", ylim=(50, 92))
    left.set_xticks(sizes, [f"{size:,}" for size in sizes])
    others = best.drop([*CURVES, *UNLABELLED], errors="ignore")
    on_top = {"ms": 5, "mec": "white", "mew": 0.5, "zorder": 3}  # so that the large dots hide none of them
    right.plot(others["million"], 100 * others["accuracy"], "o", color=GREY, label="the others", **on_top)
    for name, colour in (CURVES | UNLABELLED).items():
        own = best[best.index == name]
        right.plot(
            own["million"], 100 * own["accuracy"], "D" if name in UNLABELLED else "o", ms=9, color=colour
        )
    right.set(
        xscale="log", title="You pay for it with every text", xlabel="time to classify a million, one core"
    )
    right.set_xticks([10, MINUTE, 10 * MINUTE, HOUR, 10 * HOUR], ["10 s", "1 min", "10 min", "1 h", "10 h"])
    for axes in (left, right):
        axes.minorticks_off()
        axes.grid(axis="y", alpha=0.25)
    figure.legend(loc="outside lower center", ncols=3, columnspacing=1.2)
    figure.suptitle("The whole course (recorded by a benchmark, not measured now)")
    alt = (
        "Two charts of recorded test accuracy. With few labels only the pretrained transformers do well. "
        "They are also the most accurate with all labels, and by far the slowest at classifying."
    )
    return Picture(figure, alt)
