"""Generated contests, in the ways that sports tables and judges of models write them.

Each is read short and long, and again by the flags that `check` prints. Each refusal's advice is
followed, and must then give the right votes.
"""

import bz2
import gzip
import io
import json
import re
import shlex
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from openpyxl import Workbook

import robustpref as rp
from robustpref import rankings as rk

from support import in_small_batches

RNG = np.random.default_rng(0)
TREES = np.array(["ash", "birch", "cedar", "elm"])
FIRST, SECOND = TREES[np.array([RNG.permutation(4)[:2] for _ in range(120)]).T]
OUTCOMES = RNG.choice([1, -1, 0], 120, p=[0.5, 0.35, 0.15])
GOALS = RNG.integers(3, size=120) + np.array([OUTCOMES > 0, OUTCOMES < 0])
DECIDED = OUTCOMES != 0


def tally(data):
    """Wins by (winner, loser), with a tie as half a win each way."""
    found = Counter()
    for ranks, weight in zip(data.ranks, data.weights, strict=True):
        k, m = np.argsort(ranks)[:2]
        share = 0.5 if ranks[k] == ranks[m] else 1
        found[data.labels[k], data.labels[m]] += weight * share
        found[data.labels[m], data.labels[k]] += weight * (1 - share)
    return {pair: round(wins, 6) for pair, wins in found.items() if wins}


def expected(kept=slice(None), outcomes=OUTCOMES):
    return tally(rk.Rankings.from_votes(FIRST[kept], SECOND[kept], outcomes[kept]))


def words(first, second, tie):
    return np.array([tie, first, second], object)[OUTCOMES]


def table(sides="model_a,model_b", **others):
    return pd.DataFrame(dict(zip(sides.split(","), (FIRST, SECOND), strict=True)) | others)


def points(form):
    return [form.format(*pair) for pair in GOALS.T]


def graded(*codes):
    return np.where(np.arange(120) % 3, words(*codes[:3]), words(*codes[3:], codes[2]))


PLAIN = table(winner=words("model_a", "model_b", "tie"))
CSV = PLAIN.to_csv(index=False)
NAMED = np.choose(OUTCOMES % 3, ["tie", FIRST, SECOND])
FORMS = {
    "initials": table("Home,Away", HG=GOALS[0], AG=GOALS[1], Res=words(*"HAD")),
    "half time too": table("HomeTeam,AwayTeam", HTR=words(*"AHD"), FTR=words(*"HAD"), B365H=2.1),
    "initials unnamed": table("Home,Away", R=words(*"HAD")),
    "pools": table("Home,Away", Result=words(*"12X")),
    "home win": table("home_team,away_team", outcome=words("Home win", "Away win", "Draw")),
    "away first": table("Home,Away", Res=words(*"HAD"))[["Away", "Home", "Res"]],
    "one cell": table("Team 1,Team 2", FT=points("{}-{}"), Time="15:00")[
        ["Time", "Team 1", "FT", "Team 2"]
    ],
    "colon": table("Home,Away", Score=points("{}:{}")),
    "dash and extra time": table("Home,Away", Result=points("{} – {} (aet)")),
    "chess": table("White,Black", Result=words("1-0", "0-1", "1/2-1/2")),
    "halves": table("White,Black", Result=words("1–0", "0–1", "½–½")),
    "chess initials": table("White,Black", Winner=words(*"WBD")),
    "opponent": table("team,opponent", result=words(*"WLD")),
    "verdicts": table(question_id=range(120), verdict=words("A>B", "B>A", "A=B")),
    "bracketed": table(judgment=words("[[A>B]]", "[[A<B]]", "[[A=B]]")),
    "verdicts unnamed": table(gpt4=words("A > B", "B > A", "A = B")),
    "grades": table(verdict=graded("A>B", "B>A", "A=B", "A>>B", "B>>A")),
    "grades in words": table(
        vote=graded(
            "A is better", "B is slightly better", "Tie", "A much better", "Strongly prefer B"
        )
    ),
    "letters unnamed": table(label=words("A", "B", "tie")),
    "ranks": table("system1Id,system2Id", system1rank=5 - GOALS[0], system2rank=5 - GOALS[1]),
    "repeats": table("left,right", worker=np.arange(120) % 7, label=NAMED),
    "repeats, any names": table("p,q", r=NAMED),
    "twice": table("home_team,away_team", home_score=GOALS[0], away_score=GOALS[1], winner=NAMED),
    "other stems": table(
        "generator_1,generator_2", dataset=words(*"xyz"), preference=words(1, 2, 1.5)
    ),
    "both bad": table(
        winner=np.where(np.arange(120) % 2, PLAIN.winner, words("a", "b", "both_bad"))
    ),
}


