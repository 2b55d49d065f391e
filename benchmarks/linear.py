"""Raw text to predictions: each linear model beside scikit-learn's pipeline, on binary features.

    python -m benchmarks.linear
    python -m benchmarks.linear --corpora subj trec bbc-paragraphs
    python -m benchmarks.linear --corpora rotten --times 10
    python -m benchmarks.linear --corpora --files FOLDER

Each side tokenises in its own default way, fits the training set and predicts the test set. The table
has the least time and the mean accuracy over several splits. Peak memory is what Python and NumPy allocate,
so it leaves out the copy of the matrix that `LinearSVC` makes in C.
"""

import argparse
import random
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from benchmarks.measure import cpu_seconds, peak_megabytes, print_table
from benchmarks.text_classifier import named_corpora
from textclf_core import (
    BagOfWords,
    Corpus,
    LinearSVM,
    LogisticRegression,
    NaiveBayes,
    Perceptron,
)

AVERAGED_PERCEPTRON = partial(  # scikit-learn's own Perceptron cannot average
    linear_model.SGDClassifier,
    loss="perceptron",
    penalty=None,
    learning_rate="constant",
    eta0=1,
    average=True,
    max_iter=Perceptron().epochs,
    tol=None,
    random_state=0,
)
MODELS = {  # ours, theirs, and the speed-up to reach with unigrams and with bigrams
    "naive-bayes": (NaiveBayes, MultinomialNB, (2, 4)),
    "logistic-regression": (LogisticRegression, linear_model.LogisticRegression, (2, 4)),
    "svm": (LinearSVM, partial(LinearSVC, random_state=0), (2, 4)),
    "perceptron": (Perceptron, AVERAGED_PERCEPTRON, (1, 2)),
}


def enlarge(corpus: Corpus, times: int) -> Corpus:
    """Add copies of each text that lack a random fifth of the words, so that they bring new bigrams."""
    draw = random.Random(0).random
    copies = [" ".join(w for w in text.split() if draw() > 0.2) for text in corpus.texts * (times - 1)]
    return Corpus(corpus.texts + copies, corpus.labels.tolist() * times)


def accuracy(features: Any, model: Any, train: Corpus, test: Corpus) -> float:
    """Build a pipeline, fit it and return its accuracy in per cent."""
    pipeline = make_pipeline(features(), model()).fit(train.texts, train.labels)
    return 100 * (pipeline.predict(test.texts) == test.labels).mean()


def race(model: str, n: int, splits: list[tuple[Corpus, Corpus]], memory: bool) -> dict[str, str]:
    """Run both sides on each split. They take turns, so that both meet the same noise."""
    our_model, their_model, targets = MODELS[model]
    ours = partial(accuracy, partial(BagOfWords, ngrams=n, weighting="binary"), our_model)
    theirs = partial(accuracy, partial(CountVectorizer, ngram_range=(1, n), binary=True), their_model)
    runs = np.array([[cpu_seconds(partial(side, *split)) for side in (ours, theirs)] for split in splits])
    seconds, scores = runs[:, :, 0].min(axis=0), runs[:, :, 1].mean(axis=0)
    row = {
        "seconds, ours / theirs": f"{seconds[0]:.3f} / {seconds[1]:.3f}",
        "speed-up": f"{seconds[1] / seconds[0]:.2f}×",
        "target": f"{targets[n - 1]}×",
        "accuracy, %": f"{scores[0]:.1f} / {scores[1]:.1f}",
    }
    if memory:
        row["peak MB"] = " / ".join(
            f"{peak_megabytes(partial(side, *splits[0])):.1f}" for side in (ours, theirs)
        )
    return row


def rows(options: argparse.Namespace) -> Iterator[dict[str, Any]]:
    """Yield a row for each corpus, n-gram order and model."""
    for name, corpus in named_corpora(options.files, options.corpora):
        parts = map(corpus.split, range(options.splits))
        splits = [(enlarge(train, options.times), enlarge(test, options.times)) for train, _, test in parts]
        title = name if options.times == 1 else f"{name} × {options.times}"
        for n, model in product(options.ngrams, options.models):
            yield {"corpus": title, "n-grams": n, "model": model} | race(
                model, n, splits, not options.no_memory
            )


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--corpora", nargs="*", default=["rotten", "imdb", "bbc"])
    parser.add_argument("--files", type=Path, help="a folder of labelled files to run on as well")
    parser.add_argument("--models", nargs="+", default=list(MODELS), choices=MODELS)
    parser.add_argument("--ngrams", nargs="+", type=int, default=[1, 2], choices=[1, 2])
    parser.add_argument("--times", type=int, default=1, help="make each corpus this many times as large")
    parser.add_argument("--splits", type=int, default=5, help="how many random splits to run on")
    parser.add_argument("--no-memory", action="store_true", help="skip the slow tracing of memory")
    warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn")
    with threadpool_limits(1):
        print_table(rows(parser.parse_args()))


if __name__ == "__main__":
    main()
