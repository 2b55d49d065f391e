"""Split CSV and its relatives into rows, with the separator that gives the most even table."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

Dialect = dict[str, Any]  # keyword arguments for `csv.reader`

DIALECTS: list[Dialect] = [{"delimiter": delimiter} for delimiter in "\t;,|"]
UNQUOTED: Dialect = {
    "delimiter": "\t",
    "quoting": csv.QUOTE_NONE,
}  # many programs write TSV without any quoting
BREAK = "\0"  # stands for a line break inside a cell that has no quotation marks
QUOTE_IT = 'Put the whole cell in quotation marks, and write any inside it as "".'


def find_dialect(content: str) -> Dialect:
    """Return the keyword arguments with which `csv.reader` splits a table into rows of one width."""
    is_quoted = re.match(r'"[^"\n]*"\t"', content) is not None  # as R writes TSV: these marks are no strays
    return max(
        DIALECTS if is_quoted else [*DIALECTS, UNQUOTED], key=lambda dialect: evenness(content, dialect)
    )


def evenness(content: str, dialect: Dialect) -> tuple[float, int]:
    """Return the share and the number of rows that a dialect splits into one and the same width."""
    widths: Counter[int] = Counter()
    if dialect["delimiter"] not in content:
        return 0, 0
    most = 1000 + (content.count("\t") if dialect["delimiter"] == "\t" else 0)  # a TSV's stray " is anywhere
    try:
        widths.update(len(cells) for cells in islice(filter(any, split(content, dialect)), most))
    except ValueError:
        widths[0] += 1
    alike = max((rows for width, rows in widths.items() if width > 1), default=0)
    return alike / max(widths.total(), 1), alike


def with_plain_line_ends(content: str) -> str:
    """End each row with a line feed. A lone carriage return may end a row too, or be part of a text."""
    content = re.sub("\r\r?\n", "\n", content)
    if "\r" not in content:
        return content
    readings = [content.replace("\r", BREAK), content.replace("\r", "\n")]
    scores = [evenness(reading, find_dialect(reading)) for reading in readings]
    return readings[scores[1] > scores[0] or "\n" not in content]


def split(content: str, dialect: Dialect) -> Iterator[list[str]]:
    """Yield each row's cells. An empty line has none."""
    csv.field_size_limit(max(len(content), csv.field_size_limit()))
    lines = (line[0] for line in re.finditer(r"[^\r\n]*(\r\n?|\n)|.+", content))
    spaced = re.search(f'[{dialect["delimiter"]}] +"', content[:100_000]) is not None  # as in: a, "b, c"
    number, has_breaks = 1, BREAK in content
    try:
        for cells in csv.reader(lines, skipinitialspace=spaced, strict=True, **dialect):
            yield [cell.replace(BREAK, "\n") for cell in cells] if has_breaks else cells
            number += 1
    except csv.Error:
        fault = f"Row {number} has a quotation mark that is not closed at the end of its cell."
        raise ValueError(f"{fault} {QUOTE_IT}") from None


def one_column(content: str) -> list[list[str]]:
    """Return each line as a row of one cell. Quotation marks count only if they follow CSV's rules."""
    with suppress(ValueError):
        rows = list(split(content, {"delimiter": ","}))
        if all(len(cells) <= 1 for cells in rows):
            return rows
    return [[line.replace(BREAK, "\n")] if line else [] for line in content.split("\n")]


def check_no_rows_are_merged(rows: list[list[str]], separator: str) -> None:
    """Refuse a cell that runs from one stray quotation mark to another, some rows further down.

    That is valid CSV, so only the content can tell. The lines of such a cell hold labels between separators.
    """
    tall = [(row, i) for row, cells in enumerate(rows) for i, cell in enumerate(cells) if "\n" in cell]
    counts = Counter(place for cells in rows for place in enumerate(cells)) if tall else {}
    column_of = {cell: i for (i, cell), count in counts.items() if count > 1 and cell.strip()}  # the labels

    def is_row(line: str, column: int) -> bool:
        cells = [cell for cell in line.split(separator) if cell]
        is_prose = line.count(separator) == line.count(f"{separator} ")  # as in "Ann, please call"
        return len(cells) > 1 and not is_prose and any(column_of.get(c, column) != column for c in cells)

    for row, column in tall:
        lines = [line for line in rows[row][column].split("\n") if line]
        if sum(is_row(line, column) for line in lines) >= max(len(lines) / 2, 1):
            raise ValueError(
                f"Row {row + 1} has a quotation mark that is only closed {len(lines) - 1} rows further down, "
                f"which would make one text of them all. {QUOTE_IT}"
            )