@pytest.fixture(params=["short", "long"])
def read(request, command, monkeypatch):
    """By the library, and it must agree with the command under the flags that pin the reading."""
    if request.param == "long":
        in_small_batches(monkeypatch)

    def read(content, **options):
        content = content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content
        Path("votes").write_bytes(content.encode() if isinstance(content, str) else content)
        reading = rp.check("votes", **options)
        pinned = json.loads(command(f"check votes {reading.flags} --json"))
        assert (pinned["examples"], pinned["options"]) == (reading.examples, reading.options)
        data = rk.read_rankings("votes", **options)
        assert tally(rk.read_rankings("votes", **reading.options)) == tally(data)
        return data

    return read


@pytest.mark.parametrize("name", FORMS)
def test_a_result_in_any_words(read, name):
    data = read(FORMS[name])
    assert tally(data) == expected()
    assert any("Grades count as plain wins" in note for note in data.notes) == ("grades" in name)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("initials", {"columns": ["Home", "Away", "Res"]}),
        ("initials", {"columns": ["Home", "Away", "HG", "AG"], "layout": "votes"}),
        ("one cell", {"columns": ["Team 1", "FT", "Team 2"]}),
        ("ranks", {"columns": [*FORMS["ranks"]]}),
        ("grades", {"winner_codes": ["A>B", "B>A", "A=B"]}),
        ("grades", {"winner_codes": ["A>>B", "A>B", "A=B", "B>A", "B>>A"]}),
        ("grades", {"winner_codes": ["A>B|A>>B", "B>A|B>>A", "A=B"]}),
    ],
)
def test_options_that_say_part_of_it(read, name, options):
    assert tally(read(FORMS[name], **options)) == expected()


def advised(message):
    """The options that its first advice names, as in "set layout to votes and columns to a,b"."""
    sentence = re.search(r"\b[Ss]et \w+ to .*?(?=\. |; |$)", message)[0]
    found = re.findall(r"\b(?!or )(\w+) to ('[^']*'|[^\s]+)", sentence)
    values = {name: shlex.split(value)[0].split(",") for name, value in found}
    return {name: own if name in ("columns", "ignore") else own[0] for name, own in values.items()}


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (FORMS["initials"], {"columns": ["Home", "Away"]}),
        (FORMS["initials"], {"columns": ["Home", "Away"], "layout": "orderings"}),
        (FORMS["initials"], {"columns": ["Home", "Away"], "layout": "votes"}),
        (FORMS["initials"].drop(columns="Res"), {"columns": ["Home", "Away"]}),
        (FORMS["initials"].drop(columns="Res"), {}),
        (FORMS["one cell"], {"columns": ["Team 1", "Team 2"]}),
        (FORMS["ranks"], {"columns": ["system1Id", "system2Id"]}),
        (FORMS["repeats"], {"columns": ["left", "right"]}),
        (FORMS["verdicts"], {"columns": ["verdict"]}),
        (FORMS["verdicts"], {"layout": "strings"}),
        (table("p,q", Ergebnis=points("{}-{}")), {"columns": ["p", "q"]}),
        (table("Heim,Gast", Ergebnis=points("{}:{}")), {}),
        (table(pick=words(1, 2, "tie")), {}),
        (
            table("Home,Away", home_goals=GOALS[0], away_goals=GOALS[1]),
            {"columns": ["Home", "Away"]},
        ),
        (
            table(time_a=9 - GOALS[1], time_b=9 - GOALS[0]),
            {"columns": ["model_a", "model_b", "time_a", "time_b"], "layout": "votes"},
        ),
    ],
)
def test_a_reading_must_account_for_the_file_and_its_advice_works(read, frame, options):
    with pytest.raises(rp.InputError) as refusal:
        read(frame, **options)
    advice = advised(str(refusal.value))
    if advice.get("best"):
        assert tally(read(frame, **options, best="lowest")) == expected(outcomes=-OUTCOMES)
    assert tally(read(frame, **options | advice)) == expected()


def test_a_file_that_says_who_won_by_its_order_is_no_such_case(read):
    winners, losers = np.where(OUTCOMES > 0, [FIRST, SECOND], [SECOND, FIRST])[:, DECIDED]
    results = pd.DataFrame({"winner": winners, "loser": losers})
    for frame in (
        results.assign(score="6-4", side=words(*"AB-")[DECIDED]),
        results.assign(result=winners),
        results.set_axis(["first", "second"], axis=1),
        results.set_axis(["first", "second"], axis=1).assign(winner=winners),
    ):
        assert tally(read(frame)) == expected(DECIDED)
    assert tally(read("A>B\nB>A\nA>B\n")) == {("A", "B"): 2, ("B", "A"): 1}


