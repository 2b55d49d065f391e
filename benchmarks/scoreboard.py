"""Every model of the course, with default settings, beside scikit-learn's best linear pipeline and fastText.

    python -m pip install fasttext==0.9.3
    python -m benchmarks.scoreboard
    python -m benchmarks.scoreboard --no-networks --corpora rotten

Each side's best is chosen on the dev set, and a tie goes to the quicker. The figures are the test accuracy
and the processor seconds from raw training text to test predictions.
"""

import argparse
import re
import warnings
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from tqdm.auto import tqdm

from benchmarks.measure import cpu_seconds, print_table
from textclf_core import Corpus, load_corpus
from textclf_core.arrays import Array
from textclf_core.evaluation.candidates import bag_of_words_models, network_models
from textclf_core.evaluation.scoreboard import BASELINE
from textclf_core.evaluation.statistics import mcnemar, wilson_interval

SKLEARN, FASTTEXT = "scikit-learn's best", "fastText"


class Result(NamedTuple):
    """A model's dev accuracy, whether it got each test text right, and its time."""

    name: str
    dev: float
    right: Array
    seconds: float


def measure(name: str, model: Any, parts: tuple[Corpus, ...], repeats: int) -> Result:
    """Time training and testing, then score the dev set off the clock."""
    train, dev, test = parts
    model = clone(model)
    seconds, predicted = cpu_seconds(
        lambda: model.fit(train.texts, train.labels).predict(test.texts), repeats
    )
    return Result(name, model.score(dev.texts, dev.labels), predicted == test.labels, seconds)


def best(results: list[Result]) -> Result:
    """Choose on the dev set alone."""
    return max(results, key=lambda result: (result.dev, -result.seconds))


def best_of_scikit_learn(parts: tuple[Corpus, ...], repeats: int) -> Result:
    """Try three weightings, with and without bigrams, under three learners. Time only the winners."""
    train, dev, _ = parts
    weightings = {
        "counts": CountVectorizer(),
        "binary": CountVectorizer(binary=True),
        "TF-IDF": TfidfVectorizer(),
    }
    tried = []
    for (weighting, vectoriser), n in tqdm(list(product(weightings.items(), (1, 2))), SKLEARN, leave=False):
        features = clone(vectoriser).set_params(ngram_range=(1, n))
        X, X_dev = features.fit_transform(train.texts), features.transform(dev.texts)
        for learner in (MultinomialNB(), LogisticRegression(), LinearSVC(random_state=0)):
            name = f"{type(learner).__name__}, {weighting} {'bigrams' if n == 2 else 'unigrams'}"
            accuracy = learner.fit(X, train.labels).score(X_dev, dev.labels)
            tried.append((accuracy, name, clone(make_pipeline(features, learner))))
    top = max(accuracy for accuracy, _, _ in tried)
    return best([measure(name, model, parts, repeats) for accuracy, name, model in tried if accuracy == top])


def run_fasttext(parts: tuple[Corpus, ...]) -> Result:
    """Train fastText on lower-case text with spaced punctuation, as its tutorial advises."""
    import fasttext

    train, dev, test = parts

    def prepared(corpus: Corpus) -> list[str]:
        return [" ".join(re.sub(r"([.!?,'/()\";:])", r" \1 ", text.lower()).split()) for text in corpus.texts]

    def right(model: Any, corpus: Corpus) -> Array:
        answers = [labels[0].removeprefix("__label__") for labels in model.predict(prepared(corpus))[0]]
        return np.array(answers, dtype=object) == corpus.labels

    def train_and_test() -> tuple[Any, Array]:
        with TemporaryDirectory() as folder:
            path = Path(folder, "train.txt")
            lines = (f"__label__{c} {text}\n" for c, text in zip(train.labels, prepared(train), strict=True))
            path.write_text("".join(lines), encoding="utf-8")
            model = fasttext.train_supervised(str(path), epoch=25, lr=0.5, wordNgrams=2, thread=1, verbose=0)
        return model, right(model, test)

    seconds, (model, test_right) = cpu_seconds(train_and_test)
    return Result("epoch=25, lr=0.5, wordNgrams=2", right(model, dev).mean(), test_right, seconds)


def run_corpus(name: str, options: argparse.Namespace) -> dict[str, Result]:
    """Measure our models, and then the two rivals."""
    parts = load_corpus(name).split(seed=0)
    quick = {BASELINE: DummyClassifier(), **bag_of_words_models()}
    results = {
        model_name: measure(model_name, model, parts, options.repeats if model_name in quick else 1)
        for model_name, model in tqdm(
            (quick | (network_models() if options.networks else {})).items(), name, leave=False
        )
    }
    results[SKLEARN] = best_of_scikit_learn(parts, options.repeats)
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # a second model in one process can give NaN
        results[FASTTEXT] = fresh.submit(run_fasttext, parts).result()
    return results


def ours(results: dict[str, Result]) -> Result:
    """Return the course's best."""
    return best([result for name, result in results.items() if name not in (SKLEARN, FASTTEXT)])


def cell(result: Result, chosen: bool) -> str:
    """Write an accuracy and a time, in bold if it is the course's best."""
    text = f"{result.right.mean():.1%}, {result.seconds:.2f} s"
    return f"**{text}**" if chosen else text


def duel(corpus: str, our: Result, rival: str, their: Result) -> dict[str, str]:
    """Set the course's best against one rival."""
    low, high = wilson_interval(our.right.sum(), len(our.right))
    return {
        "corpus": corpus,
        "our best": our.name,
        "accuracy (95% interval)": f"{our.right.mean():.1%} ({low:.1%} to {high:.1%})",
        "rival": f"{rival}: {their.name}",
        "its accuracy": f"{their.right.mean():.1%}",
        "within our interval, or below": "yes" if their.right.mean() <= high else "no",
        "McNemar p": f"{mcnemar(our.right, their.right):.2g}",
        "its time ÷ ours": f"{their.seconds / our.seconds:.2f}×",
    }


def main() -> None:
    """Print the table of all models, then the best against the best."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--corpora", nargs="+", default=["rotten", "imdb", "bbc"])
    parser.add_argument(
        "--no-networks", dest="networks", action="store_false", help="leave out torch's models"
    )
    parser.add_argument("--repeats", type=int, default=3, help="time a bag of words by its quickest run")
    options = parser.parse_args()
    if find_spec("fasttext") is None:
        parser.error("fastText is missing. Run: python -m pip install fasttext==0.9.3")
    warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn")
    runs = {name: run_corpus(name, options) for name in options.corpora}
    print_table(
        {"model": model} | {name: cell(run[model], run[model] is ours(run)) for name, run in runs.items()}
        for model in runs[options.corpora[0]]
    )
    print_table(
        duel(name, ours(run), rival, run[rival])
        for name, run in runs.items()
        for rival in (SKLEARN, FASTTEXT)
    )


if __name__ == "__main__":
    main()
