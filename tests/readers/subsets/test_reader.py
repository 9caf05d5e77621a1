import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

import robustpref as rp
from robustpref import rankings as rk
from robustpref.readers.formats import batches
from robustpref.readers.of_bundles import open_preferences
from robustpref.subsets.data.attributes import Category, Flag

from support import public_file

CLEAN = "name,wifi,café,price,Rating\nA,1,0,12.5,3.5\nB,0,1,8,1\nC,1,1,20,-2.25\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
FRAME = pd.read_csv(io.StringIO(CLEAN))
ARFF = (
    "% A comment\n@relation r\n@attribute name string\n@ATTRIBUTE wifi {0,1}\n"
    "@attribute 'café' {0,1}\n@attribute price real\n@attribute Rating real\n@data\n"
) + CLEAN.partition("\n")[2]


def read(content, **layout):
    content = content.encode() if isinstance(content, str) else content
    return open_preferences(content, layout).preferences


def scores(content, **layout):
    return read(content, **{"score": "Rating"} | layout)


def workbook(*sheets):
    book, stream = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet(f"S{len(book.sheetnames)}")
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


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
        "name,wifi,café,price,Rating\nA,x,,12.5,3.5\nB,,X,8,1\nC,✓,x,20,-2.25\n",
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        "Survey, spring\n\n" + CLEAN,
        "Rating\n" + CLEAN,
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        ARFF,
        FRAME,
        FRAME.astype({"wifi": bool, "café": float}).set_index("name"),
        FRAME.to_parquet(),
        workbook([["Survey"], [], list(FRAME), *FRAME.to_numpy().tolist()]),
    ],
    ids=lambda content: type(content).__name__,
)
def test_files_as_people_save_them(content):
    preferences = scores(content)
    assert preferences.items == ("wifi", "café")
    assert preferences.table.tolist() == [[1, 0], [0, 1], [1, 1]]
    assert preferences.block.values.tolist() == [3.5, 1, -2.25]


def test_the_notes_say_how_the_file_was_read():
    preferences = scores(CLEAN, best="lowest")
    assert preferences.block.values.tolist() == [-3.5, -1, 2.25]
    assert preferences.reading == (
        "Items: wifi, café.",
        "Ignored columns: name (many different values; list under categories to use).",
        "Ignored columns: price (numbers; list under numbers, bins or categories to use).",
        "To use a number, say which end is better: --numbers price=lower, price=higher or "
        "price=any.",
        "Best is row 4: {wifi, café}, at -2.25.",
        "Worst is row 2: {wifi}, at 3.5.",
    )


@pytest.mark.parametrize(
    ("cells", "layout"),
    [
        (["010", "101", "011", "000"], {"items": ["a b", "x+", "x-"]}),
        (["x+", "a b; x-", "X+;x-;", ""], {"items": ["a b", "x+", "x-"]}),
        (["x+", "{a b, x-}", "x+, x-", "none"], {"alternative": "bundle"}),
        (["x+", "a b + x-", "x+ + x-", "-"], {}),
        (["x+", "a b/x-", "x+/x-", ""], {"alternative": "bundle", "separator": "/"}),
        ([["x+"], ["a b", "x-"], ["x-", "x+"], []], {}),
    ],
)
def test_an_alternative_in_one_cell(cells, layout):
    preferences = scores(pd.DataFrame({"bundle": cells * 2, "Rating": range(8)}), **layout)
    assert preferences.items == ("a b", "x+", "x-")
    assert preferences.table[:4].tolist() == [[0, 1, 0], [1, 0, 1], [0, 1, 1], [0, 0, 0]]


def test_categories_are_found_and_numbers_binned_on_request():
    frame = pd.DataFrame(
        {"colour": ["red", "Blue", "RED ", "Blue", "red", "Blue"], "price": [1, 2, 3, 4, 4, 9.5]}
    )
    frame = frame.assign(wifi=[0, 1] * 3, judge=[*"pppqqq"], Rating=range(6))
    assert scores(frame).items == ("colour=Blue", "colour=red", "wifi")
    binned = scores(frame, bins={"price": 2}, ignore=["colour"])
    assert binned.items == ("price=1..3", "price=4..9.5", "wifi")
    assert binned.table[:, 1].tolist() == [0, 0, 0, 1, 1, 1]
    assert list(map(type, binned.attributes)) == [Category, Flag]
    assert scores(frame, items=["price"], categories=["price"]).items[-1] == "price=9.5"


