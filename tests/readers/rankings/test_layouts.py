"""Generated ballots in the forms that people bring. Most are the same nine."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

import robustpref as rp
from robustpref import rankings as rk

COUNTED = {
    "tea juice coffee": 4,
    "tea coffee juice": 2,
    "juice tea coffee": 2,
    "coffee juice tea": 1,
}
NINE = [tuple(order.split()) for order, count in COUNTED.items() for _ in range(count)]
DRINKS = ("tea", "coffee", "juice")
RANKS = {"layout": "ranks"}


@pytest.fixture
def read(tmp_path):
    def read(text, name="data.csv", **options):
        (tmp_path / name).write_text(text)
        return rk.read_rankings(tmp_path / name, **options)

    return read


def ballots(data):
    found = Counter()
    for ranks, weight in zip(data.ranks, data.weights, strict=True):
        found[tuple(data.labels[k] for k in np.argsort(ranks) if not np.isnan(ranks[k]))] += weight
    return found


def lines(header, row):
    """`row` is a format for the labels, best first, or a function of them."""
    write = row if callable(row) else lambda *order, n: row.format(*order, n=n)
    return "\n".join([header, *(write(*order, n=n) for n, order in enumerate(NINE, 1))])


def grid(header, words="123", row="{}"):
    def write(*order, n):
        return row.format(",".join(words[order.index(drink)] for drink in DRINKS), n=n)

    return lines(header, write)


def counted(form, once="{0} > {1} > {2}"):
    return "\n".join((form if n > 1 else once).format(*o.split(), n=n) for o, n in COUNTED.items())


QUESTION = "Order them - tea,Order them - coffee,Order them - juice"
IDS = ",".join(['"{""ImportId"":""QID1""}"'] * 4)
OLD = "3\n1,tea\n2,coffee\n3,juice\n9,9,4\n4,1,3,2\n2,1,2,3\n2,3,1,2\n1,2,3,1\n"
THE_NINE = [
    (lines("Worst,Middle,Best", "{2},{1},{0}"), {}),
    (lines("Least liked,Fair,Most liked", "{2},{1},{0}"), {}),
    (lines("Third,Second,First", "{2},{1},{0}"), {}),
    (lines("Bronze,Gold,Silver", "{2},{0},{1}"), {}),
    (lines("2nd choice,Last choice,1st choice", "{1},{2},{0}"), {}),
    (lines("Best,Second worst,Worst", "{0},{1},{2}"), {}),
    (lines("Low,Medium,High", "{2},{1},{0}"), {}),
    (lines("III,II,I", "{2},{1},{0}"), {}),
    (lines(",".join(f"From best to worst [Rank {k}]" for k in "123"), "{0},{1},{2}"), {}),
    (lines("Last poll: 1st,Last poll: 2nd,Last poll: 3rd", "{0},{1},{2}"), {}),
    (lines(",First Name,First,Why first?,Second,Third", "{n},N{n},{0},as {n},{1},{2}"), {}),
    (lines("id,lastpage,Q1[1],Q1[2],Q1[3]", "{n},1,{0},{1},{2}"), {}),
    ("Count,x,y,z\n" + counted("{n},{0},{1},{2}", "1,{0},{1},{2}"), {}),
    ("Ranking,Number of voters\n" + counted("{0}>{1}>{2},{n}", "{0}>{1}>{2},1"), {}),
    (grid("tea,coffee,juice", ["Best", "Middle", "Worst"]), RANKS),
    (grid("tea,coffee,juice", ["First choice", "Second choice", "Last choice"]), {}),
    (grid("By,Ann\nOn,1 May\n\ntea,coffee,juice"), RANKS),
    (lines("Id;Order", '{n};"{0};#{1};#{2}"'), {}),
    (lines("Rank 3,Rank 2,Rank 1", "{2},{1},{0}"), {}),
    (lines("First,Second,Third,Remarks", "{0},{1},{2},ok {n}"), {}),
    (lines("First,Second,Third,Town", "{0},{1},{2},Oslo"), {}),
    (lines("Voter,First,Second,Third", "{n},{0},{1},{2}"), {}),
    (lines("Timestamp,x,y,z", "2026-01-0{n},{0},{1},{2}"), {}),
    (lines("Poll, spring\nx,y,z", "{0},{1},{2}"), {}),
    (lines("x,y,z", "{2},{1},{0}"), {"order": "worst_first"}),
    (lines("Q1,Q2,Q3\nWhat first?,What then?,And last?", "{0},{1},{2}"), {"start_row": 3}),
    (lines("x,y,z", "{0},{1},{2}").replace("\njuice", "\nx,y,z\njuice", 1), {}),
    (grid("tea,coffee,juice", ["1st choice", "2nd choice", "3rd choice"]), {}),
    (grid("tea,coffee,juice", ["First", "SECOND", "third"]), {}),
    (grid("tea,coffee,juice", ["#1", "#2", "#3"]), RANKS),
    (grid("tea,coffee,juice", ["Rank 1", "Rank 2", "Rank 3"]), {}),
    (grid("tea,coffee,juice", ["1 - best", "2", "3 - worst"]), {}),
    (grid("tea,coffee,juice", "321"), RANKS | {"order": "worst_first"}),
    (grid("id,tea,coffee,juice,Comments", row="{n},{},fine"), RANKS),
    (grid("Timestamp,Rank [tea],Rank [coffee],Rank [juice],Age", row="1/{n},{},3{n}"), RANKS),
    (grid(f"Id,Q1_1,Q1_2,Q1_3\nResponse ID,{QUESTION}\n{IDS}", row="R_{n},{}"), {}),
    (grid(f"Id,Q1_1,Q1_2,Q1_3\nResponse ID,{QUESTION}", row="R_{n},{}"), {}),
    (grid(f"Q0,Q1_1,Q1_2,Q1_3\nChildren?,{QUESTION}\n{IDS}", row="2,{}"), {}),
    *[
        (grid(f"Id,Q1_1,Q1_2,Q1_3\nWho,{QUESTION}\n{IDS}", row="R_{n},{}"), {"columns": names})
        for names in (["Q1_1", "Q1_2", "Q1_3"], DRINKS, QUESTION.split(","))
    ],
    (grid("Respondent ID,Order them,,\n,tea,coffee,juice", row="10{n},{}"), {}),
    (lines("Id,Order", "{n},{0};{1};{2};"), {}),
    (lines("Id;Order", "{n};{0}, {1}, {2}"), {}),
    (lines("Order,Age", '"1. {0}, 2. {1}, 3. {2}",3{n}'), {}),
    (lines("Id,Order", "{n},\"['{0}', '{1}', '{2}']\""), {}),
    (lines("Id,Order", '{n},"{0}\n{1}\n{2}"'), {}),
    (lines("Order", '"{0}, {1}, {2}"'), {}),
    *[
        (counted(form.replace("ORDER", "{0} > {1} > {2}")), {})
        for form in [
            *("ORDER * {n}", "ORDER*{n}", "ORDER x{n}", "ORDER × {n}", "ORDER ({n})", "ORDER: {n}"),
            *("ORDER ({n} votes)", "{n} * ORDER", "{n}x ORDER", "{n}:ORDER", "{n}.0: ORDER"),
            *("{n}e0: ORDER", "[{n}] ORDER", "{n} votes: ORDER"),
        ]
    ],
    (counted("{n}: {0},{1},{2}", "{0},{1},{2}"), {}),
    (OLD, {}),
    (OLD.replace("\n", ",,\r\n"), {}),
]


@pytest.mark.parametrize(("text", "options"), THE_NINE, ids=lambda value: str(value)[:40])
def test_the_nine(read, text, options):
    assert ballots(read(text, **options)) == Counter(NINE)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (grid("Rank them; 1 = worst\ntea,coffee,juice"), RANKS, "1 = worst.*Set order"),
        (grid("tea,coffee,juice", ["1 - worst", "2", "3 - best"]), {}, "Set order"),
        (lines("Id,From worst to best", "{n},{2};{1};{0}"), {}, "Set order"),
        (lines("Rank 1 (worst),Rank 2,Rank 3", "{2},{1},{0}"), {}, "Set order"),
        (grid("tea,coffee,juice", ["High", "Medium", "Low"]), {}, "words for places.*set layout"),
        ("winner,loser,n\na,b,10\nb,a,2", {}, "column 'n' may say how many.*weight"),
        (grid("tea,coffee,juice") + "\nMean,2,3", RANKS, "line 11 reads 'Mean'"),
        (lines("x,y,z", "{0},{1},{2}") + "\ntea,NA,x", {"missing": "x"}, "'NA' may mean no answer"),
        ("Id,Order\n1,a:1;b:2\n2,a:2;b:1", {"layout": "lists"}, "labels with their ranks"),
        (lines("Worst,b,c", "{2},{1},{0}"), {}, "Set columns"),
        (lines("Q3,Q2,Q1", "{2},{1},{0}"), {}, "Set columns"),
        (
            lines("Q1,Q2,Q3\nWhat first?,What then?,And last?", "{0},{1},{2}"),
            {},
            "line 2.*start_row",
        ),
        (lines("x,y,z", "{0},{1},{2}") + "\ntea,skipped,juice", {}, "line 11.*'skipped'.*missing"),
        (lines("x,y,z", "{0},{1},{2}") + "\ntea,juice,-99", {}, "line 11.*'-99'.*missing"),
        (lines("x,y,z", "{0},{1},{2}") + "\ntea/juice,coffee", {}, "line 11.*write a tie as a=b"),
        (lines("x,y,z", "{0},{1},{2}") + "\nSource: our poll", {}, "line 11.*a remark"),
        (
            lines("x,y,z", "{0},{1},{2}") + "\ntea,no,no\njuice,no,no",
            {},
            "line 11 lists 'no' twice",
        ),
        ("2,3,1\n3,1,99\n1,2,3", {"layout": "orderings"}, "line 2: '99'.*missing"),
        (grid("tea,coffee,juice") + "\n1,-99,2", RANKS, "line 11, column 'coffee'.*missing"),
        (grid("tea,coffee,juice") + "\n1,0,2", RANKS | {"missing": -99}, "line 11 has a rank of 0"),
        (counted("{0} > {1} > {2} {n}"), {}, "line 1: 'coffee 4' may hold a count"),
        (counted("{n} {0} > {1} > {2}"), {}, "line 1: '4 tea' may hold a count"),
        (lines("", "{n}. {0} > {1} > {2}"), {}, "line 2: '1. tea'.*labels"),
        (lines("", "v{n}: {0} > {1} > {2}"), {}, "line 2: 'v1: tea' is 'tea' and something"),
        (lines("", "{0} -> {1} -> {2}"), {}, "line 2: .* something left over"),
        (counted("{0} > {1} > {2} # late"), {}, "line 1: 'coffee # late'"),
        (counted("{0} ~ {1} > {2}"), {}, "line 1: 'tea ~ juice'"),
        ("-3: a>b", {}, "line 1: found '-3', expected a count"),
        ("1.200: a>b", {}, "line 1: 1.200 may have a thousands separator. Set decimal"),
        ("Id,Likes\n1,a;b\n2,b;c\n3,a;c", {"columns": "Likes"}, "as ticked boxes do"),
        ("Id,Order\n1,2;3;1\n2,3;2;1", {}, "lists numbers"),
        (OLD.replace("1,2,3,1\n", ""), {}, "line 5 states 9 voters, but the file has 8"),
        (grid(f"{QUESTION},Eat - a,Eat - b", row="{},1,2"), RANKS, "several questions"),
        ("a,b,winner\nx,y,1\ny,z,0", {}, "line 3, column 'winner'.*winner_codes"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_suspicious_reading_is_refused(read, text, options, message):
    with pytest.raises(rp.InputError, match=message):
        read(text, **options)


@pytest.mark.parametrize(
    "labels",
    [
        ("Rocky", "Rocky 2", "Rocky 3"),
        ("Audi", "Honda", "BMW X5"),
        ("2 x 4", "2 x 6", "4 x 4"),
        ("10:30", "11:00", "9:15"),
        ("1: Intro", "2: Body", "3: End"),
        ("Dune (1984)", "Dune (2021)", "Alien (1979)"),
        ("rock/pop", "rock", "pop"),
        ("7 Up", "Up", "Heat"),
    ],
    ids=lambda labels: labels[0],
)
def test_labels_that_only_look_like_counts_stay_whole(read, labels):
    orders = [labels, (labels[1], labels[0], labels[2]), labels]
    for text in ("\n".join(map(" > ".join, orders)), "\n".join(map(",".join, orders))):
        assert ballots(read(text)) == Counter(orders)


def test_a_doubted_label_can_be_vouched_for(read):
    text = "a > b > Rocky 2\nRocky > a > b"
    with pytest.raises(rp.InputError, match="list the label under labels"):
        read(text)
    assert "Rocky 2" in read(text, labels="rocky 2").labels


def test_a_count_may_be_any_weight(read):
    assert read("2.5: a>b\n1e6: b>a\n0: a>b").weights.tolist() == [2.5, 1e6, 0]
    assert read("1.200: a>b\nb>a", decimal="comma").weights.tolist() == [1200, 1]
    assert read('n,r\n"1,200",a>b\n900,b>a', weight="n").weights.tolist() == [1200, 900]


@pytest.mark.parametrize(
    ("text", "options", "note"),
    [
        (lines("x,y,z", "{0},{1},{2}") + "\ntea,tea,juice", {}, "repeated in line 11"),
        (lines("x,y,z", "{0},{1},{2}") + "\ntea,juice,<NA>", {}, "Padding, not labels: <NA>"),
        (grid("tea,coffee,juice") + "\n1,#NULL!,2", RANKS, "unranked"),
        (lines("", "{0}>{1}>{2}") + "\ntea>juice>Tea", {}, "repeated in line 11"),
        (grid("tea,coffee,juice") + "\n1,-99,2", RANKS | {"missing": -99}, "unranked"),
        (lines("x,y,z", "{0},{1},{2}") + "\ntea,skipped,juice", {"missing": "skipped"}, "skipped"),
    ],
)
def test_a_spoiled_ballot_keeps_what_it_says(read, text, options, note):
    data = read(text, **options)
    assert ballots(data) == Counter([*NINE, ("tea", "juice")])
    assert note in " ".join(data.notes)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a,b,wins,losses\nx,y,2,1\ny,z,1,0\nx,X,5,0", {}),
        ("losses,a,wins,b\n1,x,2,y\n0,y,1,z\n0,x,5,x", {"layout": "pairs"}),
        ("id,losses,wins,b,a\n1,1,2,y,x\n2,0,1,z,y\n3,0,5,x,x", {"layout": "pairs"}),
        ("loser,winner\ny,x\ny,x\nx,y\nz,y", {}),
        ("l,r,winner,who\nx,y,l,1\ny,x,right,2\nx,y,B,3\ny,z,1,4", {}),
        ("p,q,Winner\nx,y,x\ny,x,x\nx,y,y\ny,z,y", {}),
        (
            "p,q,r\nx,y,1\ny,x,0\nx,y,0\ny,z,1",
            {"layout": "votes", "columns": [*"pqr"], "winner_codes": [1, 0]},
        ),
    ],
)
def test_pairs_and_votes(read, text, options):
    data = read(text, **options)
    assert ballots(data) == {("x", "y"): 2, ("y", "x"): 1, ("y", "z"): 1}
    assert ("against itself: line 4" in " ".join(data.notes)) == ("losses" in text)


def test_votes_count_every_word_for_a_tie(read):
    text = "model_a,model_b,winner\nx,y,model_a\ny,x,model_b\nx,y,tie\nx,y,tie (bothbad)"
    assert any(note.startswith("2 wins and 2 ties") for note in read(text).notes)


def test_columns_against_their_own_names_get_a_warning(read):
    data = read(lines("Worst,Middle,Best", "{0},{1},{2}"), columns=["Worst", "Middle", "Best"])
    assert ballots(data) == Counter(NINE)
    assert "'Worst' counts as the best place" in data.notes[1]


@pytest.mark.parametrize("names", [[1, 2, 3], [0, 1, 2], [3, 1, 2]])
def test_a_frames_integer_names_are_its_header(names, tmp_path):
    frame = pd.DataFrame([[2, 1, 3], [1, None, 2]], columns=names, dtype="Int64")
    frame.rename(columns=str).to_parquet(tmp_path / "ranks.parquet")
    for source in (frame, tmp_path / "ranks.parquet"):
        data = rk.read_rankings(source, **RANKS)
        assert ballots(data) == {(names[1], names[0], names[2]): 1, (names[0], names[2]): 1}
    np.testing.assert_array_equal(rk.Rankings.from_ranks(frame).ranks, [[2, 1, 3], [1, np.nan, 2]])


def test_a_list_column_keeps_its_order(tmp_path):
    pd.DataFrame({"id": range(9), "order": list(map(list, NINE))}).to_parquet(tmp_path / "x")
    assert ballots(rk.read_rankings(tmp_path / "x")) == Counter(NINE)
