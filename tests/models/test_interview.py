import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

import robustpref as rp
from robustpref.models import interview as interview_module
from robustpref.models.answers import read_answers

from support import ROOT, rows, stated

TABLE = rows("a", "b", "c", "ab")
BASES = {
    "pairs": (stated("a>b", "b>c", "ab>c"), ["second", "tie"]),
    "choices": (
        rp.Preferences.from_choices(TABLE, [0, 0, 1, 1], [1, 0, 0, 1]),
        ["second", "first"],
    ),
    "tiers": (rp.Preferences.from_tiers(TABLE, "ABBS", order="SAB"), ["s", "B"]),
    "places": (
        rp.read_preferences(
            pd.DataFrame(TABLE, columns=[*"abc"]).assign(place=[2, 3, 4, 1]),
            score="place",
            best="lowest",
        ),
        ["1,5", 4],
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", BASES)
def test_answers_join_the_earlier_judgements_once(kind, tmp_path):
    base, answers = BASES[kind]
    interview, asked = rp.Interview(tmp_path / "a.json", rp.fit(base, sparse_sweeps=60)), []
    for answer in answers:
        asked.append(interview.question())
        interview.answer(answer)
    model = interview.model()
    joined = model.preferences
    assert (joined.table[joined.rows >= 0] == base.table).all()
    assert [tuple(np.array(base.items)[row]) for row in joined.table[joined.rows == -1]] == [
        *asked[0]
    ]
    tails = {
        "pairs": [0, 1, 0, 0, 0, 1],
        "choices": [0, 1, 1, 0],
        "tiers": [2, 0],
        "places": [-1.5, -4],
    }
    stated = getattr(joined.block, {"pairs": "outcomes", "choices": "chosen"}.get(kind, "values"))
    assert stated.ravel()[-len(tails[kind]) :].tolist() == tails[kind]
    for path in ("a.json", "lost.json"):  # The updated model holds the answers too.
        again = rp.Interview(tmp_path / path, model).model().preferences
        np.testing.assert_equal(asdict(again), asdict(joined))


def test_undo_asks_again_and_a_bad_answer_saves_nothing(tmp_path):
    interview = rp.Interview(path := tmp_path / "a.json", items=[*"abc"])
    first = interview.question()
    interview.answer("first")
    with pytest.raises(rp.InputError, match="one of first, second, tie"):
        interview.answer("3")
    assert len(rp.Interview(path)) == 1
    interview.undo()
    assert (interview.question(), len(rp.Interview(path))) == (first, 0)
    with pytest.raises(rp.InputError, match="no answer to undo"):
        interview.undo()


def test_an_interview_from_nothing_learns_the_judge(tmp_path):
    worth, interview = (
        {"a": 4, "b": -2, "c": 1, "d": 0},
        rp.Interview(tmp_path / "a.json", items=[*"abcd"]),
    )
    for _ in range(25):
        first, second = (sum(map(worth.get, bundle)) for bundle in interview.question())
        interview.answer("tie" if first == second else "first" if first > second else "second")
    assert interview.model().compare([{"a"}, {"b"}, {"d"}], "").tolist() == [1, -1, 0]


def test_another_interviews_file_is_left_alone(tmp_path):
    path = shutil.copy(ROOT / "tests/samples/answers-1.json", tmp_path / "a.json")
    assert len(rp.Interview(path)) == 2
    before = path.read_bytes()
    with pytest.raises(rp.InputError, match="about other items"):
        rp.Interview(path, items=["x", "y"])
    tiers = rp.Preferences.from_tiers(TABLE, "ABBS", order="SAB", items=[*"abc"])
    with pytest.raises(rp.InputError, match="another kind"):
        rp.Interview(path, rp.fit(tiers, sparse_sweeps=60))
    assert path.read_bytes() == before


def test_a_large_model_gives_its_questions_without_another_fit(tmp_path, monkeypatch):
    rng, fits = np.random.default_rng(0), []
    table = rng.integers(2, size=(600, 7))
    preferences = rp.Preferences.from_scores(table, table @ np.arange(7) + rng.normal(size=600))
    model = rp.fit(preferences, "additive")
    monkeypatch.setattr(interview_module, "fit", lambda given, **_: fits.append(given) or model)
    interview, asked = rp.Interview(tmp_path / "a.json", model), []
    for _ in range(15):
        asked.append(interview.question())
        interview.answer(10)
    assert (len(set(asked)), fits) == (15, [])
    interview.question()  # By now the answers are over 2% of all judgements.
    assert len(fits[0].block) == 615


def test_an_interview_starts_from_levels_and_ranges_and_resumes_from_its_file(tmp_path):
    def worth(bundle):
        return 40 * ("view=sea" in bundle) - float(bundle[-1].removeprefix("price="))

    start = {"levels": {"view": ["park", "sea"]}, "ranges": {"price": (80, 200)}}
    interview = rp.Interview(
        path := tmp_path / "a.json", numbers={"price": "lower"}, linear=["price"], **start
    )
    for number in range(20):
        interview = rp.Interview(path) if number == 5 else interview
        first, second = map(worth, interview.question())
        interview.answer("first" if first > second else "second" if first < second else "tie")
    interview.model().save(tmp_path / "model.json")
    model = rp.load(tmp_path / "model.json")
    assert set(model.preferences.table[:, -1]) <= set(range(80, 201, 10))
    assert model.willingness_to_pay("price").willingness_to_pay[0] == pytest.approx(40, abs=12)
    assert len(rp.Interview(tmp_path / "other.json", model).question()) == 2


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ({"numbers": {"price": "lower"}}, "'price' needs a range"),
        ({"ranges": {"price": (9, 1)}}, "from a lower number to a higher"),
        ({"levels": {"view": ["sea", "Sea"]}}, "two levels or more"),
        ({"items": ["price"], "ranges": {"price": (1, 9)}}, "two items are named"),
    ],
)
def test_a_faulty_start_writes_nothing(start, message, tmp_path):
    with pytest.raises(rp.InputError, match=message):
        rp.Interview(tmp_path / "a.json", **start)
    assert not any(tmp_path.iterdir())


def test_answers_with_numbers_still_open(tmp_path):
    path = shutil.copy(ROOT / "tests/samples/answers-2.json", tmp_path / "a.json")
    assert len(rp.Interview(path)) == 3
    assert path.read_bytes() == (ROOT / "tests/samples/answers-2.json").read_bytes()


def test_two_interviews_on_one_file_keep_each_others_answers(tmp_path):
    ours, theirs = (rp.Interview(tmp_path / "a.json", items=[*"abcd"]) for _ in range(2))
    for interview, answer in (ours, "first"), (theirs, "tie"), (ours, "second"), (theirs, "tie"):
        interview.answer(answer)
    assert len(ours.model().preferences.block) == 4
    ours.undo()
    ours.undo()
    assert [answer.given for answer in read_answers(tmp_path / "a.json")[1]] == ["tie", "tie"]


def test_answers_that_come_at_once_are_all_kept(tmp_path):
    def answer_thrice(_):
        interview = rp.Interview(tmp_path / "a.json", items=[*"abcd"])
        for _ in range(3):
            interview.answer("tie")

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(answer_thrice, range(3)))
    assert len(rp.Interview(tmp_path / "a.json")) == 9
