"""Every way to write the same votes gives the same counts, read whole or streamed."""

import json

import numpy as np
import pandas as pd
import pytest

import robustpref as rp
from robustpref import rankings as rk
from robustpref.readers import of_labels

from support import in_small_batches

VOTES = [
    ("x", "Yé, 2", 1),
    ("Yé, 2", "z", 0),
    ("z", "x", -1),
    ("x", "z", -1),
    ("x", "Yé, 2", 1),
] * 40
FIRST, SECOND, OUTCOMES = map(np.array, zip(*VOTES, strict=True))
EXPECTED = rk.leaderboard(rk.Rankings.from_votes(FIRST, SECOND, OUTCOMES), advantage=True)


def words(*tie_first_second):
    return np.array(tie_first_second)[OUTCOMES]


PLAIN = pd.DataFrame({"left": FIRST, "right": SECOND, "winner": words("tie", "left", "right")})
POINTS = np.maximum(OUTCOMES, 0) + 9, np.maximum(-OUTCOMES, 0) + 9
TABLES = {
    "plain": PLAIN,
    "arena": {
        "question_id": range(200),
        "model_a": FIRST,
        "model_b": SECOND,
        "response_a": "Yes,\nit is.",
        "response_b": 'It is "not".',
        "winner": words("tie (bothbad)", "model_a", "model_b"),
    },
    "reversed": {"Model B": SECOND, "Model A": FIRST, "Winner": words("Draw", "A", "B")},
    "named": {"p": FIRST, "q": SECOND, "result": np.choose(OUTCOMES % 3, ["tie", FIRST, SECOND])},
    "points": {
        "HomeTeam": FIRST,
        "AwayTeam": SECOND,
        "away_goals": POINTS[1],
        "home_goals": POINTS[0],
    },
    "numbered": {"team1": FIRST, "score1": POINTS[0], "team2": SECOND, "score2": POINTS[1]},
}


@pytest.fixture(params=["whole", "streamed"])
def read(request, tmp_path, monkeypatch):
    if request.param == "streamed":
        in_small_batches(monkeypatch)

    def read(content, **options):
        if isinstance(content, pd.DataFrame):
            return rk.read_rankings(content, **options)
        (tmp_path / "votes").write_bytes(content.encode() if isinstance(content, str) else content)
        return rk.read_rankings(tmp_path / "votes", **options)

    return read


def assert_expected(data):
    board = rk.leaderboard(data, advantage=True)
    assert board.labels == EXPECTED.labels
    for name in ("wins", "ties", "advantage"):
        np.testing.assert_allclose(getattr(board, name), getattr(EXPECTED, name))


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize(
    "saved",
    [
        lambda table: table,
        lambda table: table.to_csv(index=False),
        lambda table: table.to_parquet(),
        lambda table: table.to_json(orient="records", lines=True),
    ],
)
def test_the_usual_headers_in_every_format(read, name, saved):
    assert_expected(read(saved(pd.DataFrame(TABLES[name]))))


CSV = PLAIN.to_csv(index=False)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.to_csv(index=False, sep=";", lineterminator="\r\n").encode("cp1252"),
        PLAIN.to_csv(index=False, sep="\t").encode("utf-16"),
        CSV.encode("utf-8-sig"),
        "Our poll\n\n" + CSV.replace("tie\n", "tie\n\n") + ",,\n  \n",
        CSV + "left,right,winner\n",
        CSV.replace("z,x,", 'z, "x",').replace(",right\n", ", RIGHT \n"),
        CSV.replace("winner", "label"),
        CSV + "z,Z,tie\n",
        PLAIN.to_csv(),
        PLAIN.to_json(orient="records", indent=1),
    ],
    ids=range(10),
)
def test_as_people_save_them(read, content):
    assert_expected(read(content))


def test_a_workbook(tmp_path):
    PLAIN.to_excel(tmp_path / "votes.xlsx", index=False)
    assert_expected(rk.read_rankings(tmp_path / "votes.xlsx", layout="votes"))


@pytest.mark.parametrize("extra", [{}, {"round": "final", "winner_score": 3, "loser_score": 1}])
def test_a_winner_and_a_loser(read, extra):
    table = pd.DataFrame({"Loser": [*"bbc"] * 99, "Winner": [*"aab"] * 99, **extra})
    for options in ({}, {"layout": "votes"}):
        data = read(table.to_csv(index=False), **options)
        assert rk.leaderboard(data).wins.tolist() == [[0, 198, 0], [0, 0, 99], [0, 0, 0]]
    with pytest.raises(rp.InputError, match="which side was first"):
        rk.leaderboard(data, advantage=True)


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ("a,b,a\na,b,a\na,b,b\n", {}),
        ("a,b,left\nb,a,right\na,b,right\n", {}),
        ("a,b,left\na,b,left\na,b,right\n", {"columns": ["ours", "rival", "winner"]}),
    ],
)
def test_sides_with_names_of_their_own(read, rows, options):
    data = read("ours,rival,winner\n" + rows * 70, layout="votes", **options)
    assert rk.leaderboard(data).wins.tolist() == [[0, 140], [70, 0]]