def test_a_likely_slip_in_a_name_is_pointed_out():
    frame = pd.DataFrame({"has": ["wifi, pool"] * 4 + ["wfi", "pool"], "Rating": range(6)})
    assert "'wfi' occurs once, and was kept apart from 'wifi'." in scores(frame).reading


def test_an_empty_column_among_ticks_is_an_item_that_is_never_present():
    assert scores("a,b,Notes,Rating\nx,,,1\n,,,2\n").items == ("a", "b")


@pytest.mark.parametrize("column", ["Rank", "Tier", "Risk score", "Platz"])
def test_the_direction_is_asked_for_and_never_guessed(column):
    content = f"a,b,{column}\n1,0,1\n0,1,2\n1,1,3\n"
    with pytest.raises(
        rp.InputError, match=f"which end of column '{column}' is best, 1 or 3. Set best"
    ):
        read(content, score=column)
    assert "Best is row 2: {a}, at 1." in read(content, score=column, best="lowest").reading


def test_named_tiers_need_their_order():
    content = "a,b,Tier\n1,0,A\n0,1,s\n1,1,B\n"
    with pytest.raises(rp.InputError, match=r"holds names: A, B, s\. List them under tiers"):
        read(content, score="Tier")
    preferences = read(content, score="Tier", tiers=[*"SAB"])
    assert preferences.reading[-2:] == (
        "Best is row 3: {b}, at S.",
        "Worst is row 4: {a, b}, at B.",
    )
    with pytest.raises(rp.InputError, match="row 4, column 'Tier': found 'B'"):
        read(content, score="Tier", tiers=[*"SA"])


def test_unrated_rows_are_left_out_only_on_request():
    content = CLEAN.replace(",8,1", ",8,")
    with pytest.raises(rp.InputError, match=r"row 3, column 'Rating'.*set skip_unrated"):
        scores(content)
    assert scores(content, skip_unrated=True).rows.tolist() == [2, 4]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no preference to learn from: the file is empty"),
        ("wifi,Rating\n", "no row follows the header"),
        ("wifi,Rating\n1,3\n0,3\n", "no preference to learn from"),
        (CLEAN.replace("Rating", "Ratings"), "no column is named 'Rating'; did you mean 'Ratings'"),
        (CLEAN.replace("B,0", "B,2"), "row 3, column 'wifi': found '2', expected 0 or 1"),
        (
            CLEAN.replace("C,1", "C,"),
            "row 4, column 'wifi': found an empty",
        ),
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
        ('has,Rating\n"a,b",1\na;b,2\nb,3\n', "row 2, column 'has' has ',' and row 3.*separator"),
        ('has,Rating\n"a,b",1\na+b,2\nb,3\n', "Set separator"),
        ("name,a,Rating\nA,x,1\nB,,2\nTotal,,3\n", "row 4 reads 'Total'"),
        ("price,Rating\n5,1\n7,2\n", "no column holds 0 and 1"),
        (ARFF + "{1 1, 9 2}\n", "line 12: found .* expected {place value"),
        (b"PK\x03\x04", "damaged workbook"),
        (FRAME.to_parquet()[:-9], "damaged Parquet"),
        (CLEAN.encode("utf-16-le"), "encoding"),
        ("a,Rating\n" + "1,1\n" * 300_001, "past the limit of 300,000 rows"),
        (",".join(map(str, range(101))) + ",Rating\n" + "1," * 101 + "1", "101 items are past"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_refusals_name_the_place(content, message):
    with pytest.raises(rp.InputError, match=message):
        scores(content)


def test_what_unpacks_past_the_limit_is_refused_unopened(monkeypatch):
    monkeypatch.setattr(batches, "MAX_BYTES", 2**20)
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 2**21)
    wordy = pd.DataFrame({"Rating": [letter * 2**20 for letter in "ab"]}).to_parquet()
    for content in (stream.getvalue(), wordy):
        assert len(content) < 2**20
        with pytest.raises(rp.InputError, match="unzipped, it is past the limit of 1 MB"):
            scores(content)


