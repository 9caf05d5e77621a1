import json

import numpy as np
import pytest

from robustpref.cli.main import main
from robustpref.labels.orders import covers
from robustpref.pages.board.hasse import hasse_diagram

from support import robustpref

PEOPLE = "age,mood,order\n" + "".join(
    f"{age},{mood},{order}\n"
    for age in range(20, 35)
    for mood, order in [("calm", "tea>juice>coffee"), ("tense", "coffee>tea")]
)


@pytest.fixture
def rank(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "votes.txt").write_text("3: $b_{>a>c\n2: a>c>$b_{\n")
    (tmp_path / "people.csv").write_text(PEOPLE)
    (tmp_path / "new.csv").write_text("Mood;Age\ntense;22,5\nCalm;30\n")
    (tmp_path / "odd.csv").write_text("mood,age\ntence,22\n")

    def rank(*arguments):
        monkeypatch.setattr("sys.argv", ["robustpref", "rank", *arguments])
        main()
        return capsys.readouterr().out

    return rank


def test_json_from_the_installed_command(rank, tmp_path):
    done = robustpref("rank", "votes.txt", "--beta", "0.5", "--json", cwd=tmp_path)
    result = json.loads(done.stdout)
    assert result["labels"] == ["$b_{", "a", "c"]
    assert result["strengths"] == pytest.approx([0.324235, 0.529694, 0.146071], abs=1e-6)
    assert (result["order"], len(result["undecided"])) == ([["a", "c"]], 2)


def test_the_text_follows_beta(rank):
    assert "1 of 3 pairs are decided" in rank("votes.txt", "--beta", "0.5")
    lines = rank("votes.txt", "--beta", "0.9").splitlines()
    assert [(line.split()[0], line.split()[-1]) for line in lines[1:3]] == [
        ("a", "$b_{"),
        ("$b_{", "c"),
    ]


@pytest.mark.parametrize(
    ("kind", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")]
)
def test_pictures(rank, tmp_path, kind, start):
    rank("votes.txt", "--hasse", f"order.{kind}")
    assert (tmp_path / f"order.{kind}").read_bytes().startswith(start)


def test_the_diagram_has_an_edge_down_for_each_cover():
    numbers = np.arange(1, 13)
    order = (numbers % numbers[:, None] == 0) & (numbers != numbers[:, None])
    primes = np.isin(numbers / numbers[:, None], [2, 3, 5, 7, 11])
    np.testing.assert_array_equal(covers(order), primes)
    [axes] = hasse_diagram(order, [*map(str, numbers)], np.ones(12), "").axes
    at = {text.get_position(): k for k, text in enumerate(axes.texts[1:])}
    edges = [[at[tuple(point)] for point in line.get_xydata()[[0, -1]]] for line in axes.lines]
    assert edges == np.argwhere(primes).tolist()
    assert all((np.diff(line.get_ydata()) < 0).all() for line in axes.lines)


def test_predictions_for_new_rows(rank):
    arguments = (
        "people.csv",
        "--features",
        "age,mood",
        "--predict",
        "new.csv",
        "--method",
        "nearest",
    )
    tense, calm = json.loads(rank(*arguments, "--json"))["predictions"]
    assert (tense["row"], tense["order"][0]) == (2, ["coffee", "tea"])
    assert (calm["ranking"], calm["undecided"]) == (["tea", "juice", "coffee"], [])
    assert "Row 3: tea > juice > coffee" in rank(*arguments, "--save", "ranker.json")
    again = json.loads(rank("ranker.json", "--predict", "new.csv", "--json"))
    assert again["predictions"] == [tense, calm]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.soi", "absent.soi: cannot be read"),
        ("votes.txt --beta 2", "beta is 2"),
        ("votes.txt --hasse order.doc", ".png, .pdf or .svg"),
        ("votes.txt --hasse votes.txt/order.png", "cannot write"),
        ("votes.txt --predict new.csv", "needs features"),
        ("people.csv --features age,mood --predict odd.csv", "line 2, column 'mood'"),
        ("people.csv --features age,mood --predict votes.txt", "no column is named 'age'"),
    ],
)
def test_bad_input_gets_one_message(rank, capsys, arguments, message):
    with pytest.raises(SystemExit, match="2"):
        rank(*arguments.split())
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
