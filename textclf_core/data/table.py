"""Find which of a table's columns holds what."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from textclf_core.data.cells import NESTED, PHRASE, filled, fold
from textclf_core.data.formats import Grid
from textclf_core.data.header import LABEL_NAMES, TEXT_NAMES, find_header
from textclf_core.data.messages import Warn, listed

Column = str | int | None

SURE_NAMES = {"text": ["text"], "label": ["label", "labels", "cats"]}  # spaCy calls its labels "cats"
DATE = re.compile(r"(\d+\W\w+|\w+ \d\d?,?)\W\d+( \d+:.*)?")  # 5 March 2024, or 3/5/2024 9:05 AM


def repeats(cells: Sequence[str]) -> bool:
    """Say whether a column has a few values that come again and again, as labels do."""
    return 1 < len({*cells} - {""}) <= max(len(cells) / 2, 3)


class Table:
    """The rows below a file's header.

    Attributes:
        names: Each column's name, which is empty if the file has no header.
        rows: Each row's cells, as the file has them, by the row's number.
        header: The header's number, if it is one of the file's rows.
    """

    def __init__(self, grid: Grid, told: Sequence[Column], warn: Warn) -> None:
        self.form, self.separator, self.warn = grid.form, grid.separator, warn
        top = dict(islice(((n, cells) for n, cells in grid.rows.items() if filled(cells)), 100))
        if not top:
            raise ValueError("The file is empty.")
        given = {fold(name) for name in told if name}
        self.header = None if grid.names else find_header(grid.rows, top, given, warn)
        self.rows, self.names = grid.rows, list(grid.names)
        if self.header is not None:
            self.names = [name.strip() for name in top[self.header]]
            self.rows = dict(islice(grid.rows.items(), list(grid.rows).index(self.header) + 1, None))
        self.names = self.names or [""] * Counter(map(len, top.values())).most_common(1)[0][0]
        if not any(filled(cells) and [*map(str.strip, cells)] != self.names for cells in self.rows.values()):
            raise ValueError("The file has a header, but no rows below it.")

    def column(self, position: int) -> list[str]:
        """Return a column's cells, without their outer spaces."""
        return [cells[position].strip() if position < len(cells) else "" for cells in self.rows.values()]

    def title(self, position: int) -> str:
        """Return what a message calls a column."""
        return repr(self.names[position]) if self.names[position] else str(position + 1)

    def find(self, **told: Column) -> dict[str, int]:
        """Return the position of each role's column: as told, else by name, else the only one that fits."""
        keys = [fold(name) for name in self.names]
        columns = {i: self.column(i) for i in range(len(keys))}
        columns = {i: cells for i, cells in columns.items() if any(cells) or keys[i] in ("text", "label")}
        strays = [i for i in columns if not keys[i] and filled(columns[i]) <= len(self.rows) / 2]
        chosen: dict[str, int] = {}
        for role in sorted(told, key=lambda role: told[role] is None):  # the user's choices come first
            free = {i: cells for i, cells in columns.items() if i not in chosen.values()}
            if (name := told[role]) is None:
                named = ([i for i in free if keys[i] == sure] for sure in SURE_NAMES[role])
                found = next(filter(None, named), None) or _fitting(role, keys, free)
                found = [i for i in found if i not in strays]
            else:
                free = columns if role in ("group", "time") else free
                found = [i for i in free if keys[i] == fold(name)]
                found = found or [i for i in free if str(i + 1) == str(name).strip()]
            if len(found) != 1:
                raise self._unclear(role, name, found, columns, [i for i in free if i not in chosen.values()])
            [chosen[role]] = found
        return {role: chosen[role] for role in told}

    def _unclear(
        self, role: str, told: Column, found: list[int], columns: dict[int, list[str]], free: list[int]
    ) -> ValueError:
        shown = {i: self.names[i] or next(filter(None, cells)) for i, cells in columns.items()}
        fault = f"No column looks like the {role}" if told is None else f"The {role} cannot be {told!r}"
        fault = f"The {role} could be any of {listed(shown[i] for i in found)}" if found else fault
        message = f"{fault}. The columns begin with {listed(shown.values(), 40)}."
        for i in (found or free[::-1])[:1]:
            is_unique = [*map(fold, self.names)].count(fold(self.names[i])) == 1
            example = self.title(i) if is_unique else i + 1
            message += f" Name one, or number it from 1, as with {role}={example}."
        return ValueError(message)

    def texts(self, text: int, label: int | None = None) -> list[str]:
        """Return a column of texts, after checking that no unquoted separator has cut one into pieces."""
        names, texts = self.names, self.column(text)
        used = [i for i, name in enumerate(names) if name or sum(map(bool, self.column(i))) > len(texts) / 2]
        width = max([text, label or 0, *used]) + 1
        spilled = {
            n: row
            for n, row in self.rows.items()
            if self.separator and len(row) > width and filled(row[width:])
        }
        cut = [number for number, cells in spilled.items() if len(cells) > len(names)]
        if spilled and text == width - 1 and any(names) and not cut:
            self.warn(f"In these rows the text runs on into columns without a name: {listed(spilled)}.")
            pieces = (self.separator.join(cells[text:]) for cells in self.rows.values())
            texts = [
                piece.strip().rstrip(self.separator) if n in spilled else whole
                for n, piece, whole in zip(self.rows, pieces, texts, strict=True)
            ]
        elif spilled and label is not None:  # a note beside a row is harmless, but a shifted label is not
            labels = dict(zip(self.rows, self.column(label), strict=True))
            usual = {labels[number] for number in labels if number not in spilled}
            cut = [number for number in spilled if number in cut or labels[number] not in usual]
        if cut:
            raise ValueError(
                f"These rows have more than {width} cells: {listed(cut)}. "
                "Put quotation marks around any text that holds the separator."
            )
        return [unicodedata.normalize("NFC", text) for text in texts]


def _fitting(role: str, keys: list[str], columns: dict[int, list[str]]) -> list[int]:
    """Return the columns that could hold the texts or the labels, by a usual name or by their content."""
    few = [i for i, cells in columns.items() if repeats(cells) and keys[i] != "id"]
    if role == "label":
        return [i for i in columns if keys[i] in LABEL_NAMES or i in few]
    others = [
        i for i in columns if keys[i] not in SURE_NAMES["label"] and not columns[i][0].startswith(NESTED)
    ]
    phrases = [i for i in others if any(map(PHRASE.search, islice(filter(None, columns[i]), 100)))]
    phrases = [i for i in phrases if not DATE.fullmatch(columns[i][0])]
    distinct = [i for i in others if keys[i] in TEXT_NAMES or i in phrases and i not in few]
    return distinct or phrases or (others if len(keys) == 1 else [])
