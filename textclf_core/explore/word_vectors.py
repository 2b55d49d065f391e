"""Explorers for lesson 13, word vectors."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from html import escape
from itertools import product

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize
from tqdm.auto import tqdm

from textclf_core.data.corpus import Corpus
from textclf_core.explore.curves import draw_learning_curves
from textclf_core.explore.figures import BLUE, GREEN, INK, PURPLE, new_figure
from textclf_core.explore.kit.controls import slider, stops, text_box
from textclf_core.explore.kit.explorer import Explorer, Frame
from textclf_core.explore.kit.markup import chip, cut_note, paragraph, tint, weighted_words
from textclf_core.models.logistic_regression import LogisticRegression
from textclf_core.models.naive_bayes import NaiveBayes
from textclf_core.models.word_vectors import WordVectors
from textclf_core.text.bag_of_words import BagOfWords
from textclf_core.text.tokenizer import tokenize

MOST_ON_MAP = 24
MAPS = (
    "father mother daughter france japan italy guitar piano song awful boring superb",
    "good bad great terrible best worst france japan guitar piano",
    "superb wonderful excellent brilliant awful terrible horrible dreadful",
    "man woman boy girl father mother king queen actor actress",
)
OPINIONS = ("superb", "wonderful", "moving", "charming", "tedious", "bland", "awful", "pointless")


def explore_rank(table: pd.DataFrame) -> Explorer:
    """Rebuild a small table of PPMI from its D strongest directions."""
    M = table.to_numpy(float, copy=True)
    U, S, Vt = np.linalg.svd(M, full_matrices=False)
    figure, panels = new_figure(2, height=3.9, sharey=True)
    for axes, title in zip(panels, ["The table M", "Rebuilt from D numbers a word"], strict=True):
        image = axes.imshow(M, cmap="Blues", vmin=0, vmax=M.max(), aspect="auto", interpolation="nearest")
        axes.set_xticks(range(M.shape[1]), table.columns, rotation=45, ha="right")
        axes.set_yticks(range(len(M)), table.index)
        axes.set(title=title, xlabel="context u")
    panels[0].set_ylabel("word t")
    figure.colorbar(image, label="PPMI")

    def draw(size: int) -> Frame:
        rebuilt = U[:, :size] * S[:size] @ Vt[:size]
        image.set_data(rebuilt)
        left = ((M - rebuilt) ** 2).sum() / (M**2).sum()
        caption = f"With D = {size}, the squared error is <b>{left:.0%}</b> of the table's sum of squares."
        return Frame({"rebuilt": rebuilt, "error": left}, paragraph(caption))

    alt = "A table of words and contexts, beside its approximation of low rank."
    return Explorer({"size": slider("dimensions D", 1, 1, len(S))}, draw, alt, figure, moving=[image])


def explore_neighbours(by_window: Mapping[int, WordVectors], word: str = "batman") -> Explorer:
    """Type a word, and list its neighbours. The vectors come from an SVD, so their first columns suffice."""
    models = deepcopy(dict(by_window))
    whole = {window: model.vectors_ for window, model in models.items()}
    most = min(vectors.shape[1] for vectors in whole.values())

    def draw(word: str, window: int, size: int) -> Frame:
        model = models[window]
        model.vectors_ = normalize(whole[window][:, :size])
        try:
            nearest = model.nearest(word)
        except ValueError as error:
            return Frame({"nearest": {}}, paragraph(escape(str(error))) + cut_note(1, len(tokenize(word))))
        chips = "".join(chip(str(other), f"{c:.2f}", tint(GREEN, c)) for other, c in nearest.items())
        return Frame(
            {"nearest": nearest.to_dict()}, paragraph("The nearest words, with their cosines:") + chips
        )

    controls = {
        "word": text_box("word", word, examples=["guitar", "doctor", "dull", "good", "rock"]),
        "window": stops("window", list(models), min(models)),
        "size": stops("dimensions D", [size for size in (2, 5, 10, 25, 50) if size < most] + [most], most),
    }
    return Explorer(controls, draw, "The ten words whose vectors are nearest to a typed word's.")


def explore_map(vectors: WordVectors) -> Explorer:
    """Type some words, and see their vectors on the plane along which they differ most."""
    vectors = deepcopy(vectors)
    figure, axes = new_figure(height=4.1)
    axes.set(xlim=(-1.15, 1.3), ylim=(-1.15, 1.15), xticks=[], yticks=[], title="Similar words lie together")
    axes.set(xlabel="the direction in which these words differ most", ylabel="the next direction")
    [dots] = axes.plot([], [], "o", color=BLUE)
    line = {"arrowstyle": "-", "color": BLUE, "lw": 0.6, "relpos": (0, 0.5), "patchA": None}
    names = [axes.annotate("", (0, 0), (0, 0), va="center", arrowprops=line) for _ in range(MOST_ON_MAP)]

    def draw(words: str) -> Frame:
        tokens = tokenize(words)
        typed = list(dict.fromkeys(tokens[:MOST_ON_MAP]))
        known = [word for word in typed if word in vectors.vocabulary_.index]
        points, kept = np.zeros((len(known), 2)), 1.0
        if len(known) > 1:
            centred = np.array([vectors.vector(word) for word in known], float)
            U, S, _ = np.linalg.svd(centred - centred.mean(axis=0), full_matrices=False)
            points, kept = U[:, :2] * S[:2], (S[:2] ** 2).sum() / max((S**2).sum(), 1e-12)
        shown = points / np.maximum(np.abs(points).max(axis=0, initial=0), 0.1)
        dots.set_data(*shown.T)
        for name in names:
            name.set_visible(False)
        for name, word, point, at in zip(names, known, shown, _spread_out(shown), strict=False):
            name.xy = point
            name.set(text=word, position=at, visible=True, parse_math=False)
        caption = f"The plane shows <b>{kept:.0%}</b> of these words' variance." if len(known) > 1 else ""
        if unknown := [word for word in typed if word not in known]:
            caption += f" No vector for: {escape(' '.join(unknown))}"
        html = paragraph(caption or "Type two or more words.") + cut_note(MOST_ON_MAP, len(tokens))
        return Frame({"words": known, "points": points, "kept": kept}, html)

    controls = {"words": text_box("words", MAPS[0], examples=MAPS[1:])}
    return Explorer(controls, draw, "A map of the typed words.", figure, moving=[dots, *names])


def _spread_out(points: np.ndarray) -> list[tuple[float, float]]:
    """Return a place for each point's name, moved up or down until it covers no dot or earlier name."""
    places: list[tuple[float, float]] = []
    for x, y in points:
        heights = (y + 0.14 * step for step in sorted(range(-16, 17), key=abs) if abs(y + 0.14 * step) < 1.1)
        clear = (h for h in heights if not any(0.06 < a - x < 0.33 and abs(h - b) < 0.1 for a, b in points))
        free = (h for h in clear if all(abs(x + 0.07 - a) > 0.26 or abs(h - b) > 0.13 for a, b in places))
        places.append((x + 0.07, next(free, y)))
    return places