def test_two_sides_without_a_result_are_asked_about(read):
    with pytest.raises(rp.InputError, match="no column says which side won") as refusal:
        read(table("Home,Away"))
    assert tally(read(table("Home,Away"), **advised(str(refusal.value)))) == expected(
        outcomes=OUTCOMES**0
    )


def test_codes_beyond_the_third_are_never_taken_for_ties(read):
    frame = table(winner=graded(*"pqtPQ".replace("P", "r").replace("Q", "s")))
    with pytest.raises(rp.InputError, match=r"what 'r' means.*with \|"):
        read(frame, winner_codes=[*"pqtrs"])
    assert tally(read(frame, winner_codes=["p|r", "q|s", "t"])) == expected()


@pytest.mark.parametrize("options", [{}, {"missing": ["NA"]}, {"missing": ["NA", "-99"]}])
@pytest.mark.parametrize("column", PLAIN)
@pytest.mark.parametrize("gap", ["", "NA", "n/a", "null"])
def test_a_vote_without_a_side_or_a_winner_is_left_out_and_counted(read, column, gap, options):
    data = read(PLAIN.assign(**{column: PLAIN[column].mask(PLAIN.index < 6, gap)}), **options)
    assert tally(data) == expected(slice(6, None))
    assert any(note.startswith("6 with") for note in data.notes)


def test_namibia_can_be_vouched_for(read):
    assert "NA" in read(CSV.replace("elm", "NA"), labels="NA").labels


def test_shares_of_a_win(read):
    shares = RNG.uniform(0.01, 0.99, 120).round(3)
    both = np.concatenate([FIRST, SECOND]), np.concatenate([SECOND, FIRST])
    wanted = tally(
        rk.Rankings.from_orderings(np.transpose(both), np.concatenate([shares, 1 - shares]))
    )
    assert tally(read(table("generator_1,generator_2", preference=(2 - shares).round(3)))) == wanted
    with pytest.raises(rp.InputError, match="Set winner_codes"):
        read(table(preference=shares))
    assert tally(read(table(preference=shares), winner_codes=[1, 0])) == wanted


@pytest.mark.parametrize("diagonal", ["0", "", "-", "x"])
@pytest.mark.parametrize("corner", ["", "winner"])
def test_a_matrix_on_request(read, corner, diagonal):
    wins = expected(DECIDED)
    rows = [
        [a, *(diagonal if a == b else f"{wins.get((a, b), 0):g}" for b in TREES)]
        for a in TREES[::-1]
    ]
    text = "\n".join(map(",".join, [[corner, *TREES], *rows]))
    with pytest.raises(rp.InputError) as refusal:
        read(text)
    assert tally(read(text, **advised(str(refusal.value)))) == wins


def zipped(**members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def workbook():
    book, stream = Workbook(), io.BytesIO()
    for row in [[*PLAIN], *PLAIN.to_numpy().tolist()]:
        book.active.append([f"{cell}_x000D_" if cell == "ash" else cell for cell in row])
    book.create_sheet("Lookup").append(["a", "b"])
    book["Lookup"].sheet_state = "veryHidden"
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(CSV.encode()),
        gzip.compress(CSV.encode("utf-16")),
        gzip.compress(PLAIN.to_json(orient="records", lines=True).encode()),
        gzip.compress(PLAIN.to_parquet()),
        bz2.compress(CSV.encode()),
        zipped(**{"votes.csv": CSV, "__MACOSX/._votes.csv": "x"}),
        zipped(book=workbook()),
        workbook(),
    ],
    ids=range(8),
)
def test_packed_files_and_workbooks(read, content):
    assert tally(read(content)) == expected()


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_value_labels_are_read(read, write, tmp_path):
    names = {
        "winner": {1: "model_b", 2: "tie", 3: "model_a"},
        "model_a": dict(enumerate(TREES.tolist())),
    }
    coded = PLAIN.assign(winner=OUTCOMES + 2, model_a=np.searchsorted(TREES, FIRST))
    write(
        coded,
        str(tmp_path / "saved"),
        variable_value_labels=names,
        column_labels=["One", "Other", "Who won?"],
    )
    assert tally(read((tmp_path / "saved").read_bytes())) == expected()


def test_an_encoding_on_request(read):
    text = CSV.replace("ash", "ясень").encode("cp1251")
    assert any("not UTF-8" in note and "set encoding" in note for note in read(text).notes)
    assert "ясень" in read(text, encoding="cp1251").labels
    assert (
        "トネリコ"
        in read(CSV.replace("ash", "トネリコ").encode("shift_jis"), encoding="shift_jis").labels
    )
    for name, message in [
        ("utf-8", "not utf-8 throughout"),
        ("latin-99", "should name an encoding"),
    ]:
        with pytest.raises(rp.InputError, match=message):
            read(text, encoding=name)


