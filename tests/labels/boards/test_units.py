"""Voters, prompts and survey weights: found unasked, and allowed for."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from robustpref import rankings as rk
from robustpref.labels.boards import sandwich
from robustpref.labels.boards.estimate import Estimate
from robustpref.labels.experiments.polls import cast, random_pairs
from robustpref.labels.units import noun_of
from robustpref.labels.votes import tally

from polls import bridged, shuffled
from support import in_small_batches, public_file


def poll(size=600, voters=30, prompts=25, taste=0.5, seed=0):
    """Generated votes on five labels, of which a is the strongest."""
    rng, names = np.random.default_rng(seed), np.array([*"abcde"])
    first, second = random_pairs(rng, 5, size)
    voter, prompt = rng.integers(voters, size=size), rng.integers(prompts, size=size)
    scores = rng.normal(-np.arange(5) / 2, taste, (prompts, 5))
    outcomes = cast(rng, scores[prompt, first] - scores[prompt, second], 0.1)
    winner = np.array(["tie", "left", "right"])[outcomes]
    columns = {"left": names[first], "right": names[second], "winner": winner}
    return pd.DataFrame(columns | {"voter": voter, "prompt": prompt})


VOTES = poll()
PLAIN = VOTES[["left", "right", "winner"]]
SIDES = VOTES.left, VOTES.right, VOTES.winner.map({"left": 1, "right": -1, "tie": 0})
SURVEY = np.random.default_rng(0).lognormal(size=len(VOTES))


def board_of(table, **options):
    return rk.leaderboard(rk.read_rankings(table, **options))


def assert_same(ours, theirs):
    np.testing.assert_array_equal(ours.order, theirs.order)
    np.testing.assert_allclose([ours.lower, ours.upper], [theirs.lower, theirs.upper], rtol=1e-5)


@pytest.mark.parametrize(
    ("name", "noun"),
    {
        **{"Voter": "voter", "WorkerId": "worker", "judge_model": "judge", "meta.judge": "judge"},
        **{"question_id": "question", "user_prompt": "prompt", "PROMPTID": "prompt"},
        **{"annotator.id": "annotator", "E-mail address": "voter", "instruction": "instruction"},
        **dict.fromkeys(["voter_age", "prompt_length", "voters", "id", "topic", "model"]),
    }.items(),
)
def test_the_names_of_units(name, noun):
    assert noun_of(name) == noun


def test_units_are_found_and_the_board_says_what_it_holds_for():
    board = board_of(VOTES)
    assert board.clusters == ("voter", "prompt")
    assert board.notes[0].startswith("The board holds for new voters and new prompts.")
    assert_same(board, board_of(VOTES, cluster=["prompt", "voter"]))
    for cluster in (VOTES[["voter", "prompt"]], [VOTES.voter, VOTES.prompt]):
        assert_same(board, rk.leaderboard(rk.Rankings.from_votes(*SIDES, cluster=cluster)))
    for none in ([], "none"):
        assert_same(board_of(VOTES, cluster=none), board_of(PLAIN))


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_a_streamed_file_has_the_same_units(suffix, tmp_path, monkeypatch):
    in_small_batches(monkeypatch)
    table = VOTES.assign(voter="Voter " + VOTES.voter.astype(str), remark="x" * 3000)
    table.loc[::2, "voter"] = table.voter.str.upper()
    path = tmp_path / f"votes.{suffix}"
    {
        "csv": lambda: table.to_csv(path, index=False),
        "jsonl": lambda: table.to_json(path, orient="records", lines=True),
        "parquet": lambda: table.to_parquet(path),
    }[suffix]()
    assert_same(board_of(path), board_of(VOTES))


def test_the_crossed_sandwich_sums_over_votes_that_share_any_unit(monkeypatch):
    monkeypatch.setattr(sandwich, "_EVEN_VOTE", 1e-12)
    data = rk.Rankings.from_votes(*SIDES, cluster=VOTES[["voter", "prompt"]])
    known = replace(data.circumstances, controls=data.circumstances.sides[:, None] * 1.0)
    estimate = Estimate.of(data.packed, 5, known.controls)
    kinds = [sandwich.Sandwich.of_units(estimate, data.packed, known, u.codes) for u in known.units]
    design = pd.get_dummies(VOTES.left).to_numpy(int) - pd.get_dummies(VOTES.right).to_numpy(int)
    design = np.column_stack([design, np.ones(len(design))])
    pulls = design * ((SIDES[2].to_numpy() + 1) / 2 - expit(design @ estimate.point))[:, None]
    voter, prompt = VOTES.voter.to_numpy(), VOTES.prompt.to_numpy()
    scatter = pulls.T @ ((voter[:, None] == voter) | (prompt[:, None] == prompt)) @ pulls
    np.testing.assert_allclose(
        sandwich.crossed(estimate, data.packed, known, kinds)[0].covariance,
        estimate.covariance @ scatter @ estimate.covariance,
        atol=1e-9,
    )


def test_rows_are_tallied_though_their_keys_would_overflow():
    rows = np.random.default_rng(0).choice([0, 7, 2**31 - 2], (200, 4))
    columns, counts = tally(list(rows.T), None)
    expected, times = np.unique(rows, axis=0, return_counts=True)
    assert (np.transpose(columns).tolist(), counts.tolist()) == (expected.tolist(), times.tolist())


def test_a_single_judge_is_a_note_and_blanks_are_one_unit():
    board = board_of(PLAIN.assign(judge="gpt"))
    assert_same(board, board_of(PLAIN))
    assert "holds for this judge" in board.notes[0]
    blank, named = (VOTES.voter.astype(str).mask(VOTES.voter < 5, own) for own in (None, "anon"))
    expected = board_of(PLAIN.assign(voter=named))
    assert_same(board_of(PLAIN.assign(voter=blank)), expected)
    for cluster in (blank, blank.astype("category"), blank.tolist()):
        assert_same(rk.leaderboard(rk.Rankings.from_votes(*SIDES, cluster=cluster)), expected)


def test_an_unknown_id_is_named_as_a_possible_unit():
    data = rk.read_rankings(PLAIN.assign(session_id=VOTES.voter, row_id=VOTES.index))
    assert [note.split(".")[0] for note in data.notes if "Possibly" in note] == [
        "Possibly a unit, whose votes may be alike: session_id"
    ]
    assert rk.leaderboard(data).clusters == ()


def test_units_leave_the_cut_as_it_is():
    cuts = [rk.critical_betas(rk.read_rankings(table)) for table in (VOTES, PLAIN)]
    np.testing.assert_allclose(*cuts, rtol=1e-4, atol=1e-12)


def test_rankings_have_units_too():
    ballots = pd.DataFrame({"Judge": [*"xy"] * 10, "First": "a", "Second": "b", "Third": "c"})
    assert (board_of(ballots).order.sum(), board_of(ballots, cluster=[]).order.sum()) == (0, 3)


def test_next_asks_for_no_votes_when_prompts_are_lacking(command):
    poll(3000, prompts=6).to_csv("few.csv", index=False)
    found = json.loads(command("rank few.csv --next 5 --json"))
    assert (found["clusters"], found["shortage"], found["next"]) == (
        ["voter", "prompt"],
        "prompt",
        [],
    )
    assert "it is prompts that are lacking" in command("rank few.csv --next 5")
    board = board_of(poll(300, prompts=200))
    assert (board.shortage, len(board.next_pairs(5))) == (None, 5)


def test_no_flag_for_an_output_changes_the_board(command):
    VOTES.to_csv("votes.csv", index=False)
    plain = json.loads(command("rank votes.csv --json"))
    for flags in (
        "-o b.csv",
        "--report b.html",
        "--hasse b.svg",
        "--cluster voter --cluster prompt",
    ):
        assert json.loads(command(f"rank votes.csv --json {flags}"))["upper"] == plain["upper"]
    assert "new voters and new prompts" in Path("b.html").read_text()
    assert json.loads(command("rank votes.csv --json --cluster none"))["clusters"] == []


@pytest.mark.parametrize("scale", [1e-3, 1, 1e6])
def test_the_scale_of_survey_weights_changes_nothing(scale):
    expected = rk.leaderboard(rk.Rankings.from_votes(*SIDES, survey_weight=SURVEY))
    table = PLAIN.assign(w=scale * SURVEY)
    assert_same(rk.leaderboard(rk.Rankings.from_votes(*SIDES, table.w)), expected)
    for key in ("weight", "survey_weight"):
        assert_same(board := board_of(table, **{key: "w"}), expected)
        assert board.counts.sum() == 2 * len(table)
    cuts = [
        rk.critical_betas(rk.read_rankings(table.assign(w=w), weight="w"))
        for w in (table.w, SURVEY)
    ]
    np.testing.assert_allclose(*cuts, rtol=1e-3, atol=1e-12)


def test_counts_are_told_from_survey_weights():
    def votes_in(table, **options):
        return board_of(table, **options).counts.sum() / 2

    whole, own = np.ceil(SURVEY), 100 + VOTES.voter
    assert votes_in(PLAIN.assign(w=whole), weight="w") == whole.sum()
    assert votes_in(VOTES.assign(w=whole), weight="w") == whole.sum()
    assert votes_in(VOTES.assign(count=own)) == own.sum()
    assert votes_in(PLAIN.assign(count=SURVEY)) == pytest.approx(SURVEY.sum())
    assert votes_in(VOTES.assign(w=own), weight="w") == len(VOTES)
    assert votes_in(VOTES.assign(w=own), weight="w", cluster=[]) == len(VOTES)
    both = PLAIN.assign(count=whole, w=SURVEY)
    repeated = both.loc[both.index.repeat(whole.astype(int))].drop(columns="count")
    assert_same(board_of(both, survey_weight="w"), board_of(repeated, survey_weight="w"))


def test_a_count_beside_a_ranking_stays_a_count(tmp_path):
    (tmp_path / "ballots.txt").write_text("90.5: a>b\n10: b>a\n")
    board = board_of(tmp_path / "ballots.txt")
    assert (board.counts.tolist(), board.order.sum()) == ([100.5, 100.5], 1)


def test_one_voter_settles_nothing_between_two_groups():
    theta = np.array([3, 2, 1, 0, -2, -3, -4, -5.0])
    for across in (2000, 300):
        data = bridged(np.random.default_rng(0), theta, 1, across=across, taste=0.2)
        assert not (board := rk.leaderboard(data)).order[:4, 4:].any()
    assert board.order[:4, :4].sum() + board.order[4:, 4:].sum() >= 10
    assert any("compare these with the rest" in note for note in board.notes)


def test_a_side_that_clearly_wins_more_is_named():
    def notes(table, **options):
        return " ".join(rk.leaderboard(rk.read_rankings(table), **options).notes)

    tilted = VOTES.assign(winner=VOTES.winner.mask(VOTES.index % 2 == 0, "left"))
    share = (tilted.winner == "left").sum() / (tilted.winner != "tie").sum()
    assert f"The first side won {share:.0%}" in notes(tilted)
    assert "side won" not in notes(VOTES) + notes(tilted, advantage=True)


def test_outcomes_of_1_and_0_get_a_warning():
    with pytest.warns(UserWarning, match="0 is a tie"):
        rk.Rankings.from_votes([*"aab"], [*"bcc"], [1, 0, 1])


@pytest.mark.parametrize("winner", ["left", "right", "tie"])
def test_a_label_with_one_vote_has_an_open_interval(winner):
    for table in (VOTES, PLAIN):
        board = board_of(pd.concat([table, table[:1].assign(left="new", winner=winner)]))
        ends = np.array([board.lower, board.upper])
        assert np.isinf(ends[:, -1]).all()
        assert (np.abs(ends[:, :-1]) < 5).all()


@pytest.mark.slow
@pytest.mark.parametrize("cluster", ["prompt", None])
def test_shuffled_real_votes_settle_nothing(cluster):
    table, rng = pd.read_csv(public_file("llmfao.csv", "votes")), np.random.default_rng(0)
    boards = (board_of(shuffled(rng, table, "prompt"), cluster=cluster) for _ in range(30))
    assert sum(board.order.any() for board in boards) <= 3
    assert board_of(table, cluster=cluster).order.sum() >= (15 if cluster else 1)
