import csv
import gzip
import io
import json
import re
import tracemalloc
import zipfile

import openpyxl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from textclf_core import read_corpus
from textclf_core.data import formats, limits

ROWS = [
    ("A café, naïve and “fine” – well done", "pos"),
    ("Dull; slow and far too long", "neg"),
    ('She said "wow" twice', "pos"),
    ("Costs £5, and is not worth €1", "neg"),
    ("A warm and funny film", "pos"),
    ("I fell asleep", "neg"),
]
HEADER = ("text", "label")


def delimited(rows, separator=",", end="\n", **options):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, lineterminator=end, **options).writerows(rows)
    return stream.getvalue()


def json_lines(rows):
    return "".join(json.dumps(dict(zip(rows[0], row, strict=True))) + "\n" for row in rows[1:])


def workbook(*sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"sheet {number}")
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def read(content, **columns):
    """Return the (text, label) pairs, and all that the reader said."""
    notes = []
    content = content.encode() if isinstance(content, str) else content
    corpus = read_corpus(content, warn=notes.append, **columns)
    return list(zip(corpus.texts, corpus.labels, strict=True)), " ".join(notes)


each_format = pytest.mark.parametrize(
    "write",
    [delimited, lambda rows: delimited(rows, "\t"), json_lines, workbook],
    ids=["csv", "tsv", "jsonl", "xlsx"],
)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
def test_every_separator_encoding_and_line_end_gives_the_same_corpus(separator, encoding, end):
    pairs, notes = read(delimited([HEADER, *ROWS], separator, end).encode(encoding))
    assert pairs == ROWS
    assert "Windows-1252" in notes if encoding == "cp1252" else not notes


@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, (), *ROWS[:3], ("", ""), ("  ",), *ROWS[3:], (), ("", "")],
        [("Reviews, March",), (), HEADER, *ROWS],
        [("Reviews", ""), HEADER, *ROWS],
        [("Text", " LABEL "), *ROWS],
        [row[::-1] for row in [HEADER, *ROWS]],
        [(*row, "") for row in [HEADER, *ROWS]],
        [("", *HEADER), *((i, *row) for i, row in enumerate(ROWS))],
        [("id", "review", "sentiment"), *((i, *row) for i, row in enumerate(ROWS))],
        [(*HEADER, "source"), *((*row, f"site {i % 2}") for i, row in enumerate(ROWS))],
        *(
            [("when", "review", "mood"), *((date.format(i + 1), *row) for i, row in enumerate(ROWS))]
            for date in ("{} March 2024", "March {}, 2024", "2024/03/0{} 9:05:33 AM GMT+1")
        ),
        [HEADER, *ROWS[:3], HEADER, *ROWS[3:]],
        [(0, 1), *ROWS],
        [("text", "pos"), *ROWS],
        ROWS,
        [row[::-1] for row in ROWS],
    ],
    ids=lambda rows: "|".join(map(str, rows[0]))[:20],
)
@pytest.mark.parametrize("kind", [",", ";", "\t", "|", "xlsx"])
def test_the_layouts_that_people_use_give_the_same_corpus_and_no_warning(rows, kind):
    assert read(workbook(rows) if kind == "xlsx" else delimited(rows, kind)) == (ROWS, "")


@each_format
def test_a_path_and_an_uploads_bytes_agree(write, tmp_path):
    content = write([HEADER, *ROWS])
    content = content.encode() if isinstance(content, str) else content
    path = tmp_path / "Zoë's reviews (2).DAT"
    path.write_bytes(content)
    corpus = read_corpus(str(path))
    assert (corpus.name, list(zip(corpus.texts, corpus.labels, strict=True))) == ("Zoë's reviews (2)", ROWS)
    assert read(memoryview(content)) == (ROWS, "")