def explore_labels(
    vectors: WordVectors, train: Corpus, dev: Corpus, sizes: Sequence[int] = (50, 200, 1000), seeds: int = 5
) -> Explorer:
    """Move the number of labels, and compare Naive Bayes with logistic regression on mean vectors."""
    sizes = [*sizes, len(train)]
    mean_of = dict(zip(train.texts, vectors.transform(train.texts), strict=True))
    held_out, opinions = vectors.transform(dev.texts), vectors.transform(OPINIONS)
    rows, votes = [], {}
    for seed, size in tqdm(list(product(range(seeds), sizes)), leave=False, delay=1):
        sample, bag = train.sample(size, seed), BagOfWords()
        counting = NaiveBayes().fit(bag.fit_transform(sample.texts), sample.labels)
        on_means = make_pipeline(StandardScaler(), LogisticRegression(C=0.01))
        on_means.fit(np.array([mean_of[text] for text in sample.texts]), sample.labels)
        rows.append(("Naive Bayes", size, seed, counting.score(bag.transform(dev.texts), dev.labels)))
        rows.append(("mean vectors", size, seed, on_means.score(held_out, dev.labels)))
        if seed == 0:
            evidence = dict(zip(bag.get_feature_names_out(), counting.evidence(), strict=True))
            votes[size] = [evidence.get(word) for word in OPINIONS], on_means.decision_function(opinions)
    curves = pd.DataFrame(rows, columns=["model", "size", "seed", "accuracy"])
    figure, axes = new_figure(height=2.8)
    alt = draw_learning_curves(axes, curves, colours=[BLUE, PURPLE])  # as in lesson 16's last picture
    axes.set(title="Word vectors help most when labels are few", ylabel="dev accuracy")
    marker = axes.axvline(sizes[0], color=INK, ls=":", lw=1.5)

    def draw(labels: int) -> Frame:
        marker.set_xdata([labels, labels])
        accuracy = curves[curves["size"] == labels].groupby("model")["accuracy"].mean().to_dict()
        html = "".join(
            paragraph(f"{name}, <b>{accuracy[name]:.1%}</b>. Its log-odds for a word alone:")
            + weighted_words(OPINIONS, scores, full)
            for name, scores, full in zip(["Naive Bayes", "mean vectors"], votes[labels], (2, 5), strict=True)
        )
        return Frame(accuracy | {"votes": votes[labels]}, html)

    return Explorer({"labels": stops("labels", sizes, sizes[1])}, draw, alt, figure, moving=[marker])
