import io

import numpy as np
import pytest
from openpyxl import Workbook

import robustpref as rp
from robustpref.pipeline.subsets_settings import Dataset
from robustpref.readers.subsets import read_comparisons, read_scores

from support import public_file

CLEAN = "name,wifi,café,price,Rating\nA,1,0,12.5,3.5\nB,0,1,8,1\nC,1,1,20,-2.25\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def scores(content, **layout):
    content = content.encode() if isinstance(content, str) else content
    return read_scores(content, **{"score": "Rating", "best": "highest"} | layout)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n\n,,,,\n"),
        CLEAN.replace("Rating", "RATING"),
        CLEAN.replace("A,1,0", '"A, the\nfirst",Yes,FALSE'),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        "Survey, spring\n\n" + CLEAN,
        "Rating\n" + CLEAN,
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
    ],
)
def test_files_as_people_save_them(content):
    judgements, _ = scores(content)
    assert judgements.items == ("wifi", "café")
    assert judgements.table.tolist() == [[1, 0], [0, 1], [1, 1]]
    assert judgements.outcomes.tolist() == [[1, 0, 0]] * 3


def test_the_notes_say_how_the_file_was_read():
    judgements, notes = scores(CLEAN, best="lowest")
    assert judgements.outcomes.tolist() == [[0, 1, 0]] * 3
    assert notes == (
        "Items: wifi, café.",
        "Ignored columns: name, price.",
        "Best is row 4: {wifi, café}, at -2.25.",
        "Worst is row 2: {wifi}, at 3.5.",
    )


def test_items_can_be_listed_or_be_a_bit_string():
    assert scores(CLEAN, items=["café"])[0].table.tolist() == [[0], [1], [1]]
    judgements, _ = scores("bits,Rating\n010,1\n001,2\n", alternative="bits", items=[*"xyz"])
    assert (judgements.items, judgements.table.tolist()) == ((*"xyz",), [[0, 1, 0], [0, 0, 1]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no preference to learn from: the file is empty"),
        ("wifi,Rating\n", "no row follows the header"),
        (CLEAN.replace("Rating", "Ratings"), "no column is named 'Rating'; did you mean 'Ratings'"),
        (CLEAN.replace("B,0", "B,2"), "row 3, column 'wifi': found '2', expected 0 or 1"),
        (CLEAN.replace("B,0", "B,"), "row 3, column 'wifi': found an empty cell"),
        (CLEAN.replace("3.5", "S"), "row 2, column 'Rating': found 'S', expected a number"),
        (CLEAN.replace("3.5", "nan"), "found 'nan'"),
        (CLEAN.replace("3.5", "3,5"), "row 2 has 6 cells"),
        (CLEAN.replace("B,0,", "B,"), "row 3 has 4 cells"),
        (CLEAN.replace("café", "wifi"), "more than one column is named 'wifi'"),
        (CLEAN.replace("wifi", ""), "column 2 holds 0 and 1, but has no name"),
        (CLEAN.replace("3.5", '"3,5"'), "one decimal mark"),
        ('a,Rating\n1,"1,200"\n0,900\n', "thousands separator"),
        ("a;Rating\n1;1.200\n0;900\n", "thousands separator"),
        ('a,Rating,note\n1,1,"open\n0,2,\n1,3,\n', "row 2 .* quot"),
        ("bits,Rating\n010,1\n011,2\n", "no column holds 0 and 1"),
        (b"PK\x03\x04", "damaged workbook"),
        (CLEAN.encode("utf-16-le"), "encoding"),
    ],
)
def test_refusals_name_the_place(content, message):
    with pytest.raises(rp.InputError, match=message):
        scores(content)


def test_comparisons_as_columns_need_no_counts():
    content = b"a1,b1,a2,b2\n1,0,0,1\n1,1,0,0\n"
    judgements, _ = read_comparisons(
        content, first=["a1", "b1"], second=["a2", "b2"], items=[*"ab"]
    )
    assert judgements.items == ("a", "b")
    assert judgements.table[judgements.pairs].tolist() == [[[1, 0], [0, 1]], [[1, 1], [0, 0]]]
    assert judgements.outcomes.tolist() == [[1, 0, 0]] * 2


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("10,001,1", "leading zeros"),
        ("010,001,-1", "a count"),
        ("010,001,1.5", "a count"),
        ("010,001,1.000", "thousands"),
    ],
)
def test_bad_comparisons_are_refused(row, message):
    with pytest.raises(rp.InputError, match=f"row 3.*{message}"):
        read_comparisons(
            f"x,y,n\n110,000,2\n{row}\n001,000,2E+00\n".encode(), first="x", second="y", wins="n"
        )


def test_the_sound_fields_keep_their_leading_zeros():
    content = public_file("sound_fields.csv").read_bytes()
    layout = {"wins": "win1", "losses": "win2", "ties": "tie"}
    judgements, _ = read_comparisons(content, first="field1", second="field2", **layout)
    assert judgements.table[judgements.pairs[4]].tolist() == [[1, 1, 1], [0, 1, 0]]
    assert judgements.outcomes[4].tolist() == [8, 2, 0]
    assert len(judgements.pairs) == 84


def test_the_candy_has_nine_items_and_29_alternatives():
    judgements, _ = scores(public_file("candy-data.csv").read_bytes(), score="winpercent")
    assert judgements.table.shape == (85, 9)
    assert len(np.unique(judgements.table, axis=0)) == 29


def test_a_workbooks_sheet_can_be_named():
    book, stream = Workbook(), io.BytesIO()
    book.active.append(["Read me"])
    data = book.create_sheet("Data")
    for row in [["a", "b", "score"], [1, 0, 2], [0, 1, 1]]:
        data.append(row)
    book.save(stream)
    entry = Dataset(file="x.xlsx", score="score", best="highest", sheet="Data")
    assert read_scores(stream.getvalue(), **entry.layout)[1][0] == "Items: a, b."
