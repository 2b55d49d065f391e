"""Explorers for lesson 04, logistic regression. Those for the learning rate are in `learning_rate`."""

from html import escape

import numpy as np
from scipy.special import softmax
from sklearn.metrics import log_loss

from textclf_core.data.corpus import Corpus
from textclf_core.explore.any_corpus import sample_texts
from textclf_core.explore.figures import BLUE, GREEN, GREY, INK, ORANGE, new_figure
from textclf_core.explore.kit.controls import slider, stops, text_box
from textclf_core.explore.kit.explorer import Explorer, Frame
from textclf_core.explore.kit.markup import paragraph, weighted_words
from textclf_core.explore.word_weights import weigh_words
from textclf_core.models.logistic_regression import LogisticRegression
from textclf_core.models.naive_bayes import NaiveBayes
from textclf_core.text.bag_of_words import BagOfWords

PENALTIES = (1e-6, 3e-6, 1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1)
REVIEWS = ["too long , but a powerful and riveting portrait", "not bad at all", "a dull , dull , dull film"]


def explore_softmax() -> Explorer:
    """Move three scores, or all of them at once, and watch their probabilities."""
    topics = ("sport", "politics", "business")
    figure, (left, right) = new_figure(2, height=2.9)
    scores, shares = (axes.bar(topics, 1, 0.6, color=(BLUE, ORANGE, GREEN)) for axes in (left, right))
    left.axhline(0, color=INK, lw=0.8)
    left.set(title="Any scores…", xlabel="class c", ylabel="score (logit) z", ylim=(-9, 9))
    right.set(title="…become shares of 1", xlabel="class c", ylabel="P(c | d)", ylim=(0, 1.15))
    notes = [right.text(c, 0, "", ha="center", va="bottom") for c in range(3)]

    def draw(sport: float, politics: float, business: float, shift: float) -> Frame:
        z = np.array([sport, politics, business]) + shift
        p = softmax(z)
        for c in range(3):
            scores[c].set_height(z[c])
            shares[c].set_height(p[c])
            notes[c].set(y=p[c], text=f"{p[c]:.3f}")
        terms = " + ".join(f"{value:.4g}" for value in np.exp(z))
        return Frame(
            {"p": p}, paragraph(f"P(sport | d) = {np.exp(z[0]):.4g} / ({terms}) = <b>{p[0]:.3f}</b>")
        )

    controls = {name: slider(name, z, -4, 4, 0.1) for name, z in zip(topics, (3, 0, 1), strict=True)}
    controls["shift"] = slider("add to all", 0, -5, 5, 0.1)
    alt = "Three scores as bars, beside the three probabilities that softmax makes of them."
    return Explorer(controls, draw, alt, figure, moving=[*scores, *shares, *notes])


def explore_penalty(train: Corpus, dev: Corpus) -> Explorer:
    """Move λ, and watch the weights shrink and the cross-entropy change."""
    bag = BagOfWords(weighting="binary")
    X = bag.fit_transform(train.texts)
    parts = {"train": (X, train.labels), "dev": (bag.transform(dev.texts), dev.labels)}
    words, frequency = bag.get_feature_names_out(), np.bincount(X.indices)
    models = {lam: LogisticRegression(C=1 / (lam * len(train))).fit(X, train.labels) for lam in PENALTIES}
    loss = {
        name: {lam: log_loss(y, model.predict_proba(features)) for lam, model in models.items()}
        for name, (features, y) in parts.items()
    }
    accuracy = {lam: [model.score(*part) for part in parts.values()] for lam, model in models.items()}

    figure, (left, right) = new_figure(2, height=3.2)
    [dots] = left.semilogx(frequency, np.zeros(len(words)), ".", color=BLUE, ms=4, alpha=0.5)
    left.set(title="λ pulls the weights towards 0", xlabel="training texts with the word", ylabel="weight")
    reach = 1.05 * np.abs(models[PENALTIES[0]].coef_[-1]).max()
    left.set_ylim(-reach, reach)
    for name, colour, style in (("train", GREY, "--"), ("dev", GREEN, "-")):
        right.semilogx(PENALTIES, list(loss[name].values()), style, color=colour, label=name)
    right.set(title="Dev loss is lowest in between", xlabel="penalty λ", ylabel="cross-entropy")
    right.legend(loc="lower right")
    [marker] = right.plot([], [], "o:", color=INK, ms=9, lw=1.2)

    last = escape(str(models[PENALTIES[0]].classes_[-1]))

    def draw(lam: float) -> Frame:
        w = models[lam].coef_[-1]
        dots.set_ydata(w)
        marker.set_data([lam, lam], [loss[name][lam] for name in parts])
        strongest = np.argsort(w)[[0, 1, 2, 3, -4, -3, -2, -1]]
        scores = "train accuracy {:.1%}, <b>dev {:.1%}</b>".format(*accuracy[lam])
        caption = paragraph(f"λ = {lam:g}: {scores}. The strongest weights for {last}:")
        numbers = {"weights": w} | {name: loss[name][lam] for name in parts}
        return Frame(numbers, caption + weighted_words(words[strongest], w[strongest], full=4))

    alt = "Words' weights against their frequency, and train and dev cross-entropy against the penalty."
    return Explorer({"lam": stops("L2 strength λ", PENALTIES, 1e-6)}, draw, alt, figure, [dots, marker])


