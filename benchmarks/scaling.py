"""Reading a file and training the linear models, on 25,000 rows and on 250,000. The goal is at most 12×.

    python -m benchmarks.scaling

Each row is a real sentence of an `imdb` review, with that review's label, so the vocabulary grows as it would
in a user's file. Memory is the peak that Python and NumPy hold for that step.
"""

import argparse
import random
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from benchmarks.measure import cpu_seconds, growth, peak_megabytes, print_table
from textclf_core import compare, load_corpus, read_corpus
from textclf_core.evaluation.candidates import bag_of_words_models


def sentences() -> pd.DataFrame:
    """Return the sentences of `imdb` in random order."""
    reviews = load_corpus("imdb")
    rows = [
        (sentence, label)
        for review, label in zip(reviews.texts, reviews.labels, strict=True)
        for sentence in re.split(r"(?<=[.!?])\s+", review.strip())
    ]
    random.Random(0).shuffle(rows)
    return pd.DataFrame(rows, columns=["text", "label"])


def steps(path: Path) -> dict[str, Callable[[], Any]]:
    """Return each piece of work that `textclf compare` does with a file, but for the MLP."""
    corpus = read_corpus(path)
    train, _, test = corpus.split(seed=0)
    work: dict[str, Callable[[], Any]] = {"read_corpus": partial(read_corpus, path), "split": corpus.split}
    for name, model in bag_of_words_models().items():
        if name != "MLP":
            work[name] = partial(compare, {name: model}, train, test, progress=False)
    return work


def rows(small: Path, large: Path, repeats: int) -> Iterator[dict[str, str]]:
    """Measure each step on both files, and then add them up."""
    both, times, peaks = (steps(small), steps(large)), [], []
    for name in both[0]:
        times.append([cpu_seconds(work[name], repeats)[0] for work in both])
        peaks.append([peak_megabytes(work[name]) for work in both])
        yield {"step": name} | growth(times[-1], peaks[-1])
    yield {"step": "all"} | growth(
        [*map(sum, zip(*times, strict=True))], [*map(max, zip(*peaks, strict=True))]
    )


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--repeats", type=int, default=2, help="report the quickest of this many runs")
    repeats, table = parser.parse_args().repeats, sentences()
    with TemporaryDirectory() as folder:
        paths = {size: Path(folder, f"{size}.csv") for size in (25_000, 250_000)}
        for size, path in paths.items():
            table.iloc[range(size)].to_csv(path, index=False)
        print_table(rows(paths[25_000], paths[250_000], repeats))


if __name__ == "__main__":
    main()
