"""Which model suits a corpus? The steps that `textclf compare`, `textclf train` and the upload share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
from sklearn.metrics import precision_recall_fscore_support

from textclf_core.data.corpus import Corpus
from textclf_core.data.spreadsheets import csv_bytes
from textclf_core.evaluation.candidates import affordable
from textclf_core.evaluation.errors import confident_errors, excerpt
from textclf_core.evaluation.holdout import describe, honest_split, is_uneven
from textclf_core.evaluation.scoreboard import BASELINE, Trial, readable, run_trials, scoreboard
from textclf_core.evaluation.statistics import macro_f1_test


@dataclass
class Assessment:
    """A scoreboard, with what a reader needs in order to judge it."""

    corpus: Corpus  # with its near copies grouped
    setting: str
    notes: list[str]
    board: pd.DataFrame
    by_class: dict[str, pd.DataFrame]  # each model's test texts, precision and recall, by class
    verdict: str
    errors: pd.DataFrame  # the winner's most confident errors on the dev set

    @property
    def leader(self) -> str:
        """The name of the best model but for the baseline."""
        return next(name for name in self.board.index if name != BASELINE)

    def table(self) -> pd.DataFrame:
        """Return the scoreboard for people to read, with each model's recall on its worst class."""
        table = readable(self.board)
        worst = {name: f"{classes['recall'].min():.0%}" for name, classes in self.by_class.items()}
        table.insert(3, "lowest recall", [worst.get(name, "") for name in table.index])
        return table

    def class_table(self) -> pd.DataFrame:
        """Return the best model's precision and recall for each class, the hardest class first."""
        best = self.by_class[self.leader]
        table = best.sort_values("recall", kind="stable").rename(index=lambda label: excerpt(label, 40))
        shares = {name: table[name].map("{:.0%}".format) for name in ("precision", "recall")}
        return table.assign(**shares)

    def csv(self) -> bytes:
        """Return the scoreboard as a CSV file, with every model's precision and recall for each class."""
        scores = {name: classes[["precision", "recall"]].unstack() for name, classes in self.by_class.items()}
        wide = pd.DataFrame(scores).T
        table = self.board.join(wide.set_axis([f"{kind}: {label}" for kind, label in wide], axis=1))
        table = table.rename_axis("model").reset_index()
        return csv_bytes([table.columns, *table.to_numpy(dtype=object, na_value="")])


def assess(
    corpus: Corpus,
    models: dict[str, Any],
    on_trial: Callable[[list[Trial], int], object] | None = None,
    find_copies: bool = True,
) -> Assessment:
    """Compare models on an honest split. They are ranked by accuracy, or by macro-F1 if classes are uneven.

    Args:
        corpus: The labelled texts.
        models: A scikit-learn estimator for each name.
        on_trial: In place of a progress bar, is given the trials so far and how many there will be.
        find_copies: Whether to keep near copies on one side of the split, and not just exact ones.
    """
    grouped, (train, dev, test), notes = honest_split(corpus, find_copies)
    measure = "macro_f1" if is_uneven(corpus) else "accuracy"
    if measure == "macro_f1":
        notes.append("The classes are uneven, so the models are ranked and tested by macro-F1.")
    models = affordable(models, train, notes.append)
    trials: list[Trial] = []
    for trial in run_trials(models, train, test, progress=on_trial is None):
        trials.append(trial)
        board = scoreboard(trials).reindex([each.name for each in trials])
        board = board.sort_values(measure, ascending=False, kind="stable")
        for each in trials:  # only the leader is needed again
            each.model = each.model if each.name == board.index[0] else None
        if on_trial:
            on_trial(trials, len(models) + 1)
    predicted = {trial.name: trial.predicted for trial in trials if trial.predicted is not None}
    if len(predicted) == 1:
        raise ValueError(f"No model could be trained. {trials[-1].error}")
    best = next(trial for trial in trials if trial.name == board.index[0])
    if measure == "macro_f1":
        p_values = {
            name: macro_f1_test(test.labels, predicted[best.name], p) for name, p in predicted.items()
        }
        board["p_value"] = pd.Series(p_values)
    by_class = {name: class_scores(test, labels) for name, labels in predicted.items()}
    errors = confident_errors(best.model, dev, 5) if len(dev) and best.name != BASELINE else pd.DataFrame()
    notes += [f"{trial.name} failed. {trial.error}" for trial in trials if trial.error]
    setting = describe(corpus, (train, dev, test))
    return Assessment(grouped, setting, notes, board, by_class, verdict(board, by_class, measure), errors)


def class_scores(test: Corpus, predicted: Any) -> pd.DataFrame:
    """Return each class's number of test texts, its precision and its recall."""
    classes = sorted(set(test.labels.tolist()))
    precision, recall, _, texts = precision_recall_fscore_support(
        test.labels, predicted, labels=classes, zero_division=0
    )
    return pd.DataFrame({"test texts": texts.astype(int), "precision": precision, "recall": recall}, classes)


def verdict(board: pd.DataFrame, by_class: dict[str, pd.DataFrame], measure: str = "accuracy") -> str:
    """Say in words what a scoreboard shows, at the 5% level."""
    best, *close = board.index[board["p_value"] >= 0.05]
    if BASELINE in (best, *close):
        return "No model is clearly better than always giving the commonest label. More texts may help."
    lead = f"The most accurate is “{best}”" if measure == "accuracy" else f"“{best}” has the best macro-F1"
    if len(board) == 2:
        said = f"“{best}” is clearly better than always giving the commonest label (p-value < 0.05)."
    elif close:
        names = ", ".join(f"“{name}”" for name in close)
        said = f"{lead}, but this test cannot tell it from {names} (p-value ≥ 0.05)."
    else:
        said = f"{lead}, and it is clearly ahead of each of the others (p-value < 0.05)."
    return said + _widest_gap({name: by_class[name] for name in (best, *close)})


def _widest_gap(by_class: dict[str, pd.DataFrame]) -> str:
    """Name the class, if there is one, on which models that seem equal differ most in recall."""
    texts = next(iter(by_class.values()))["test texts"]
    found = pd.DataFrame({name: (table["recall"] * texts).round() for name, table in by_class.items()})
    gap = found.max(axis=1) - found.min(axis=1)
    share = (gap / texts).where(gap >= 3, 0)  # a text or two is luck
    if share.max() < 0.25:
        return ""
    label = share.idxmax()
    row = found.loc[label]
    return (
        f" They differ on the class “{excerpt(label, 40)}”, though: of its {texts[label]:,} test texts, "
        f"“{row.idxmax()}” finds {row.max():.0f} and “{row.idxmin()}” finds {row.min():.0f}."
    )