@pytest.mark.parametrize(
    "content",
    [
        "ham\tSee you at six\nspam\tWin a prize, now\n",
        "spam\tWin a prize, now\nham\tSee you at six\nham\tOK\nham\tOn my way, sorry\n",
        "comment\tNice one\nquestion\tWhy not\ncomment\tWell done\nquestion\tWho is she\n",
    ],
)
def test_a_file_without_a_header_loses_no_row(content):
    assert read(content)[0] == [tuple(line.split("\t"))[::-1] for line in content.splitlines()]


@pytest.mark.parametrize(
    "header",
    [("Kritik", "Urteil"), ("Feedback", "Type"), ("Timestamp", "What did you think of the film?", "Overall")],
)
@pytest.mark.parametrize("told", ["nothing", "names", "numbers"])
def test_a_header_with_unknown_names_is_never_a_text(header, told):
    rows = [(f"3/{day}/2024 9:05:33", *row)[-len(header) :] for day, row in enumerate(ROWS, 1)]
    columns = {"nothing": (None, None), "names": header[-2:], "numbers": (len(header) - 1, len(header))}[told]
    pairs, notes = read(delimited([("Survey",), header, *rows]), text=columns[0], label=columns[1])
    assert pairs == ROWS and (not notes if told == "names" else "Row 2 was read as the header" in notes)


@pytest.mark.parametrize("columns", [{}, {"label": "spam"}, {"text": "sms"}, {"text": 1, "label": 2}])
def test_a_label_column_may_be_named_like_one_of_its_classes(columns):
    rows = [(f"message number {i}", ["ham", "spam"][i % 2]) for i in range(60)]
    assert read(delimited([("sms", "spam"), *rows]), **columns)[0] == rows


