"""`TransformerClassifier` from e5-small-v2, beside `transformers`' `Trainer` on the same checkpoint.

    python -m pip install accelerate
    python -m benchmarks.fine_tuning rotten --seeds 0 1 2 --models ours frozen counting
    python -m benchmarks.fine_tuning rotten --models ours trainer trainer-tuned
    python -m benchmarks.fine_tuning rotten --labels 100 --seeds 0 1 2
    python -m benchmarks.fine_tuning imdb bbc FOLDER --labels 400 --held-out 300
    python -m benchmarks.fine_tuning rotten --dev --models trainer --rates 5e-5 1e-4

A source is a corpus, a labelled file or a folder of such files. Each is split with seed 0. A seed chooses the
sample of labels, the first weights and the batches. Times are CPU seconds on one thread, from raw texts to a
trained model, and include loading the weights. ATEN_CPU_CAPABILITY=avx2 measures ours without bfloat16.

ours           the defaults
frozen         trained_layers=0
counting       TextClassifier
trainer        Trainer for one epoch, with its defaults but for the rate and batches of 32
trainer-tuned  the same with bfloat16, batches of like length and a warm-up
"""

import argparse
import sys
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
import transformers
from sklearn.metrics import f1_score

import textclf_core
from benchmarks.measure import cpu_seconds, print_table
from textclf_core import Corpus, TransformerClassifier, load_corpus, read_corpus
from textclf_core.models.hub import E5, fetch

TRAINER_RATE = 5e-5  # the best of three on dev: --dev --labels 1000 --rates 5e-5 1e-4 2e-4
TUNED = {"bf16": True, "train_sampling_strategy": "group_by_length", "warmup_steps": 0.1}


class WithTrainer:
    """Fine-tuning as the library's guide to text classification does it, on texts cut where ours are."""

    def __init__(self, name: str, seed: int, rate: float, **arguments: Any) -> None:
        self.folder, self.arguments = fetch(name), {"seed": seed, "learning_rate": rate} | arguments

    def fit(self, texts: list[str], labels: Any) -> "WithTrainer":
        transformers.set_seed(self.arguments["seed"])
        self.classes, y = np.unique(labels, return_inverse=True)
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(self.folder)
        model = transformers.AutoModelForSequenceClassification.from_pretrained(
            self.folder, num_labels=len(self.classes)
        )
        rows = [row | {"label": int(label)} for row, label in zip(self._rows(texts), y, strict=True)]
        with TemporaryDirectory() as folder:
            arguments = transformers.TrainingArguments(
                folder,
                num_train_epochs=1,
                per_device_train_batch_size=32,
                use_cpu=True,
                save_strategy="no",
                disable_tqdm=True,
                **self.arguments,
            )
            self.trainer = transformers.Trainer(
                model, arguments, train_dataset=rows, processing_class=self.tokenizer
            )
            self.trainer.remove_callback(transformers.PrinterCallback)
            self.trainer.train()
        return self

    def predict(self, texts: list[str]) -> Any:
        return self.classes[self.trainer.predict(self._rows(texts)).predictions.argmax(axis=1)]

    def _rows(self, texts: list[str]) -> list[Any]:
        return [dict(self.tokenizer(text, truncation=True, max_length=256)) for text in texts]


def new_model(kind: str, name: str, seed: int, rate: float | None) -> Any:
    """Return an unfitted model."""
    if kind == "counting":
        return textclf_core.TextClassifier()
    if kind.startswith("trainer"):
        return WithTrainer(name, seed, rate or TRAINER_RATE, **TUNED if kind == "trainer-tuned" else {})
    settings = {"learning_rate": rate, "device": "cpu", "progress": False, "random_state": seed}
    return TransformerClassifier(name, {"frozen": 0, "all-layers": 12}.get(kind), **settings)


def corpora(sources: list[str]) -> Iterator[tuple[str, Corpus]]:
    """Yield each corpus or file that the sources name."""
    for path in map(Path, sources):
        if not path.exists():
            yield path.name, load_corpus(path.name)
        else:
            yield from ((f.stem, read_corpus(f)) for f in (sorted(path.glob("*.csv")) or [path]))


def measure(options: argparse.Namespace) -> Iterator[dict[str, Any]]:
    """Yield a row for each run."""
    for source, corpus in corpora(options.sources):
        whole, dev, test = corpus.split(seed=0)
        held_out = dev if options.dev else test
        held_out = held_out.sample(options.held_out) if options.held_out < len(held_out) else held_out
        for kind, rate, seed in product(options.models, options.rates, options.seeds):
            train = whole.sample(options.labels, seed) if options.labels < len(whole) else whole
            model = new_model(kind, options.pretrained, seed, rate)
            try:
                seconds, _ = cpu_seconds(partial(model.fit, train.texts, train.labels))
            except ValueError as refusal:  # a language that the checkpoint cannot read
                print(f"{source}, {kind}: {refusal}", file=sys.stderr)
                continue
            reading, predicted = cpu_seconds(partial(model.predict, held_out.texts))
            yield {
                "source": source,
                "labels": len(train),
                "dev texts" if options.dev else "test texts": len(held_out),
                "model": kind if rate is None else f"{kind}, {rate:g}",
                "seed": seed,
                "accuracy": f"{np.mean(predicted == held_out.labels):.1%}",
                "macro-F1": f"{f1_score(held_out.labels, predicted, average='macro'):.1%}",
                "s to train": f"{seconds:.1f}",
                "ms a text": f"{1000 * reading / len(held_out):.2f}",
            }


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    kinds = ["ours", "frozen", "counting", "trainer", "trainer-tuned", "all-layers"]
    parser.add_argument("sources", nargs="+")
    parser.add_argument("--models", nargs="+", choices=kinds, default=kinds[:4])
    parser.add_argument("--pretrained", default=E5)
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    parser.add_argument("--rates", nargs="+", type=float, default=[None])
    parser.add_argument("--labels", type=int, default=10**9, help="train on a sample of this many texts")
    parser.add_argument("--held-out", type=int, default=10**9, help="score a sample of this many texts")
    parser.add_argument("--dev", action="store_true", help="score the dev set, to choose a setting")
    torch.set_num_threads(1)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    print_table(measure(parser.parse_args()))


if __name__ == "__main__":
    main()
