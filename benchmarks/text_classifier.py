"""`TextClassifier` beside scikit-learn on the same recipe, scikit-learn's grid and fastText.

    python -m pip install fasttext==0.9.3
    python -m benchmarks.text_classifier FOLDER
    python -m benchmarks.text_classifier FOLDER --corpora --rivals recipe      # the files alone, quickly

It takes every labelled file in FOLDER and the course's corpora, each cut to at most 5,000 rows. Every side
trains on the train and dev parts, and is scored by macro-F1 on the test set. Times are processor seconds.

recipe:    TF-IDF of word 1-2-grams and character 1-5-grams under LinearSVC. It is spared the calibration,
           which is inside our time.
grid:      words, characters or both; C of 0.1, 1 or 10; with and without class weights. The features are made
           once, the 18 are tried on the dev set, and the best is refitted: far quicker than GridSearchCV.
fasttext:  25 epochs with word bigrams, with or without character n-grams, as the dev set decides.
"""

import argparse
import re
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import hstack
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from benchmarks.measure import cpu_seconds, print_table
from textclf_core import Corpus, TextClassifier, load_corpus, read_corpus
from textclf_core.arrays import Array

CORPORA = ["rotten", "imdb", "bbc", "bbc-paragraphs", "subj", "trec"]
RIVALS = ["recipe", "grid", "fasttext"]
BLOCKS = {"words": {"ngram_range": (1, 2)}, "characters": {"analyzer": "char_wb", "ngram_range": (1, 5)}}
Row = dict[str, float]


def named_corpora(folder: Path | None, names: list[str]) -> Iterator[tuple[str, Corpus]]:
    """Yield the folder's files but for its notes, then the course's corpora."""
    for path in sorted(folder.iterdir()) if folder else []:
        if path.is_file() and path.suffix != ".md" and not path.name.startswith("."):
            yield path.stem, read_corpus(path)
    yield from ((name, load_corpus(name)) for name in names)


def macro_f1(truth: Corpus, predicted: Array) -> float:
    """Return the macro-F1 in per cent."""
    return 100 * f1_score(truth.labels, predicted, average="macro")


def miscalibration(confidence: Array, right: Array) -> float:
    """Return how far confidence is from accuracy, in per cent, on average over ten bands of confidence."""
    excess = pd.Series(confidence - right).groupby(pd.cut(confidence, np.linspace(0, 1, 11)), observed=True)
    return 100 * excess.sum().abs().sum() / len(right)


def their_pipeline(blocks: tuple[str, ...], C: float, class_weight: str | None) -> Any:
    """Return scikit-learn's TF-IDF blocks, side by side, under its SVM."""
    features = make_union(*(TfidfVectorizer(sublinear_tf=True, **BLOCKS[name]) for name in blocks))
    return make_pipeline(features, LinearSVC(C=C, class_weight=class_weight, random_state=0))


def run_grid(train: Corpus, dev: Corpus, both: Corpus, test: Corpus) -> Array:
    """Choose among 18 pipelines on the dev set, refit the best, and return its test predictions."""
    made, scores = {}, {}
    for name, settings in BLOCKS.items():
        vectoriser = TfidfVectorizer(sublinear_tf=True, **settings)
        made[name] = vectoriser.fit_transform(train.texts), vectoriser.transform(dev.texts)
    for blocks in (("words",), ("characters",), ("words", "characters")):
        X, X_dev = (hstack(parts, "csr") for parts in zip(*map(made.get, blocks), strict=True))
        for C, class_weight in product((0.1, 1, 10), (None, "balanced")):
            svm = their_pipeline(blocks, C, class_weight)[-1].fit(X, train.labels)
            scores[blocks, C, class_weight] = macro_f1(dev, svm.predict(X_dev))
    best = their_pipeline(*max(scores, key=scores.__getitem__))
    return best.fit(both.texts, both.labels).predict(test.texts)