PADDED = PLAIN.assign(remark=[f"remark {k}" for k in range(120)])
LONG = PADDED.to_csv(index=False)
LINES = LONG.splitlines(keepends=True)
RESULTS = pd.DataFrame({"winner": FIRST, "loser": SECOND, "remark": PADDED.remark})
LATE = np.arange(120) >= 100
LATE_TIES = expected(outcomes=1 - LATE)


@pytest.mark.parametrize(
    ("content", "wanted"),
    [
        (RESULTS.assign(draw=np.where(LATE, "x", "")), LATE_TIES),
        (
            "\n".join(
                json.dumps(own | ({"draw": True} if k >= 100 else {}))
                for k, own in enumerate(RESULTS.to_dict("records"))
            ),
            LATE_TIES,
        ),
        (LONG.replace("remark 110", "remark 110,"), expected()),
        (LONG.replace("remark 110", "café").encode("cp1252"), expected()),
        (LONG.replace("remark 110", '"' + "an answer, in full\n" * 10_000 + '"'), expected()),
        (LONG.replace("remark 110", '5" tall'), expected()),
        ("".join([*LINES[:110], LINES[0].upper(), *LINES[110:]]), expected()),
        ("".join([*LINES[:110], LINES[110].rpartition(",")[0] + "\n", *LINES[111:]]), expected()),
    ],
    ids=range(8),
)
def test_what_comes_late_in_a_file_counts(read, content, wanted):
    assert tally(read(content)) == wanted


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LONG.replace("remark 110", '"oops'), "row 112 has a quotation mark"),
        (
            LONG.replace("remark 110", '"oops').replace("remark 111", '5"'),
            "row 112 has a quotation mark",
        ),
        (
            LONG.replace("remark 70", '"oops').replace("remark 99", 'a "b" c'),
            "row 72 has a quotation mark",
        ),
        ("".join([*LINES[:110], '"', *LINES[110:]]), "row 111 has a quotation mark"),
        (
            RESULTS.to_csv(index=False)
            + RESULTS[["loser", "winner", "remark"]].to_csv(index=False),
            "line 122 repeats the header in another order",
        ),
        (LONG + "Total,,120,\n", "line 122 reads 'Total'"),
        (LONG + ",,,Total\n", "line 122 reads 'Total'"),
        ("".join([*LINES[:110], "Total,109,,\n", *LINES[110:]]), "line 111 reads 'Total'"),
        (LONG + "ash,elm,tie,x,y\n", "line 122 has 5 cells"),
        (gzip.compress(LONG.encode())[:-20], "damaged"),
        (zipped(a=CSV, b=CSV), "several files: a, b. Set sheet"),
        ('4 1\n6 1 2 3 4 0\n3 3 1 0\n0\n"ash"\n', "a BLT file.*Export a line per ballot"),
        ('[Event "Club"]\n[White "ash"]\n\n1. e4 1-0\n', "a PGN file.*White, Black and Result"),
    ],
    ids=lambda value: value if len(value) < 60 and isinstance(value, str) else "",
)
def test_a_late_fault_is_refused_at_any_length(read, content, message):
    with pytest.raises(rp.InputError, match=message):
        read(content)


def test_a_name_says_nothing_of_the_content(tmp_path):
    (tmp_path / "votes.csv.gz").write_text(CSV)
    (tmp_path / "votes.zip").write_bytes(zipped(a=CSV, b="x"))
    assert tally(rk.read_rankings(tmp_path / "votes.csv.gz")) == expected()
    assert tally(rk.read_rankings(tmp_path / "votes.zip", sheet="a")) == expected()


def test_a_column_that_proves_to_be_needed_is_read_again(monkeypatch):
    weights = np.where(LATE | (np.arange(120) > 40), 1 + np.arange(120), 1)
    records = [
        own
        | ({"survey_weight": 1 + k} if k > 40 else {"survey_weight": 1})
        | ({"voter": k // 2} if k > 40 else {})
        for k, own in enumerate(PLAIN.to_dict("records"))
    ]
    content = "\n".join(map(json.dumps, records)).encode()
    short = rk.read_rankings(content)
    in_small_batches(monkeypatch)
    long = rk.read_rankings(content)
    assert long.circumstances.units[0].size == short.circumstances.units[0].size == 41
    assert (
        tally(long)
        == tally(short)
        == tally(rk.Rankings.from_votes(FIRST, SECOND, OUTCOMES, survey_weight=weights))
    )
