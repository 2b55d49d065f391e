"""Figures and explorers for lesson 03, features."""

from collections import Counter
from html import escape

import numpy as np
import pandas as pd
from matplotlib.ticker import MultipleLocator
from sklearn.preprocessing import normalize

from textclf_core.arrays import Matrix
from textclf_core.data.corpus import Corpus
from textclf_core.explore.any_corpus import as_written, sample_texts
from textclf_core.explore.diagrams import arrow, blank_canvas, box, label
from textclf_core.explore.figures import BLUE, GREEN, GREY, INK, ORANGE, PALETTE, Picture, new_figure
from textclf_core.explore.kit.controls import choice, stops, text_box
from textclf_core.explore.kit.explorer import Explorer, Frame
from textclf_core.explore.kit.markup import chip, paragraph, tint
from textclf_core.models.naive_bayes import NaiveBayes
from textclf_core.text.bag_of_words import BagOfWords
from textclf_core.text.tokenizer import tokenize

MOST_SHOWN = 30  # tokens or features; a longer text is used whole, but shown in part
WEIGHTINGS = ("count", "binary", "tfidf")  # those that the lesson teaches
MIN_COUNTS = (1, 2, 3, 5, 10, 30, 100)
REVIEWS = ["The plot is a mess, but the music is superb.", "superb", "excellent", "not bad at all"]


def draw_bag(tokens: list[str], vocabulary: list[str]) -> Picture:
    """Draw a few tokens falling into the columns of a small vocabulary."""
    figure, axes = blank_canvas(height=3.0)
    label(axes, (4.8, 2.78), "Each token adds 1 to its own column, and order is lost", size=14, weight="bold")
    top, bottom = (5.4 + 1.25 * (np.arange(len(row)) - (len(row) - 1) / 2) for row in (tokens, vocabulary))
    for name, y in (("tokens", 2.15), ("$\\phi(d)$", 0.8), ("vocabulary", 0.3)):
        label(axes, (0.2, y), name, weight="bold", ha="left")
    for token, x in zip(tokens, top, strict=True):
        box(axes, (x, 2.15), token, BLUE if token in vocabulary else ORANGE, size=(1.1, 0.45))
        if token in vocabulary:
            arrow(axes, (x, 1.92), (bottom[vocabulary.index(token)], 1.05))
        else:
            label(axes, (x, 1.75), "unknown", style="italic", size=11)
    for token, x in zip(vocabulary, bottom, strict=True):
        box(
            axes,
            (x, 0.8),
            str(tokens.count(token)),
            BLUE if token in tokens else GREY,
            (1.2, 0.5),
            fontsize=14,
        )
        label(axes, (x, 0.3), token)
    return Picture(figure, f"The tokens {', '.join(tokens)} become the counts of {', '.join(vocabulary)}.")


def plot_sparsity(X: Matrix, rows: int = 150) -> Picture:
    """Plot where the first rows of a matrix are not zero."""
    figure, axes = new_figure(height=3.2)
    row, column = X[:rows].nonzero()
    axes.plot(column, row, "s", ms=1.3)
    axes.set(
        xlim=(-50, X.shape[1]), ylim=(rows, -1), xlabel="token, in alphabetical order", ylabel="document"
    )
    axes.set_title(f"{1 - X.nnz / np.prod(X.shape):.2%} of the matrix is zero (the dots are enlarged)")
    return Picture(figure, "Scattered dots on white, with vertical stripes for the few common tokens.")


def plot_zipf(tally: Counter[str], named: tuple[str, ...] = ("the", "film", "funny", "riveting")) -> Picture:
    """Plot each token's count against its rank, on logarithmic axes."""
    tokens, counts = zip(*tally.most_common(), strict=True)
    once = counts.count(1)
    figure, axes = new_figure(height=3.4, width=8)
    axes.loglog(np.arange(1, len(counts) + 1), counts)
    axes.axvspan(len(counts) - once, len(counts), color=ORANGE, alpha=0.25)
    axes.text(len(counts) - once, counts[0] / 4, f"{once / len(counts):.0%} of V \noccurs once ", ha="right")
    for token in [token for token in named if token in tally] or tokens[:1]:
        point = tokens.index(token) + 1, tally[token]
        axes.plot(*point, "o", color=INK)
        axes.annotate(as_written(token), point, (6, 5), textcoords="offset points", style="italic")
    axes.set(title="A few tokens are very common, and most are rare", ylabel="count in training")
    axes.set(xlabel="rank (1 is the most common token)", ylim=(0.7, 3 * counts[0]))
    return Picture(figure, f"Counts fall along a nearly straight line. {once:,} tokens occur only once.")


def plot_settings(accuracy: pd.Series, title: str) -> Picture:
    """Plot accuracies indexed by corpus, split, n-gram order and weighting, with a line for each split."""
    corpora = accuracy.index.unique(0)
    figure, panels = new_figure(len(corpora), height=3.7)
    for axes, corpus in zip(panels, corpora, strict=True):
        scores = 100 * accuracy.xs(corpus)
        orders = scores.index.unique(1)
        for (split, runs), colour, marker in zip(scores.groupby(level=0), PALETTE, "osD^v", strict=False):
            for i, order in enumerate(orders):
                values = [runs[split, order, weighting] for weighting in WEIGHTINGS]
                name = f"split {split}" if i == 0 and corpus == corpora[0] else None
                axes.plot(3.4 * i + np.arange(3), values, marker=marker, color=colour, lw=1.4, label=name)
        ticks = [3.4 * i + j for i in range(len(orders)) for j in range(3)]
        names = [f"{w}\nngrams={order}" if w == "binary" else w for order in orders for w in WEIGHTINGS]
        axes.set_xticks(ticks, names)
        middle = (scores.min() + scores.max()) / 2
        reach = 50 * np.ptp(accuracy.to_numpy().reshape(len(corpora), -1), axis=1).max() + 0.5
        axes.set(ylabel="dev accuracy, %", xlabel="features", ylim=(middle - reach, middle + reach))
        axes.set_title(corpus, weight="normal")
        axes.grid(axis="y", alpha=0.25)
    figure.legend(loc="outside right center")
    figure.suptitle(title)
    return Picture(figure, f"Dev accuracy for each weighting and n-gram order, on several splits. {title}.")


