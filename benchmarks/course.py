"""Every model of the course on `rotten`: accuracy by the number of labels, and what a text costs to classify.

    python -m benchmarks.course
    python -m benchmarks.course --models "Naive Bayes" CNN --save

Each model has its defaults and one core. A seed picks the labelled sample and the first weights, and accuracy
is on the test set. --save renews the rows that it measured in the record that lesson 16 draws.
"""

import argparse
from functools import cache, partial

import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import textclf_core as course
from benchmarks.measure import cpu_seconds, print_table
from benchmarks.prompting import PROMPTS
from textclf_core.evaluation.candidates import bag_of_words_models, network_models
from textclf_core.explore.whole_course import CURVES, RECORD
from textclf_core.models.hub import E5

SIZES = (100, 1000)  # the models in CURVES also learn from these many labels
MODEL_LABELLED = 2000  # training texts that the prompt labels, for Naive Bayes to learn from


@cache
def parts():
    return course.load_corpus("rotten").split(seed=0)


def prompted():
    return course.PromptClassifier(*PROMPTS[0], device="cpu", progress=False).fit(parts()[0].texts)


def taught_by_prompt():
    texts = parts()[0].texts[:MODEL_LABELLED]
    return bag_of_words_models()["Naive Bayes"].fit(texts, prompted().predict(texts))


def mean_vectors():
    """Word vectors are counted once, on unlabelled `imdb`. That is pretraining, so it is not timed."""
    from sklearn.frozen import FrozenEstimator

    vectors = course.WordVectors().fit(course.load_corpus("imdb").split(seed=0)[0].texts)
    return make_pipeline(FrozenEstimator(vectors), StandardScaler(), course.LogisticRegression(C=0.01))


UNLABELLED = {"prompted": prompted, "Naive Bayes, model-labelled": taught_by_prompt}
LABELLED = {name: partial(clone, model) for name, model in (bag_of_words_models() | network_models()).items()}
LABELLED |= {
    "mean word vectors": mean_vectors,
    "transformer, from nothing": lambda: course.TransformerClassifier(),
    "transformer, frozen": lambda: course.TransformerClassifier(pretrained=E5, trained_layers=0),
    "transformer, fine-tuned": lambda: course.TransformerClassifier(pretrained=E5),
}


def measure(name, labels, seed, fit):
    test = parts()[2]
    train_seconds, model = cpu_seconds(fit)
    model.score(test.texts[:2], test.labels[:2])  # a first call imports what it needs
    seconds, accuracy = cpu_seconds(lambda: model.score(test.texts, test.labels))
    costs = {"train_seconds": round(train_seconds, 3), "predict_ms": round(1000 * seconds / len(test), 5)}
    return {"model": name, "labels": labels, "seed": seed, "accuracy": round(accuracy, 4)} | costs


def runs(name, seeds, sizes):
    if name in UNLABELLED:
        course.PromptClassifier(*PROMPTS[0], calibration=0, device="cpu").fit([])  # loading is not timed
        yield measure(name, 0, 0, UNLABELLED[name])
        return
    train, unfitted = parts()[0], LABELLED[name]()
    for size in sizes or ((*SIZES, len(train)) if name in CURVES else (len(train),)):
        for seed in range(seeds if name in CURVES else 1):
            model, sample = clone(unfitted), train.sample(size, seed)
            wanted = {"random_state": seed, "device": "cpu", "progress": False}
            own = {key: key.split("__")[-1] for key in model.get_params() if "frozen" not in key}
            model.set_params(**{key: wanted[last] for key, last in own.items() if last in wanted})
            yield measure(name, size, seed, partial(model.fit, sample.texts, sample.labels))


def main():
    names = [*LABELLED, *UNLABELLED]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--models", nargs="+", choices=names, default=names, metavar="NAME")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--labels", type=int, nargs="+", help="only these numbers of labels")
    parser.add_argument("--save", action="store_true", help=f"write {RECORD.name}")
    options = parser.parse_args()
    for name in options.models:
        print_table(rows := list(runs(name, options.seeds, options.labels)))
        if options.save:
            renewed = {(name, row["labels"]) for row in rows}
            old = pd.read_csv(RECORD).to_dict("records") if RECORD.exists() else []
            rows += [row for row in old if (row["model"], row["labels"]) not in renewed]
            rows.sort(key=lambda row: (names.index(row["model"]), row["labels"]))
            pd.DataFrame(rows).to_csv(RECORD, index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
