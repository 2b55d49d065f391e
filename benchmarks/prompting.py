"""PromptClassifier with no labels, on one core.

    python -m benchmarks.prompting [wording] [test] [examples] [topics] [speed] [typing]

wording    three prompts on the dev set of `rotten`, with and without calibration
test       the first of them, which won there, on the test set
examples   that prompt with four examples, in three draws, on 300 dev sentences
topics     five classes: 200 paragraphs from the dev set of `bbc-paragraphs`
speed      against transformers as its documentation uses it, on dev sentences
typing     a frame of lesson 16's text boxes: for a key press at the end, and for a whole text pasted in
"""

import argparse
import timeit
from functools import partial

import numpy as np
import torch
from sklearn.pipeline import make_pipeline

from benchmarks.measure import cpu_seconds, print_table
from textclf_core import BagOfWords, NaiveBayes, PromptClassifier, load_corpus
from textclf_core.evaluation.statistics import mcnemar, wilson_interval
from textclf_core.explore.prompting import MOST_TOKENS, explore_next_token, explore_review
from textclf_core.models.causal_model import load_causal_model
from textclf_core.models.hub import SMOLLM, fetch

PROMPTS = [
    ("Review: {}\nIn short, the movie is", {"negative": " bad", "positive": " good"}),
    ("Review: {}\nSentiment:", {"negative": " negative", "positive": " positive"}),
    ("{} It was", {"negative": " terrible", "positive": " great"}),
]
PHRASES = {"negative": " a waste of time", "mixed": " so-so", "positive": " well worth seeing"}
classifier = partial(PromptClassifier, device="cpu", progress=False)


def accuracies(model, held_out):
    scores = model.word_scores(held_out.texts)
    return {
        name: f"{np.mean(model.classes_[(scores + bias).argmax(axis=1)] == held_out.labels):.1%}"
        for name, bias in (("raw", 0), ("calibrated", model.bias_))
    }


def wording(train, dev, _):
    for prompt in PROMPTS:
        yield {"template": repr(prompt[0])} | accuracies(classifier(*prompt).fit(train.texts), dev)


def test(train, _, held_out):
    bayes = make_pipeline(BagOfWords(), NaiveBayes()).fit(train.texts, train.labels)
    models = {"Naive Bayes, all labels": bayes, "prompted": classifier(*PROMPTS[0]).fit(train.texts)}
    right = {name: model.predict(held_out.texts) == held_out.labels for name, model in models.items()}
    for name, marks in right.items():
        interval = "{:.1%} to {:.1%}".format(*wilson_interval(marks.sum(), len(marks)))
        p = f"{mcnemar(marks, right['prompted']):.1g}"
        yield {"model": name, "accuracy": f"{marks.mean():.1%}", "95% interval": interval, "p": p}


def examples(train, dev, _):
    for count, seed in [(0, 0), (4, 0), (4, 1), (4, 2)]:
        shown = train.sample(count, seed)
        model = classifier(*PROMPTS[0], list(zip(shown.texts, shown.labels, strict=True)), calibration=100)
        yield {"examples": count, "seed": seed} | accuracies(model.fit(train.texts), dev.sample(300))


def topics(*_):
    train, dev, _ = load_corpus("bbc-paragraphs").split(seed=0)
    model = classifier(label_words={name: name for name in set(train.labels)}, calibration=100)
    yield {"template": repr(model.template)} | accuracies(model.fit(train.texts), dev.sample(200))


@torch.no_grad()
def with_transformers(network, tokenizer, prompts, words, size=16):
    """Score padded batches in the order given: one pass for one-token words, or else a pass for each word."""
    endings, scores = [tokenizer.encode(word) for word in words], []
    for first in range(0, len(prompts), size):
        batch = prompts[first : first + size]
        if max(map(len, endings)) == 1:
            logits = network(**tokenizer(batch, padding=True, return_tensors="pt"), logits_to_keep=1).logits
            scores.append(logits[:, -1].float().log_softmax(1)[:, [token for [token] in endings]])
            continue
        columns = []
        for word, ending in zip(words, endings, strict=True):
            inputs = tokenizer([prompt + word for prompt in batch], padding=True, return_tensors="pt")
            log_p = network(**inputs, logits_to_keep=len(ending) + 1).logits.float().log_softmax(2)
            columns.append(log_p[:, range(len(ending)), ending].sum(1))
        scores.append(torch.stack(columns, 1))
    return torch.cat(scores).numpy()


def speed(train, dev, _):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    network = AutoModelForCausalLM.from_pretrained(fetch(SMOLLM))
    tokenizer = AutoTokenizer.from_pretrained(fetch(SMOLLM), padding_side="left", pad_token="<|endoftext|>")
    template, words = PROMPTS[0]
    shown = list(zip(train.texts[:4], train.labels[:4], strict=True))
    jobs = {
        "two words": (words, [], 160),
        "three phrases": (PHRASES, [], 64),
        "four examples": (words, shown, 64),
    }
    for name, (label_words, pairs, count) in jobs.items():
        model, texts = classifier(template, label_words, pairs, calibration=0).fit([]), dev.texts[:count]
        prompts = [text.join(model.prompt_) for text in texts]
        ours, scores = cpu_seconds(partial(model.word_scores, texts))
        endings = [label_words[c] for c in model.classes_]
        theirs, reference = cpu_seconds(partial(with_transformers, network, tokenizer, prompts, endings))
        yield {
            "job": f"{name}, {count} texts",
            "precision": f"ours {model._model.network.dtype}, theirs {network.dtype}".replace("torch.", ""),
            "ours, ms a text": f"{1000 * ours / count:.0f}",
            "transformers": f"{1000 * theirs / count:.0f}",
            "ratio": f"{theirs / ours:.1f}",
            "mean gap in log P": f"{np.abs(scores - reference).mean():.3f}",
        }


def typing(train, dev, _):
    model, lm = classifier(*PROMPTS[0]).fit(train.texts[:2]), load_causal_model(device="cpu")
    longest = [lm.cut(" ".join(dev.texts[first : first + 8]), MOST_TOKENS) for first in range(0, 80, 8)]
    jobs = {
        "a key press": [longest[0][:end] for end in range(1, len(longest[0]))],
        "a sentence pasted": dev.texts[100:130],
        f"{MOST_TOKENS} tokens pasted": longest[1:],
    }
    for box, explorer in {"text": explore_next_token(lm), "review": explore_review(model, lm)}.items():
        for job, texts in jobs.items():
            times = [1000 * timeit.timeit(partial(explorer.set, **{box: text}), number=1) for text in texts]
            yield {
                "box": box,
                "job": job,
                "median, ms": round(np.median(times)),
                "slowest": round(max(times)),
            }


if __name__ == "__main__":
    parts = {part.__name__: part for part in (wording, test, examples, topics, speed, typing)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    chosen = parser.parse_args().parts or list(parts)
    if unknown := set(chosen) - set(parts):
        parser.error(f"There is no part called {unknown.pop()}.")
    torch.set_num_threads(1)
    for name in chosen:
        print_table(parts[name](*load_corpus("rotten").split(seed=0)))