def _and_more(items: list[str], separator: str = "") -> str:
    hidden = len(items) - MOST_SHOWN
    return separator.join(items[:MOST_SHOWN]) + (f" and {hidden:,} more" if hidden > 0 else "")


def explore_vectors(train: Corpus, text: str | None = None) -> Explorer:
    """Type a text, and see its tokens, its vector and the three training texts nearest to it."""
    texts, labels = list(train.texts), train.labels.copy()
    bags = {(n, weighting): BagOfWords(n, weighting) for n in (1, 2, 3) for weighting in WEIGHTINGS}
    directions = {setting: normalize(bag.fit_transform(texts)) for setting, bag in bags.items()}
    names = {n: bags[n, "count"].get_feature_names_out() for n in (1, 2, 3)}
    first, *others = sample_texts(bags[1, "count"], texts, REVIEWS)

    def draw(text: str, weighting: str, ngrams: int) -> Frame:
        bag = bags[ngrams, weighting]
        phi = bag.transform([text])
        similarity = directions[ngrams, weighting] @ normalize(phi).toarray()[0]
        nearest = [row for row in np.argsort(-similarity, kind="stable")[:3] if similarity[row] > 0]
        order = np.argsort(-phi.data, kind="stable")
        vector = dict(zip(names[ngrams][phi.indices[order]], phi.data[order], strict=True))
        tokens = [escape(t) if t in bag.vocabulary_.index else f"<s>{escape(t)}</s>" for t in tokenize(text)]
        chips = [
            chip(name, f"{round(x, 2):g}", tint(GREEN, x / phi.data.max())) for name, x in vector.items()
        ]
        lines = [
            f"<b>Tokens</b> (unknown ones are struck out): {_and_more(tokens, ' | ')}",
            f"<b>φ(d)</b> has {phi.shape[1]:,} entries, and {len(vector)} are not zero:",
            f'<div style="font-size:0.8em">{_and_more(chips)}</div>',
            "<b>Nearest</b> training texts, by cosine:" if nearest else "No training text shares a feature.",
            *(
                f"<b>{similarity[row]:.2f}</b> <i>{escape(str(labels[row]))}</i>: {escape(texts[row][:200])}"
                for row in nearest
            ),
        ]
        return Frame({"vector": vector, "similarities": similarity[nearest]}, "".join(map(paragraph, lines)))

    controls = {
        "text": text_box("text", first if text is None else text, others),
        "weighting": choice("weighting", WEIGHTINGS),
        "ngrams": choice("longest n-gram", list(names)),
    }
    return Explorer(controls, draw, "A text's tokens, its feature vector and its nearest training texts.")


def explore_pruning(train: Corpus, dev: Corpus) -> Explorer:
    """Drop the rare words and pairs, and watch the number of features and the accuracy of Naive Bayes."""
    bag = BagOfWords(ngrams=2)
    X, X_dev = bag.fit_transform(train.texts), bag.transform(dev.texts)
    totals, names = np.asarray(X.sum(axis=0))[0], bag.get_feature_names_out()
    results, rarest = {}, {}
    min_counts = [count for count in MIN_COUNTS if count <= totals.max()]
    for min_count in min_counts:
        kept = np.flatnonzero(totals >= min_count)
        model = NaiveBayes().fit(X[:, kept], train.labels)
        results[min_count] = {"features": len(kept), "accuracy": model.score(X_dev[:, kept], dev.labels)}
        shuffled = np.random.default_rng(0).permutation(kept)
        rarest[min_count] = names[shuffled[np.argsort(totals[shuffled], kind="stable")[:7]]]

    figure, panels = new_figure(2, height=3.0)
    panels[0].set(title="Most features are rare", ylabel="features")
    panels[1].set(title="Accuracy holds up at first", ylabel="dev accuracy")
    markers = {}
    for axes, measure, form in zip(panels, ("features", "accuracy"), ("{x:,.0f}", "{x:.0%}"), strict=True):
        axes.semilogx(min_counts, [result[measure] for result in results.values()], "o-", ms=5)
        axes.set_xticks(min_counts, map(str, min_counts))
        axes.minorticks_off()
        axes.set_xlabel("min_count")
        axes.yaxis.set_major_formatter(form)
        [markers[measure]] = axes.plot([], [], "o", color=ORANGE, ms=12)
    accuracies = [result["accuracy"] for result in results.values()]
    panels[1].set_ylim(max(min(accuracies) - 0.1, 0), min(max(accuracies) + 0.1, 1.02))
    panels[1].yaxis.set_major_locator(MultipleLocator(0.1))

    def draw(min_count: int) -> Frame:
        result = results[min_count]
        for measure, marker in markers.items():
            marker.set_data([min_count], [result[measure]])
        caption = f"<b>{result['features']:,}</b> features, dev accuracy <b>{result['accuracy']:.1%}</b>."
        examples = ", ".join(f"“{escape(name)}”" for name in rarest[min_count])
        return Frame(dict(result), paragraph(f"{caption}<br>Among the rarest that are kept: {examples}"))

    alt = "The number of features and the dev accuracy, against the least count that a feature needs."
    controls = {"min_count": stops("min_count", min_counts, 1)}
    return Explorer(controls, draw, alt, figure, moving=list(markers.values()))