def explore_echo(most: int = 10) -> Explorer:
    """Copy one feature k times, and compare what Naive Bayes and logistic regression make of it."""
    present, y = np.repeat([1, 0, 1, 0], [140, 60, 60, 140]), np.repeat([1, 0], 200)
    kinds = {"Naive Bayes": NaiveBayes(event_model="bernoulli"), "logistic regression": LogisticRegression()}
    weight, belief = ({name: np.zeros(most) for name in kinds} for _ in range(2))
    for k in range(1, most + 1):
        X = np.tile(present[:, None], k)
        for name, model in kinds.items():
            weight[name][k - 1] = model.fit(X, y).coef_[:, 0] @ [-1, 1][-len(model.coef_) :]
            belief[name][k - 1] = model.predict_proba(X[:1])[0, 1]

    figure, (left, right) = new_figure(2, height=3.3)
    copies, bars = np.arange(1, most + 1), {}
    for name, colour, side in zip(kinds, (BLUE, ORANGE), (-0.2, 0.2), strict=True):
        bars[name] = left.bar(copies + side, 1, 0.4, color=colour, label=name)
        right.plot(copies, belief[name], color=colour)
    left.set(title="Logistic regression shares one weight", xlabel="copy", ylabel="weight", ylim=(0, 2.2))
    left.set_xticks(copies)
    left.legend(ncols=2, loc="upper center", columnspacing=1, handlelength=1)
    right.axhline(0.7, color=INK, ls=":", lw=1.5)
    right.text(most, 0.66, "the truth: 70%", ha="right")
    right.set(title="Naive Bayes counts every copy", xlabel="copies k", ylabel="P(positive | funny)")
    right.set(xticks=copies, ylim=(0.5, 1.03))
    [marker] = right.plot([], [], "o", color=INK, ms=9)

    def draw(k: int) -> Frame:
        for name in kinds:
            for copy, bar in zip(copies, bars[name], strict=True):
                bar.set_height(weight[name][k - 1] * (copy <= k))
        numbers = {name: belief[name][k - 1] for name in kinds}
        marker.set_data([k, k], list(numbers.values()))
        said = ", ".join(f"{name} <b>{p:.1%}</b>" for name, p in numbers.items())
        return Frame(numbers, paragraph(f"With k = {k}, P(positive | funny) is: {said}."))

    alt = "Each copy's weight in the two models, and their probabilities against the number of copies."
    moving = [marker, *(bar for group in bars.values() for bar in group)]
    return Explorer({"k": slider("copies k", 3, 1, most)}, draw, alt, figure, moving)


def explore_weights(train: Corpus, text: str | None = None) -> Explorer:
    """Type a review, and read its words' weights in Naive Bayes and in logistic regression."""
    bag = BagOfWords(weighting="binary")
    X = bag.fit_transform(train.texts)
    models = {"Naive Bayes": NaiveBayes(), "Logistic regression": LogisticRegression()}
    for model in models.values():
        model.fit(X, train.labels)
    first, *others = sample_texts(bag, list(train.texts[:4]), REVIEWS)

    def draw(text: str) -> Frame:
        results = {
            name: weigh_words(model, bag, text, f"<b>{name}:</b> bias") for name, model in models.items()
        }
        html = "".join(result.verdict + result.words for result in results.values())
        return Frame({name: result.probability for name, result in results.items()}, html)

    controls = {"text": text_box("review", first if text is None else text, others)}
    return Explorer(controls, draw, "Each word's weight in the two models.")