@pytest.mark.parametrize(
    ("content", "layout"),
    [
        (
            "x,y,w\n10,01,x\n11,00,Tie\n",
            {"first": "x", "second": "y", "winner": "w", "items": [*"ab"]},
        ),
        ("x,y,n,t\na,b,1,0\na+b,,0,1\n", {"first": "x", "second": "y", "wins": "n", "ties": "t"}),
        (
            "l_a,l_b,r_b,r_a,w\n1,0,1,0,l\n1,1,0,0,tie\n",
            {"first": "l_*", "second": "r_*", "winner": "w"},
        ),
        (
            "p,q,r,s,w\n1,0,0,1,first\n1,1,0,0,=\n",
            {"first": [*"pq"], "second": [*"rs"], "items": [*"ab"], "winner": "w"},
        ),
    ],
)
def test_comparisons(content, layout):
    preferences = read(content, **layout)
    assert preferences.items == ("a", "b")
    assert preferences.table.tolist() == [[1, 0], [1, 1], [0, 1], [0, 0]]
    assert preferences.block.outcomes.tolist() == [[1, 0, 0], [0, 0, 1]]


def test_a_column_that_may_name_the_winner_is_not_passed_over():
    with pytest.raises(rp.InputError, match="does first always win, or does column 'Winner' tell"):
        read("x,y,Winner\n10,01,y\n", first="x", second="y")
    assert len(read("x,y,Winner\n10,01,y\n", first="x", second="y", ignore="winner")) == 1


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
        read(f"x,y,n\n110,000,2\n{row}\n001,000,2E+00\n", first="x", second="y", wins="n")


def test_choices_are_pooled_or_one_respondents():
    content = "who,task,a,b,picked\nP,1,1,0,x\nQ,1,1,0,\nP,1,0,1,\nQ,1,0,1,x\n"
    layout = {"choice": "picked", "group": "task"}
    with pytest.raises(rp.InputError, match=r"marks 2 .* group of rows 2, 3, 4, 5.*set respondent"):
        read(content, **layout)
    assert read(content, **layout, respondent="who").block.groups.tolist() == [0, 1, 0, 1]
    one = read(content, **layout, respondent="who", only="q")
    assert (one.rows.tolist(), one.to_pairs()[0].tolist()) == ([3, 5], [[0, 1]])
    with pytest.raises(rp.InputError, match="no respondent 'R', only P, Q"):
        read(content, **layout, respondent="who", only="R")


def test_the_sound_fields_keep_their_leading_zeros():
    layout = {
        "first": "field1",
        "second": "field2",
        "wins": "win1",
        "losses": "win2",
        "ties": "tie",
    }
    preferences = rp.read_preferences(public_file("sound_fields.csv"), **layout)
    assert preferences.table[[4, 84 + 4]].tolist() == [[1, 1, 1], [0, 1, 0]]
    assert preferences.block.outcomes[4].tolist() == [8, 2, 0]


def test_the_candy_has_nine_items_and_29_alternatives():
    preferences = rp.read_preferences(public_file("candy-data.csv"), score="winpercent")
    assert preferences.table.shape == (85, 9)
    assert len(np.unique(preferences.table, axis=0)) == 29


def test_the_cars_lines_end_in_a_bare_carriage_return():
    layout = {"choice": "choice", "group": "obsnum", "respondent": "id", "bins": {"price": 3}}
    preferences = rp.read_preferences(public_file("cars_us.csv"), **layout)
    assert np.bincount(preferences.block.groups).tolist() == [3] * 384 * 15
    assert len(preferences.items) == 13 + 3


def test_a_workbooks_sheet_can_be_named():
    content = workbook([["Read me"]], [["a", "b", "Rating"], [1, 0, 2], [0, 1, 1]])
    with pytest.raises(rp.InputError, match="several sheets"):
        scores(content)
    assert scores(content, sheet="S2").items == ("a", "b")


def test_rankings_are_read_through_the_same_layer(tmp_path):
    pd.DataFrame({"tea": [1, 2], "juice": [2, 1]}).to_parquet(tmp_path / "ranks.parquet")
    assert len(rk.read_rankings(tmp_path / "ranks.parquet", layout="ranks").labels) == 2