@pytest.mark.parametrize("label", ["topic", "mixed"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_first_row_with_a_label_of_its_own_is_never_lost_in_silence(label, order):
    rows = [("Not bad at all", label), *ROWS]
    pairs, notes = read(delimited(row[::order] for row in rows))
    assert pairs == ROWS and "Row 1 was read as the header" in notes and "'Not bad at all'" in notes
    assert read(delimited(row[::order] for row in [HEADER, *rows])) == (rows, ""), "the advice works"


def test_a_first_label_that_only_comes_again_far_down_is_data():
    rows = [("Not bad at all", "mixed"), *ROWS * 30, ("So so", "mixed")]
    assert read(delimited(rows)) == (rows, "")


def test_data_above_the_header_is_named():
    pairs, notes = read(delimited([*ROWS[:2], HEADER, *ROWS[2:]]))
    assert pairs == ROWS[2:] and "above the header, and were left out: 1, 2" in notes


@each_format
def test_cells_that_look_like_numbers_or_gaps_are_kept_as_typed(write):
    rows = [("None", "NA"), ("N/A", "01"), ("null", "NA"), ("007", "1"), ("nan", "01")]
    assert read(write([HEADER, *rows])) == (rows, "")


@each_format
def test_numeric_labels_become_strings(write):
    rows = [HEADER, ("a b", 1), ("c d", 0), ("e f", 1), ("g h", 1.0)]
    assert [label for _, label in read(write(rows))[0]] == ["1", "0", "1", "1"]


@each_format
def test_spellings_of_a_label_are_one_class_under_the_commonest(write):
    labels = ["Pos", "pos", "pos ", "pos.", "ｐｏｓ", "café", "cafe\u0301", "C", "C++"]
    pairs, _ = read(write([HEADER, *((f"text {i}", label) for i, label in enumerate(labels))]))
    assert [label for _, label in pairs] == ["pos"] * 5 + ["café"] * 2 + ["C", "C++"]


def test_accents_stored_apart_are_joined():
    assert read("text,label\ncafe\u0301,a\n")[0] == [("caf\u00e9", "a")]


@pytest.mark.parametrize("later", ["plain", 'a 12"', '"Jaws" again', '"open too'])
@pytest.mark.parametrize("order", [1, -1], ids=["text-first", "label-first"])
def test_a_lone_quotation_mark_in_a_tsv_merges_no_rows(later, order):
    rows = [('"great film', "pos"), ("awful", "neg"), (later, "neg"), ("fine", "pos")]
    assert read("".join("\t".join(row[::order]) + "\n" for row in [HEADER, *rows])) == (rows, "")


@each_format
def test_a_cell_with_separators_and_line_breaks_is_one_text(write):
    rows = [('One, two;\tthree\n"four",neg\n\nfive', "pos"), ("six\u2028seven\x85eight", "neg"), *ROWS]
    assert read(write([HEADER, *rows])) == (rows, "")


def test_a_cell_of_200_000_characters_is_one_text():
    rows = [("word," * 40_000, "pos"), *ROWS]
    assert read(delimited([HEADER, *rows])) == (rows, "")


@each_format
def test_rows_with_an_empty_cell_are_left_out_and_named(write):
    pairs, notes = read(write([HEADER, ROWS[0], (None, "pos"), ROWS[1], ("no label", " "), *ROWS[2:]]))
    assert pairs == ROWS
    assert f"lack a text or a label: {'2, 4' if write is json_lines else '3, 5'}." in notes


def test_by_default_what_was_left_out_is_a_warning():
    with pytest.warns(UserWarning, match="lack a text or a label: 3"):
        read_corpus(b"text,label\ngood,pos\n,neg\n")


def test_json_that_holds_nothing_counts_as_empty():
    lines = ['{"text": NaN, "label": true}', '{"text": "a", "label": []}', '{"text": "b", "label": false}']
    pairs, notes = read("\n".join(lines))
    assert pairs == [("b", "False")] and "1, 2" in notes


@pytest.mark.parametrize(("indent", "end"), [(None, "\n"), (2, "\n"), (2, "\r")])
def test_a_json_array_is_read(indent, end):
    content = json.dumps([{"text": text, "label": label} for text, label in ROWS], indent=indent)
    assert read(content.replace("\n", end)) == (ROWS, "")


def test_labels_that_are_nested_as_spacy_and_doccano_write_them_are_read():
    ticks = [
        (
            text,
            {"pos": int(label == "pos"), "neg": float(label == "neg")},
            ["accept", "ignore"][i < 2],
            {"a": 1},
        )
        for i, (text, label) in enumerate(ROWS)
    ]
    assert read(json_lines([("text", "cats", "answer", "meta"), *ticks])) == (ROWS, "")
    assert read(json_lines([HEADER, *((text, [label]) for text, label in ROWS)])) == (ROWS, "")
    with pytest.raises(ValueError, match="'cats' holds nested values"):
        read(json_lines([("text", "cats"), *((text, {"pos": 0.8}) for text, _ in ROWS)]))


@pytest.mark.parametrize("joint", [",", "; ", "|"])
def test_several_labels_for_a_text_are_noticed_and_their_order_does_not_matter(joint):
    labels = [f"food{joint}service", "service", f"service{joint}food", "food", f"food{joint}service"]
    pairs, notes = read(delimited([HEADER, *((f"text {i}", label) for i, label in enumerate(labels))]))
    assert "several labels" in notes and {label for _, label in pairs} == {labels[0], "food", "service"}


@pytest.mark.parametrize("labels", [["Yes, a lot", "Yes, a bit", "No, a bit"], ["2", "5", "2,5"]])
def test_a_comma_alone_does_not_make_several_labels(labels):
    rows = [(f"text {i}", label) for i, label in enumerate(labels)]
    assert read(delimited([HEADER, *rows])) == (rows, "")


@each_format
def test_several_possible_columns_are_listed_and_can_be_named_or_numbered(write):
    names = ("headline", "story", "mood", "desk")
    content = write([names, *((f"title no {i}", *row, f"d{i % 2}") for i, row in enumerate(ROWS))])
    with pytest.raises(ValueError, match=r"any of 'headline', 'story'\..*'mood', 'desk'.*text='headline'"):
        read(content)
    with pytest.raises(ValueError, match="label could be any of 'mood', 'desk'"):
        read(content, text="story")
    assert read(content, text=" Story", label="MOOD") == (ROWS, "")
    assert read(content, text=2, label="3")[0] == ROWS


@pytest.mark.parametrize("columns", [{"text": "body"}, {"label": 7}, {"text": "label", "label": "label"}])
def test_a_wrong_column_is_refused_with_the_right_ones(columns):
    with pytest.raises(ValueError, match="cannot be .* The columns begin with 'text', 'label'"):
        read(delimited([HEADER, *ROWS]), **columns)


def test_a_class_given_as_the_label_column_does_not_make_a_header_of_its_row():
    with pytest.raises(ValueError, match="label cannot be 'neg'"):
        read(delimited([("Kritik", "Urteil"), *ROWS]), label="neg")


def test_the_largest_sheet_is_read_and_the_others_are_mentioned():
    assert read(workbook([("Notes",)], [HEADER, *ROWS])) == (ROWS, "")
    pairs, notes = read(workbook([HEADER, *ROWS[:2]], [HEADER, *ROWS]))
    assert pairs == ROWS and "Only the largest, 'sheet 1'" in notes and "sheet='sheet 0'" in notes


def test_a_sheet_can_be_named_or_numbered():
    content = workbook([HEADER, *ROWS], [range(20)] * 20)
    assert read(content, sheet="Sheet 0") == read(content, sheet=2) == (ROWS, "")
    with pytest.raises(ValueError, match="no sheet 'texts'. The sheets are 'Sheet', 'sheet 0', 'sheet 1'"):
        read(content, sheet="texts")


@pytest.mark.parametrize(("cell", "value"), [("Z1048576", " "), ("XFD20000", " "), ("XFD3", "x")])
def test_a_stray_far_cell_in_a_workbook_costs_little_memory(cell, value):
    book, stream = openpyxl.load_workbook(io.BytesIO(workbook([HEADER, *ROWS]))), io.BytesIO()
    book["sheet 0"][cell] = value
    book.save(stream)
    tracemalloc.start()
    try:
        assert read(stream.getvalue()) == (ROWS, "") and tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


@each_format
def test_a_table_of_too_many_cells_is_refused(write, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CELLS", 10)
    with pytest.raises(ValueError, match="or 10 cells"):
        read(write([HEADER, *ROWS]))


def test_one_very_wide_row_among_many_is_refused():
    with pytest.raises(ValueError, match="over the limit"):
        read("text,label" + ",x" * 10_000 + "\n" + "a,b\n" * 3000)


MANY = [(f"the soup was {['cold', 'fine'][i % 2]} on day {i}", ["neg", "pos"][i % 2]) for i in range(60)]


@pytest.mark.parametrize("last", [6, 25, 59])
@pytest.mark.parametrize("separator", ",;")
def test_rows_between_two_stray_quotation_marks_are_not_merged(last, separator):
    texts = {5: '"great soup', last: 'a pizza of 12"'}
    rows = [HEADER, *((texts.get(i, text), label) for i, (text, label) in enumerate(MANY))]
    for order in (1, -1):
        with pytest.raises(
            ValueError, match=f"Row 7 has a quotation mark that is only closed {last - 5} rows"
        ):
            read("".join(separator.join(row[::order]) + "\n" for row in rows))


def test_a_letter_of_several_lines_is_not_taken_for_merged_rows():
    rows = [("Hi,\nthanks", "pos"), ("Hi", "pos"), ("Hi", "neg"), ("pos, I think\nbut slow, neg", "neg")]
    assert read(delimited([HEADER, *rows])) == (rows, "")


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("order", [1, -1])
def test_a_lone_carriage_return_inside_a_text_is_a_line_break(end, separator, order):
    rows = [HEADER, *MANY[:7], ("hot soup\rand cold tea", "pos"), *MANY[7:]]
    pairs, notes = read("".join(separator.join(row[::order]) + end for row in rows))
    assert (pairs, notes) == ([*MANY[:7], ("hot soup\nand cold tea", "pos"), *MANY[7:]], "")


def test_a_text_that_spills_into_columns_without_names_is_put_together_again():
    rows = [(label, text, "", "") for text, label in MANY]
    rows[7], rows[8] = ("pos", "hot", " cheap", "quick"), ("neg", "cold", " slow", "")
    pairs, notes = read(delimited([("v1", "v2", "", ""), *rows]))
    assert pairs == [*MANY[:7], ("hot, cheap,quick", "pos"), ("cold, slow", "neg"), *MANY[9:]]
    assert "without a name: 9, 10." in notes


def test_a_note_beside_a_row_does_no_harm():
    rows = [(*row, "check this" if i == 3 else "") for i, row in enumerate(MANY)]
    assert read(delimited([(*HEADER, ""), *rows])) == (MANY, "")


@pytest.mark.parametrize(
    ("form", "labels"),
    [
        ("__label__{} {}", ["neg", "pos"]),
        ("{} {}", "01"),
        ("{} {}", ["LOC:city", "NUM:date"]),
        ("{} {}", ["no", "yes"]),
    ],
    ids=["fastText", "SST-2", "TREC", "words"],
)
def test_lines_that_begin_with_their_label_are_read(form, labels):
    rows = [(text + ", we think" * (i % 3), labels[i % 2]) for i, (text, _) in enumerate(MANY)]
    assert read("".join(form.format(label, text) + "\n" for text, label in rows))[0] == rows


def test_fasttext_lines_are_not_cut_at_their_commas():
    rows = [(f"{text}, we think", label) for text, label in MANY]
    assert read("".join(f"__label__{label} {text}\n" for text, label in rows)) == (rows, "")


def test_a_packed_table_is_read():
    content = delimited([HEADER, *ROWS]).encode()
    packed = zipped(content, ["data/reviews.csv", "__MACOSX/data/._reviews.csv"])
    assert read(gzip.compress(content)) == read(packed) == (ROWS, "")


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gbk", "这部电影非常好看"),
        ("cp950", "這部電影非常好看"),
        ("cp932", "この映画はとても面白かった"),
        ("cp949", "이 영화는 정말 재미있었다"),
        ("cp1251", "Это очень хороший фильм"),
        ("cp1256", "هذا الفيلم جميل جدا"),
        ("cp1250", "Świetny film, gorąco polecam każdemu"),
        ("cp1254", "Çok güzel bir film, herkese şiddetle tavsiye ederim, kaçırmayın"),
    ],
)
def test_excels_csv_from_any_windows_has_the_right_letters(encoding, text):
    rows = [(f"{text} {i}", str(i % 2)) for i in range(9)]
    content = delimited([HEADER, *rows], end="\r\n").encode(encoding)
    pairs, notes = read(content)
    assert pairs == rows and "The text was read as" in notes
    assert read(content, encoding=encoding) == (rows, "")


def test_a_given_encoding_overrules_the_guess_or_is_refused():
    content = delimited([HEADER, *ROWS]).encode("cp1252")
    assert read(content, encoding="cp1251")[0][0][0].startswith("A cafй")
    for wrong in ("utf-8", "klingon"):
        with pytest.raises(ValueError, match=f"cannot be read as {wrong}"):
            read(content, encoding=wrong)


def test_the_corpus_says_how_it_was_read():
    corpus = read_corpus(
        delimited([("Reviews",), ("Topic", "<b>Review"), *(r[::-1] for r in ROWS)], ";").encode(),
        label="topic",
    )
    expected = "Read as a table with ';' between cells, in utf-8, with its header in row 2. "
    assert corpus.origin == expected + "The text is column '<b>Review', the label is column 'Topic'."
    assert corpus.origin in repr(corpus) and "&lt;b&gt;Review" in corpus._repr_html_()


@pytest.mark.parametrize("names", [("it's", 'a "mood"'), ("back\\slash", "2"), ("same", "same")])
def test_the_advice_works_as_typed(names):
    content = delimited([("text", *names), *((*row, i % 3) for i, row in enumerate(MANY))])
    with pytest.raises(ValueError, match="could be any of") as refusal:
        read(content)
    advice = re.search(r"as with (.*)\.$", str(refusal.value))[1]
    assert eval(f"read(content, {advice})")[0] == MANY


@pytest.mark.parametrize(
    "times",
    [
        ["9", "10", "11.5"],
        ["2023-12-31", "2024-01-02 09:00", "2024-01-02T08:00-05:00"],
        ["13/01/2024", "01/02/2024", "02/02/2024"],
        ["12/1/2023 9:05:33", "1/2/2024 9:05:33", "1/13/2024 10:00:00"],
        ["5 March 2024", "1 April 2024", "2 May 2024"],
    ],
)
def test_times_sort_by_time_however_they_are_written(times):
    rows = [(*row, time) for row, time in zip(ROWS, times[::-1], strict=False)]
    corpus = read_corpus(delimited([(*HEADER, "when"), *rows]).encode(), time="when")
    assert corpus.times.argsort().tolist() == [2, 1, 0]


@pytest.mark.parametrize(
    ("times", "cause"),
    [(["01/02/2024", "02/01/2024"], "day or the month"), (["2024-01-02", "soon"], "row 3, 'soon'")],
)
def test_times_that_are_unclear_are_refused(times, cause):
    with pytest.raises(ValueError, match=cause):
        read(delimited([(*HEADER, "when"), *((*r, t) for r, t in zip(ROWS, times, strict=False))]), time=3)


def test_groups_come_from_a_column_and_a_text_without_one_stands_alone():
    rows = [(*row, author) for row, author in zip(ROWS, ["Ann", "ann ", "", "", "Bo", "Bo"], strict=True)]
    corpus = read_corpus(delimited([("review", "mood", "author"), *rows]).encode(), group="author")
    assert [list(corpus.groups).index(group) for group in corpus.groups] == [0, 0, 2, 3, 4, 4]


def zipped(content, names=("reviews.csv",)):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \r\n\r\n", "empty"),
        (workbook([]), "empty"),
        (b"text,label\n", "no rows below"),
        (b"text,label\ntext,label\n", "no rows below"),
        (b"just one\ncolumn here\n", "one column"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary"),
        (b"%PDF-1.7\n\0\0", "binary"),
        (zipped("a,b", ["a.csv", "b.csv"]), "must hold one table, but holds 'a.csv', 'b.csv'"),
        (zipped("", ["mimetype", "content.xml"]), "ODS"),
        (b"PAR1\x15\x04\x15\0\0PAR1", "parquet"),
        (gzip.compress(delimited(ROWS).encode())[:40], "damaged"),
        (workbook([HEADER, *ROWS])[:900], "no XLSX"),
        (delimited([HEADER, *ROWS]).encode("utf-16-le"), "as UTF-8"),
        (b"text,label\ngood,pos\nslow, long,neg\nfine,pos\n", "more than 2 cells: 3"),
        (b"text,label,\ngood,pos,\nslow, long,neg,\nfine,pos,\n", "more than 2 cells: 3"),
        (b"text,label,,\ngood,pos,,\nslow, long,neg,\nfine,pos,,\n", "more than 2 cells: 3"),
        (b'text,label\ngood,pos\n"open,neg\nfine,pos\n', "Row 3 has a quotation mark"),
        (b"text,label\ngood,\nbad,\n", "2, 3. That leaves none"),
        (b"id,review\n1,a good one\n2,a bad one\n", "No column looks like the label"),
        (b'{"text": "a", "label": "b"}\n{"text": \n', "Line 2 is not one JSON object"),
        (b'[\n {"text": "a", "label": "b"},\n {"text" }]', "Line 3 is not one JSON object"),
        (b'[{"text": "a", "label": "b"}, 7]', "not JSON objects: 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_safely_is_refused_with_the_cause(content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


def test_a_file_over_the_limit_is_refused_unread(tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(101_000_000)
    monkeypatch.setattr(formats.Path, "read_bytes", None)
    with pytest.raises(ValueError, match="101.0 MB, over the limit of 100 MB"):
        read_corpus(tmp_path / "huge.csv")


def test_the_limit_holds_for_uploads_unpacked_workbooks_and_folders(folder, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 150)
    small_when_packed = zipped("a" * 1000)
    assert len(small_when_packed) < 150
    for source in (b"a,b\n" * 100, small_when_packed, gzip.compress(b"a" * 1000), folder):
        with pytest.raises(ValueError, match="over the limit"):
            read_corpus(source)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere.csv"):
        read_corpus(tmp_path / "nowhere.csv")


@pytest.fixture
def folder(tmp_path):
    root = tmp_path / "reviews"
    for i, (text, label) in enumerate(ROWS):
        (root / label).mkdir(parents=True, exist_ok=True)
        (root / label / f"{i}.txt").write_bytes(f"{text}\r\n".encode(["utf-8", "utf-8-sig", "utf-16"][i % 3]))
    return root


def test_a_folder_has_a_class_for_each_subfolder_and_its_litter_is_ignored(folder):
    (folder / ".ipynb_checkpoints").mkdir()
    for name in ("README", "pos/.DS_Store", "pos/Thumbs.db", ".ipynb_checkpoints/0.txt"):
        (folder / name).write_bytes(b"\0")
    (folder / "neg" / "blank.txt").touch()
    pairs, notes = read(folder)
    assert sorted(pairs) == sorted(ROWS) and "'neg/blank.txt'" in notes and "left out: 'README'." in notes


def test_a_folder_of_the_wrong_shape_is_refused(folder):
    with pytest.raises(ValueError, match="neg is not a file"):  # or train/ and test/ would be the classes
        read(folder.parent)
    with pytest.raises(ValueError, match="has none"):
        read(folder / "pos")
    (folder / "pos" / "photo.jpg").write_bytes(bytes(range(256)))
    with pytest.raises(ValueError, match="pos/photo.jpg holds binary"):
        read(folder)


texts = st.text("ab é好\"',;|\t\n{=\\", min_size=1, max_size=12).map(str.strip).filter(bool)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.tuples(texts, st.sampled_from(["pos", "neg", "NA"]), texts), min_size=1, max_size=8),
    st.permutations(range(3)).flatmap(lambda order: st.sampled_from([order, [i for i in order if i < 2]])),
    st.sampled_from([",", ";", "\t", "|", "json"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_whatever_the_standard_library_writes_comes_back_whole(rows, order, kind, quoting, end, encoding):
    table = [[row[i] for i in order] for row in [(*HEADER, "remark"), *rows]]
    may_be_two_rows = any(
        "\n" in cell and kind in cell for row in table for cell in row
    )  # between stray quotes
    assume(not (may_be_two_rows and kind == "\t" and quoting == csv.QUOTE_MINIMAL))
    content = json_lines(table) if kind == "json" else delimited(table, kind, end, quoting=quoting)
    try:
        assert read(content.encode(encoding)) == ([row[:2] for row in rows], "")
    except ValueError as error:
        assert may_be_two_rows and "only closed" in str(error)


def test_a_tsv_that_quotes_every_cell_keeps_a_text_whose_next_line_is_indented():
    content = b'"label"\t"text"\n"pos"\t"Dear Ann,\n\tthank you"\n"neg"\t"No."\n'
    assert read(content) == ([("Dear Ann,\n\tthank you", "pos"), ("No.", "neg")], "")


@given(st.binary(max_size=60) | st.text('ab1 ",;\t\n{}:', max_size=60).map(str.encode))
def test_any_bytes_give_whole_rows_or_a_value_error(content):
    try:
        pairs, _ = read(content)
    except ValueError as error:
        assert str(error).endswith(".")
    else:
        assert pairs and all(text and label for text, label in pairs)
