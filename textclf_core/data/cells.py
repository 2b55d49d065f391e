"""Read what a column's cells mean: labels, however they are spelled, and times."""

import json
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from textclf_core.arrays import Array
from textclf_core.data.messages import Warn

PHRASE = re.compile(r"[^\W\d]\W* |[^\0-\x7f]")  # several words, or a script that may need no spaces
NESTED = ('{"', '["', "[{")  # how a JSON object or list begins


def fold(cell: object) -> str:
    """Return what the spellings of one name share: "Pos", " pos" and "pos." are one, as are 1 and 1.0."""
    plain = " ".join(unicodedata.normalize("NFKC", str(cell)).casefold().split())
    return re.sub(r"(?<=\w)\.$|(?<=\d)\.0$", "", plain)


def filled(cells: Sequence[str]) -> int:
    """Count the cells that hold more than spaces."""
    return len([cell for cell in cells if cell.strip()])


def plain_label(cell: str, column: str) -> str:
    """Return the label in a cell. It may be a list, ["pos"], or an object of ticks, {"pos": 1, "neg": 0}."""
    value = cell
    if cell.startswith((*NESTED, "[]", "{}")):
        with suppress(ValueError, RecursionError):
            value = json.loads(cell)
    if isinstance(value, dict) and all(tick in (0, 1) for tick in value.values()):
        value = [name for name, tick in value.items() if tick]
    if isinstance(value, list) and all(isinstance(name, str) for name in value):
        value = ",".join(value)
    if not isinstance(value, str):
        raise ValueError(f"The column {column} holds nested values, such as {cell!r:.60}. Use plain labels.")
    return value


def one_spelling_each(labels: list[str], warn: Warn) -> list[str]:
    """Give every label the commonest spelling of its class. "food,service" and "service,food" are one too."""
    parts = {
        label: frozenset(fold(part.strip(" []'")) for part in re.split("[,;|]", label))
        for label, _ in Counter(labels).most_common()
    }
    alone = {name for names in parts.values() if len(names) == 1 for name in names}
    orders = Counter(dict(zip(map(fold, parts), parts.values(), strict=True)).values())
    several = [
        label for label, names in parts.items() if len(names) > 1 and (names <= alone or orders[names] > 1)
    ]
    if several := [label for label in several if not re.fullmatch(r"\d+,\d+", label)]:  # 2,5 is a number
        warn(
            f"Texts seem to have several labels each, such as {several[0]!r:.60}. A model gives a text one "
            "class, so each combination became a class. To learn a label alone, give it a yes/no column."
        )
    keys = {label: fold(label) for label in parts} | {label: parts[label] for label in several}
    commonest: dict[object, str] = {}
    spelling = {label: commonest.setdefault(keys[label], label) for label in parts}
    return [spelling[label] for label in labels]


def as_times(cells: list[str], numbers: list[int | str]) -> Array:
    """Return a column of numbers or dates in a form that sorts by time. `numbers` are their rows' numbers."""
    column = pd.Series(cells, index=numbers)
    with warnings.catch_warnings(action="ignore"):  # pandas warns when a day can only come first
        forms = [guess_datetime_format(cells[0], dayfirst) for dayfirst in (False, True)]
    forms = [form for form in forms if form and not form.startswith("%Y")]
    forms += [
        re.sub("%d|%m", lambda m: {"%d": "%m", "%m": "%d"}[m[0]], form) for form in forms if "%m" in form
    ]
    readings = [pd.to_numeric(column, errors="coerce")]
    for form in ["ISO8601", *dict.fromkeys(forms)] if readings[0].isna().any() else []:
        readings.append(pd.to_datetime(column, format=form, errors="coerce", utc=True).dt.tz_localize(None))
    best = max(readings, key=pd.Series.count)
    advice = "Write dates with the year first, as in 2024-03-31."
    if best.isna().any():
        row = best.isna().idxmax()
        raise ValueError(f"The time in row {row}, {column[row]!r:.40}, cannot be read. {advice}")
    if any(other.notna().all() and not other.rank().equals(best.rank()) for other in readings):
        raise ValueError(
            f"In dates such as {cells[0]!r:.40}, the day or the month could come first. {advice}"
        )
    return best.to_numpy()
