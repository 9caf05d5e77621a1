import zipfile

import numpy as np
import pytest
from openpyxl import Workbook

import robustpref as rp
from robustpref import rankings as rk

from support import public_file

NAN = np.nan
# b > c > a, which reads differently as ranks and as an ordering; then a = c > b; then c > a.
EXPECTED = [[3, 1, 2], [1, 3, 1], [2, NAN, 1]]
NAMES = "".join(f"# ALTERNATIVE NAME {k}: {name}\n" for k, name in enumerate("abc", 1))
XARFF = "% A note\n@relation r\n@attribute 'my x' NUMERIC\n@attribute L RANKING {a,b,c}\n@data\n"
KEBI = "A1\tL1\tL2\tL3\nDOUBLE\tNUMERIC\tNUMERIC\tNUMERIC\n\n"
RANKS, ORDERINGS = {"layout": "ranks"}, {"layout": "orderings"}


@pytest.fixture
def read(tmp_path):
    def read(text, name="data.csv", encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return rk.read_rankings(tmp_path / name, **options)

    return read


def public(name, **options):
    return rk.read_rankings(public_file(name, "rankings"), **options)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "options"),
    [
        (f"# DATA TYPE: toi\n{NAMES}1: 2,3,1\n1: {{1, 3}}, 2\n\n1: 3,1\n", {}),
        (f"# DATA TYPE: cat\n{NAMES}1: 2,3,1\n1: {{1,3}},{{}},2\n1: {{}},3,1", {}),
        ("b>c>a\na=c>b\nc>a\n", {}),
        ("Our café\n\nranking\n b > c > a\nA = c > b\nc > a", {}),
        ("who;order\nx;b>c>a\ny;a=c>b\nz;c>a", {}),
        (XARFF + "1,\tb>c>a\n2, 'a=c>b'\n3,c>a", {}),
        (KEBI + "0.5\t3\t1\t2\n1\t1\t3\t1\n2\t2\t?\t1", {}),
        ("a,b,c\n3,1,2\n1,3,1\n2,,1", RANKS),
        ("Our café;;\n;;\nc;b;a\n2;1;3,0\n1,5;3;1,5\n1;NA;2", RANKS),
        ("3,1,2\n1,2,1\n2,0,1", RANKS),
        ("2,0,1\n0,2,0\n1,,0", RANKS | {"missing": []}),
        ("id,A,B,C\n7,3,1,2\n8,1,3,1\n9,2,99,1", RANKS | {"columns": [*"abc"], "missing": 99}),
    ],
)
def test_every_format_gives_the_same_rankings(read, text, options, ending, encoding):
    data = read(text.replace("\n", ending), encoding=encoding, **options)
    np.testing.assert_array_equal(data.ranks, EXPECTED)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("b,c,a\nc,a", {}),
        ("first\tsecond\tthird\nb\tc\ta\nc\t\ta", {}),
        ("1,2,3\nb,c,a\nc,a,NA", ORDERINGS),
        ("2,3,1\n3,1,0", ORDERINGS),
        ("2.0,3.0,1.0\n3.0,1.0,", ORDERINGS),
        ("1,2,0\n2,0", ORDERINGS | {"missing": []}),
        ("0.5,2,3,1\n0.7,3,1", ORDERINGS | {"features": 1}),
    ],
)
def test_orderings(read, text, options):
    np.testing.assert_array_equal(read(text, **options).ranks, EXPECTED[::2])


def test_counts_are_weights_and_unlisted_labels_may_come_last(read):
    for data in [
        read(NAMES + "5: 1\n2: 2,3", name="x.soi", unlisted="last"),
        read("5: a\n2: b>c", unlisted="last"),
        read("n,r\n5,a\n2,b>c", weight="N", unlisted="last"),
    ]:
        assert (data.labels, data.weights.tolist()) == (("a", "b", "c"), [5, 2])
        assert data.ranks.tolist() == [[1, 2, 2], [3, 1, 2]]


def test_text_features_become_a_column_per_value(read):
    data = read("remark,age,mood,order\nx,30,Calm,a>b\ny,41,tense,b>a", features=["age", "mood"])
    assert data.feature_names == ("age", "mood=calm", "mood=tense")
    assert data.features.tolist() == [[30, 1, 0], [41, 0, 1]]
    assert "Ignored columns: remark (no part of the ranking)." in data.notes


def test_the_notes_show_what_could_be_a_slip(read):
    notes = read("Our poll\ntea>coffee\ncoffee.>tea").notes
    assert "from line 2" in notes[0]
    assert notes[-1].endswith("'coffee' and 'coffee.'.")