def fasttext_predictions(train: Corpus, test: Corpus, longest_run: int) -> Array:
    """Train fastText on lower-case text with spaced punctuation, as its tutorial advises."""
    import fasttext

    def prepared(corpus: Corpus) -> list[str]:
        return [" ".join(re.sub(r"([.!?,'/()\";:])", r" \1 ", text.lower()).split()) for text in corpus.texts]

    classes, y = np.unique(train.labels, return_inverse=True)
    settings = {"epoch": 25, "lr": 0.5, "wordNgrams": 2, "minn": min(2, longest_run), "maxn": longest_run}
    with TemporaryDirectory() as folder:
        lines = (f"__label__{c} {text}\n" for c, text in zip(y, prepared(train), strict=True))
        (path := Path(folder, "train.txt")).write_text("".join(lines), encoding="utf-8")
        model = fasttext.train_supervised(str(path), **settings, thread=1, verbose=0)
    return classes[[int(best.removeprefix("__label__")) for [best] in model.predict(prepared(test))[0]]]


def run_fasttext(train: Corpus, dev: Corpus, both: Corpus, test: Corpus) -> Array:
    """Choose on the dev set, and refit. Each run has a new process, as a second one can meet NaN."""
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        scores = {
            n: macro_f1(dev, fresh.submit(fasttext_predictions, train, dev, n).result()) for n in (0, 5)
        }
        return fresh.submit(fasttext_predictions, both, test, max(scores, key=scores.__getitem__)).result()


def race(corpus: Corpus, rivals: list[str], seed: int, repeats: int) -> Row:
    """Return our score, calibration and times, with each rival's score and its time divided by ours."""
    train, dev, test = corpus.split(seed)
    both = Corpus(train.texts + dev.texts, [*train.labels, *dev.labels])
    fit, model = cpu_seconds(lambda: TextClassifier().fit(both.texts, both.labels), repeats)
    predict, p = cpu_seconds(lambda: model.predict_proba(test.texts), repeats)
    predicted = model.classes_[p.argmax(axis=1)]
    row = {"macro-F1": macro_f1(test, predicted), "train, s": fit, "predict, s": predict}
    row["calibration error, %"] = miscalibration(p.max(axis=1), predicted == test.labels)
    if "recipe" in rivals:
        theirs = their_pipeline(tuple(BLOCKS), 0.3, "balanced")
        their_fit, _ = cpu_seconds(lambda: theirs.fit(both.texts, both.labels), repeats)
        their_predict, predicted = cpu_seconds(lambda: theirs.predict(test.texts), repeats)
        row["recipe F1"] = macro_f1(test, predicted)
        row |= {"recipe, train ×": their_fit / fit, "recipe, predict ×": their_predict / predict}
    if "grid" in rivals:
        seconds, predicted = cpu_seconds(lambda: run_grid(train, dev, both, test))
        row |= {"grid F1": macro_f1(test, predicted), "grid ×": seconds / (fit + predict)}
    if "fasttext" in rivals:
        row["fastText F1"] = macro_f1(test, run_fasttext(train, dev, both, test))
    return row


def rows(options: argparse.Namespace) -> Iterator[dict[str, Any]]:
    """Yield a row for each file and corpus, then the mean and the median."""

    def shown(name: str, classes: Any, row: Any) -> dict[str, Any]:
        cells = {key: f"{value:.{2 if key.endswith(', s') else 1}f}" for key, value in row.items()}
        return {"texts": name, "classes": classes} | cells

    results = []
    for name, corpus in named_corpora(options.folder, options.corpora):
        sample = corpus.sample(min(options.rows, len(corpus)), options.seed)
        results.append(race(sample, options.rivals, options.seed, options.repeats))
        yield shown(name, len(set(sample.labels)), results[-1])
    for summary in ("mean", "median"):
        yield shown(summary, "", pd.DataFrame(results).agg(summary))


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, help="labelled files that `read_corpus` can read")
    parser.add_argument("--corpora", nargs="*", default=CORPORA)
    parser.add_argument("--rivals", nargs="*", default=RIVALS, choices=RIVALS)
    parser.add_argument("--rows", type=int, default=5000, help="the most rows to take from each")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the sample and the split")
    parser.add_argument("--repeats", type=int, default=2, help="we and the recipe get the best of this many")
    warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn")
    with threadpool_limits(1):
        print_table(rows(parser.parse_args()))


if __name__ == "__main__":
    main()
