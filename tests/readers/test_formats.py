"""Each format against its own specification. All the files are generated."""

import io
import re
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from openpyxl import Workbook
from openpyxl.worksheet.formula import ArrayFormula
from pyarrow import parquet

import robustpref as rp
from robustpref import rankings as rk
from robustpref.readers.formats.batches import USUAL
from robustpref.readers.formats.text import open_text

ROWS = [["wifi", "colour", "Rating"], [1, "red", 4], [0, "red", 2], [1, "blue", 3], [0, "blue", 1]]
ITEMS = ("wifi", "colour=blue", "colour=red")
TABLE = [[1, 0, 1], [0, 0, 1], [1, 1, 0], [0, 1, 0]]


@pytest.fixture
def read(tmp_path):
    def read(content, reader=rp.read_preferences, **options):
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        score = (
            {"score": "Rating"} if reader is rp.read_preferences and "choice" not in options else {}
        )
        return reader(tmp_path / "file", **score | options)

    return read


def assert_clean(found):
    assert (found.items, found.table.tolist()) == (ITEMS, TABLE)
    assert found.block.values.tolist() == [4, 2, 3, 1]


def workbook(rows=ROWS, merged=(), xml=None, **cells):
    """`xml` replaces cells in the sheet's own text, to write what openpyxl does not."""
    book, stream, edited = Workbook(), io.BytesIO(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for name, value in cells.items():
        book.active[name] = value
    for area in merged:
        book.active.merge_cells(area)
    book.save(stream)
    with zipfile.ZipFile(stream) as old, zipfile.ZipFile(edited, "w") as new:
        for name in old.namelist():
            text = old.read(name).decode()
            for cell, rest in (xml or {}).items():
                text = re.sub(f'<c r="{cell}".*?</c>', f'<c r="{cell}"{rest}</c>', text)
            new.writestr(name, text)
    return edited.getvalue()


def test_merged_cells_hold_their_value_in_each_row(read):
    assert_clean(read(workbook(merged=["B2:B3", "B4:B5"])))
    assert_clean(read(workbook([["Rating"], *ROWS], merged=["A1:C1"])))
    ticks = [["wifi", "pool", "Rating"], ["x", None, 3], [None, None, 2], ["x", None, 5]]
    found = read(workbook(ticks, merged=["A2:A3", "A4:B4"]))
    assert found.table.tolist() == [[1, 0], [1, 0], [1, 1]]


def test_a_merged_question_spans_its_labels(read):
    rows = [["Id", "Order them"], [None, "a", "b", "c"], [11, 2, 1, 3], [12, 1, None, 3]]
    data = read(workbook(rows, merged=["A1:A2", "B1:D1", "B4:C4"]), rk.read_rankings)
    assert (data.labels, data.ranks.tolist()) == (("a", "b", "c"), [[2, 1, 3], [1, 1, 3]])


def test_formulas_count_by_their_values(read):
    ticks = [["wifi", "pool", "Rating"], ["x", "x", 3], ["=1", "x", 2], ["x", None, "=1"]]
    computed = {"A3": ' t="str"><f>IF(1,"","x")</f><v></v>', "C4": "><f>2+3</f><v>5</v>"}
    found = read(workbook(ticks, xml=computed))
    assert (found.table[:, 0].tolist(), found.block.values.tolist()) == ([1, 0, 1], [3, 2, 5])
    assert len(read(workbook(ticks[:3], xml=computed)).block) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (workbook(A2=ArrayFormula("A2:A3", "=C2:C3>2")), "formula without a value, in A2"),
        (workbook(A2="=1", A3="=0", xml={"A2": "><f>1</f><v>1</v>"}), "without a value, in A3"),
        (workbook(A2="=1", xml={"A2": "><f>1</f><v>0</v>"}), "formula without a value, in A2"),
        (workbook(B3="#N/A"), "row 3, column 'colour': found '#N/A'"),
        (workbook(A4="#DIV/0!"), "row 4, column 'wifi': found '#DIV/0!'"),
        (workbook(C5="#N/A"), "row 5, column 'Rating': found '#N/A'.*missing"),
        (workbook([ROWS[0], *ROWS[1:] * 400], XFD2="oops"), "the cell XFD2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_workbooks_faults_name_their_cell(read, content, message):
    with pytest.raises(rp.InputError, match=message):
        read(content)


def test_a_stray_cell_or_an_error_outside_the_items_does_no_harm(read):
    assert_clean(read(workbook(XFD2="oops", D1="lookup", D3="#N/A")))


def as_csv(rows):
    return pd.DataFrame(rows[1:], columns=rows[0]).to_csv(index=False)


@pytest.mark.parametrize(
    "note", ["fine\nbut small, dark, loud, dear, far", 'a "b"\n1, 2, c, d', "x\n,,,,"]
)
def test_a_quoted_note_may_hold_line_breaks_and_commas(read, note):
    notes = ["Notes", note, "", "", ""]
    assert_clean(read(as_csv([[*row, n] for row, n in zip(ROWS, notes, strict=True)])))


def test_ditto_marks_do_not_swallow_a_row(read):
    with pytest.raises(rp.InputError, match="row 3 has a quotation mark"):
        read('wifi,Rating,Notes\n1,4,ok\n0,2,"\n1,3,"\n0,1,\n')


def decoded(content):
    return open_text(lambda: io.BytesIO(content), None, USUAL).start()


def test_any_short_text_decodes_to_itself():
    rng = np.random.default_rng(0)
    western = ["1", "0", "café", "Größe", "œuf", "€5", "½", "™", "“x”", "…", "µ", "×", "Å", "ø"]
    for encoding in ["utf-8", "utf-8-sig", "utf-16", "cp1252"] * 150:
        words = western if encoding == "cp1252" else [*western, "北京", "чай", "✓", "≻", "İ"]
        text = "\n".join(map(",".join, rng.choice(words, (rng.integers(1, 5), 3))))
        assert decoded(text.encode(encoding)) == text
    assert decoded(b"") == ""


def test_lists_and_structs_in_parquet_and_frames(read):
    table = pa.table(
        {
            "has": [["wifi", "salt, pepper"], ["wifi"], [], None, ["salt, pepper", "wifi"]],
            "room": [{"view": view, "size": 1.5} for view in ("sea", "road", "sea", "road", "sea")],
            "Rating": [5, 4, 3, 2, 1],
        }
    )
    parquet.write_table(table, stream := io.BytesIO())
    frames = table.to_pandas(), table.to_pandas(types_mapper=pd.ArrowDtype)
    for found in [
        read(stream.getvalue()),
        *(rp.read_preferences(f, score="Rating") for f in frames),
    ]:
        assert found.items == ("salt, pepper", "wifi", "room.view=road", "room.view=sea")
        assert found.table[:, :2].tolist() == [[1, 1], [0, 1], [0, 0], [0, 0], [1, 1]]


def test_a_frames_index_and_types_make_no_difference():
    frame = pd.DataFrame(ROWS[1:], columns=ROWS[0])
    mixed = frame.set_index("wifi").set_index("Rating", append=True, drop=False)
    unnamed = frame.set_index("wifi", append=True)
    for each in (mixed, unnamed, frame.convert_dtypes(), frame.astype("category")):
        assert_clean(rp.read_preferences(each, score="Rating"))
    numbered = pd.DataFrame({0: [1, 0], 1: [0, 1], 2: [3, 4]})
    assert rp.read_preferences(numbered, score=2, best="highest").items == ("0", "1")


HEAD = "@relation r\n@attribute wifi {0,1}\n@attribute colour {red,blue}\n"
HEAD += "@attribute Rating real\n@data\n"
DATA = "1,red,4\n0,red,2\n1,blue,3\n0,blue,1\n"


@pytest.mark.parametrize(
    "text",
    [
        (HEAD + DATA).replace("\n", " % it's a comment, here\n"),
        HEAD.replace(" ", "\t") + DATA.replace(",", "\t"),
        HEAD + DATA.replace(",", " "),
        HEAD + DATA.replace("red", "'red'").replace("blue", '"blue"'),
        HEAD + "{0 1, 2 4}\n{2 2}\n{0 1, 1 blue, 2 3}\n{1 'blue', 2 1}\n",
    ],
)
def test_arff(read, text):
    assert_clean(read(text))


def test_arff_escapes_and_numeric_nominals(read):
    head = HEAD.replace("wifi {0,1}", r"'it\'s' {1,2}")
    found = read(
        head + DATA.replace("0,", "2,").replace("red", r"'50\% \'a\', b'").replace("blue", "'?'")
    )
    assert found.items == ("it's=1", "it's=2", "colour=50% 'a', b", "colour=?")
    text = (
        "@relation r\n@attribute x {1,2,3}\n@attribute L RANKING {a,b}\n@data\n1,a>b\n3,b>a,{2.5}"
    )
    data = read(text, rk.read_rankings)
    assert data.feature_names == ("x=1", "x=3")
    assert data.weights[1] / data.weights[0] == pytest.approx(2.5)


def test_arff_weights_and_missing_values(read):
    assert read(HEAD + DATA.replace("2\n", "2, {3}\n")).block.weights.tolist() == [1, 3, 1, 1]
    assert len(read(HEAD + DATA + "1,red,?", skip_unrated=True).block) == 4
    for row, column in [("?,red,3", "wifi"), ("1,?,3", "colour"), ("1,red,?", "Rating")]:
        with pytest.raises(rp.InputError, match=f"line 10, column '{column}': found '. .missing"):
            read(HEAD + DATA + row)


def test_a_long_cell_is_not_echoed_whole(read):
    for content in (
        HEAD + DATA + "1,red," + "x" * 100_000,
        as_csv([*ROWS, ["x" * 100_000, "red", 1]]),
    ):
        with pytest.raises(rp.InputError, match="xxx…xxx") as refusal:
            read(content)
        assert len(str(refusal.value)) < 400


def test_an_arff_file_past_the_limit_is_not_parsed_to_its_end(tmp_path, monkeypatch):
    monkeypatch.setattr("robustpref.readers.of_bundles.MAX_ROWS", 1_000)
    head = "@relation r\n@attribute wifi numeric\n@attribute score numeric\n@data\n"
    (path := tmp_path / "long.arff").write_text(head + "1,3\n" * 60_000 + "a fault\tat, the, end\n")
    with pytest.raises(rp.InputError, match="past the limit of 1,000 rows"):
        rp.read_preferences(path, score="score")