def test_workbooks(tmp_path):
    book, path = Workbook(), tmp_path / "survey.xlsx"
    for row in [["A title"], [], ["a", "b", "c"], [3, 1, 2.0], [1, "3", 1], [2, None, 1]]:
        book.active.append(row)
    book.create_sheet("Empty")
    book.save(path)
    np.testing.assert_array_equal(rk.read_rankings(path, **RANKS).ranks, EXPECTED)

    book.create_sheet("Sums").append([1, "=A1+1"])
    book.save(path)
    np.testing.assert_array_equal(rk.read_rankings(path, **RANKS, sheet="Sheet").ranks, EXPECTED)
    for sheet, message in [
        (None, "Sheet, Sums"),
        ("Sum", "'Sums'"),
        ("Sums", "row 1 has a formula"),
    ]:
        with pytest.raises(rp.InputError, match=message):
            rk.read_rankings(path, **RANKS, sheet=sheet)

    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(51 * 2**20))
    with pytest.raises(rp.InputError, match="unzipped, it is past the limit"):
        rk.read_rankings(path)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "the file is empty"),
        ("2,3,1\n3,1,2", {}, "line 1 holds numbers.*set layout to ranks or orderings"),
        ("1,2,3\n3,1,2", RANKS, "line 1 could be a header or a ranking"),
        ("a,b,c\n1,2,3\n1,x,3", RANKS, "line 3, column 'b': found 'x', expected a rank"),
        ("age,a,b\n17,1,2", RANKS, "line 2, column 'age'.*set columns"),
        ("a,b,c\n1,2,3\n1,2", RANKS, "line 3 has 2 cells"),
        ("a,b,c\n0,1,2\n2,0,1", RANKS, "line 2 has a 0.*count from 0"),
        ("a,a,b\n1,2,3", RANKS, "'a' is named twice"),
        ("2,1,0\n1,0,2", ORDERINGS, "line 2 has 0 before a label"),
        ("2,1,3\n1,1,3", ORDERINGS, "line 2 lists 1 twice"),
        ("0.5,2,1\n0.7,1,2", ORDERINGS, "column '1'.*features"),
        ("town,p,q\nx,a,b\ny,b,a", {}, "nothing in column 'town' appears in another"),
        ("1st,2nd,seen\na,b,c\nb,c,a", {}, "do not all count positions"),
        ("first,second", {}, "line 1 could be a header"),
        (KEBI, {}, "no row follows the header"),
        ("a>b\nb>>a", {}, "line 2"),
        ("a>b\nb<a", {}, "line 2"),
        ("a>b\nb>a>B", {}, "line 2 lists 'b' twice"),
        ("a>b\na,b>c", {}, "line 2 has several cells"),
        ("n,r\n-1,a>b", {"weight": "n"}, "line 2, column 'n'"),
        ("x,r\n1,a>b\n,b>a", {"features": "x"}, "line 3, column 'x': found an empty cell"),
        ("x,r\n1,a>b", {"features": "y"}, "no column is named 'y'"),
        ("a,b\nx,y", {"layout": "pairs"}, "for pairs, set columns"),
        ("a>b", {"layot": "ranks"}, "did you mean 'layout'"),
        (f"# DATA TYPE: soi\n{NAMES}1: 1,2\n1: 1,4", {}, "line 6: the header has no alternative 4"),
        (f"# DATA TYPE: soi\n{NAMES}1: 1,1", {}, "line 5: alternative 1 is listed twice"),
        (f"# DATA TYPE: soi\n{NAMES}1: 1,{{2,3}}", {}, "line 5: a soi file has no ties"),
        (f"# DATA TYPE: soc\n{NAMES}1: 1,2", {}, "line 5: alternative 3 is missing"),
        (f"# DATA TYPE: toi\n{NAMES}1: 1,{{2,3", {}, "line 5: found"),
        ("# DATA TYPE: soi\n# NUMBER VOTERS: 9\n4: 1,2", {}, "line 2 states 9 voters"),
        ("# DATA TYPE: wmd\n1,2,3", {}, "line 1: the data type 'wmd'"),
        ("# DATA TYPE: soi\n4: 1,2", RANKS, "layout does not apply"),
        (XARFF + "1,a>b\n2,a>d", {}, "line 7, column 'L'.*for 'd'"),
        (XARFF + "a>b", {}, "line 6 has 1 cells"),
        (KEBI + "0.5\t1\t2\t3", ORDERINGS, "holds ranks"),
        (KEBI + "0.5\t1\t2\t3\n0.5\t1\t2", {}, "line 5 has 3 cells"),
    ],
)
def test_a_fault_is_refused_with_its_line(read, text, options, message):
    with pytest.raises(rp.InputError, match=message):
        read(text, **options)


def test_ranks_and_orderings_of_the_same_public_data_agree():
    kebi, listed = (
        public("kebi/vowel_dense.txt"),
        public("orderings/vowel.txt", **ORDERINGS, features=10),
    )
    assert kebi.labels == tuple(f"L{k}" for k in listed.labels)
    np.testing.assert_array_equal(kebi.ranks, listed.ranks)
    np.testing.assert_array_equal(kebi.features, listed.features)
    np.testing.assert_array_equal(
        public("kebi/iris_dense.xarff").ranks, public("kebi/iris_dense.txt").ranks
    )


@pytest.mark.slow
def test_public_preflib_files():
    imbued = rk.fit_plackett_luce(public("preflib/00002-00000001.toc")).strengths
    own = rk.fit_plackett_luce(public("preflib/00002-00000001.soi", unlisted="last")).strengths
    np.testing.assert_allclose(own, imbued)
    assert public("preflib/00023-00000001.toi").weights.sum() == 204
    assert public("preflib/00035-00000002.soc").ranks.shape == (42, 15)

    election = public("preflib/00057-00000002.cat")
    assert (len(election), election.weights.sum()) == (9, 4_844_173)
    shares = election.weights @ (election.ranks == 1) / 4_844_173
    np.testing.assert_allclose(rk.fit_plackett_luce(election).strengths, shares, rtol=1e-8)