@pytest.mark.parametrize(("last", "warned"), [("z,8", True), ("z,x", False)])
def test_pairs_whose_sides_share_no_label_get_a_warning(tmp_path, last, warned):
    (path := tmp_path / "pairs.csv").write_text(f"model,other,wins,losses\nx,7,3,1\n{last},2,2\n")
    assert any("no label in common" in note for note in rk.read_rankings(path).notes) == warned


def test_a_column_beside_them_may_mark_ties(read):
    data = read("winner,loser,is_draw\n" + "a,b,0\nb,a,1\n" * 200)
    assert rk.leaderboard(data).strengths == pytest.approx([0.75, 0.25])


def test_fixtures_without_points_are_left_out(read):
    data = read(pd.DataFrame(TABLES["numbered"]).to_csv(index=False) + "x,,w,\nx,NA,z,NA\n")
    assert_expected(data)
    assert "2 without an answer left out." in data.notes


def test_what_is_known_of_each_vote(read):
    about = {"cluster": np.arange(200) % 7, "neutral": np.arange(200) % 3 == 0}
    groups, counts = np.where(np.arange(200) < 120, "code", "poems"), np.arange(200) % 4
    records = PLAIN.assign(**about, count=counts, meta=[{"topic": str(g)} for g in groups])
    text = "\n".join(map(json.dumps, records.to_dict("records")))
    found = rk.leaderboards(read(text, cluster="cluster", by="meta.topic"), advantage=True)
    data = rk.Rankings.from_votes(FIRST, SECOND, OUTCOMES, counts, by=groups, **about)
    for (name, board), (group, own) in zip(
        found.items(), rk.leaderboards(data, advantage=True).items(), strict=True
    ):
        assert (name, board.upper) == (group, pytest.approx(own.upper))


def test_rankings_have_clusters_and_groups_too(tmp_path):
    rows = [f"{k % 2},{'xy'[k // 10]},a>b>c" for k in range(20)]
    (tmp_path / "ballots.csv").write_text("\n".join(["who,town,order", *rows]))
    by_town = rk.leaderboards(rk.read_rankings(tmp_path / "ballots.csv", by="town", cluster=[]))
    assert {town: board.order.sum() for town, board in by_town.items()} == {"x": 3, "y": 3}
    assert not rk.leaderboard(rk.read_rankings(tmp_path / "ballots.csv", cluster="who")).order.any()


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (CSV + "\n \nx,z,lft\n", {}, "line 204, column 'winner': found 'lft'"),
        (CSV + "x,z\n", {}, "line 202 has 2 cells, where 3"),
        (CSV + "x,bye,left\n", {}, "line 202, column 'right': 'bye' may mean no answer"),
        (CSV + "x,Yé, 2,left\n", {"layout": "votes"}, "line 202 has 4 cells, where 3"),
        (PLAIN.assign(neutral=[*[1] * 199, "?"]).to_csv(), {}, "line 201, column 'neutral'"),
        (CSV, {"cluster": "voter"}, "no column is named 'voter'"),
        (CSV, {"layout": "votes", "columns": ["left", "right"]}, "which side won"),
        (PLAIN.to_json(orient="records", lines=True) + "{oops\n", {}, "line 201 is not valid JSON"),
        (
            PLAIN.to_json(orient="records", lines=True) + "[1]\n",
            {},
            "line 201 is not a JSON object",
        ),
        (pd.DataFrame(TABLES["numbered"]).to_csv(index=False) + "x,1,z,\n", {}, "line 202.*score2"),
        ("# Our poll\n" + PLAIN.to_json(orient="records", lines=True), {}, "line 1 is not valid"),
        ("```json\n" + PLAIN.to_json(orient="records", lines=True), {}, "line 1 is not valid"),
        (PLAIN.assign(left=7).rename(columns={"left": "voter"}).to_csv(index=False), {}, "common"),
        ("model,prompt,result\n" + "x,poem,left\nz,sum,right\n" * 100, {}, "no label in common"),
        (
            "model,voter,winner\n" + "x,1,1\nz,2,2\n" * 100,
            {"layout": "votes"},
            "no label in common",
        ),
        (PLAIN.to_parquet()[:-20], {}, "damaged Parquet"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_one_message_names_the_row(read, content, options, message):
    with pytest.raises(rp.InputError, match=message):
        read(content, **options)


def test_too_many_votes_are_refused_before_they_are_read(tmp_path, monkeypatch):
    monkeypatch.setattr(of_labels, "MAX_VOTES", 100_000)
    (tmp_path / "votes.csv").write_text("left,right,winner\n" + "aaa,bbb,left\n" * 100_002 + "?")
    with pytest.raises(rp.InputError, match="past the limit of 100,000 lines of votes"):
        rk.read_rankings(tmp_path / "votes.csv")
