"""One generated survey of choices, in each of the layouts that studies use."""

import numpy as np
import pandas as pd
import pytest

import robustpref as rp
from robustpref.subsets.data.choices import BestWorst

from support import public_file

TASKS = 40
LONG = {"choice": "chosen", "group": "task"}


def survey(size=3):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "task": np.repeat(range(TASKS), size),
            "alt": np.tile(range(1, size + 1), TASKS),
            "wifi": rng.integers(2, size=TASKS * size),
            "colour": rng.choice(["red", "blue"], TASKS * size),
        }
    )
    seen = 2 * frame.wifi + (frame.colour == "red") + rng.gumbel(size=len(frame))
    return frame.assign(chosen=(seen == seen.groupby(frame.task).transform("max")).astype(int))


SURVEY = survey()
NUMBER = (SURVEY.alt * SURVEY.chosen).groupby(SURVEY.task).transform("max")
EXPECTED = rp.read_preferences(SURVEY, **LONG)


def assert_same(found, expected=EXPECTED):
    assert found.table.tolist() == expected.table.tolist()
    assert found.block.groups.tolist() == expected.block.groups.tolist()
    assert found.block.chosen.tolist() == expected.block.chosen.tolist()


def wide(name, answer="{}", options="123"):
    columns = {
        name.format(attribute, option): SURVEY[attribute][SURVEY.alt == alt].to_numpy()
        for attribute in ("wifi", "colour")
        for alt, option in enumerate(options, 1)
    }
    answers = [answer.format(options[number - 1], number) for number in NUMBER[::3]]
    return pd.DataFrame({"id": np.arange(TASKS) // 4, **columns, "chosen": answers})


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (SURVEY.assign(chosen=NUMBER), {}),
        (SURVEY.assign(chosen=NUMBER * (SURVEY.alt == 1)), {}),
        (SURVEY.assign(chosen=NUMBER.where(SURVEY.alt == 1)), {}),
        (SURVEY.assign(chosen=NUMBER * SURVEY.chosen), {}),
        (SURVEY.assign(chosen=NUMBER).drop(columns="alt"), {}),
        (SURVEY.assign(chosen=NUMBER - 1, alt=SURVEY.alt - 1), {"ignore": "alt", "option": "alt"}),
        (SURVEY.assign(chosen=4 - NUMBER, alt=4 - SURVEY.alt), {}),
        (SURVEY.assign(chosen=NUMBER.map(lambda n: f"Option {'ABC'[n - 1]}")), {}),
        (SURVEY.assign(chosen=2 * SURVEY.chosen - 1), {}),
        (SURVEY.assign(chosen=SURVEY.chosen.map({1: "x", 0: ""})), {}),
    ],
)
def test_the_chosen_option_by_mark_number_or_name(frame, options):
    assert_same(rp.read_preferences(frame, **LONG, **options))


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (wide("{}{}"), {}),
        (wide("{}_{}", "Option {}"), {}),
        (wide("{}.{}", "{}", "ABC"), {}),
        (wide("{}{}", "{1}", "ABC"), {}),
        (wide("alt{1}_{0}", "alt{}"), {}),
        (wide("Option {1} - {0}"), {}),
        (wide("{} ({})"), {}),
        (wide("{}_{}", "{}", "012"), {}),
        (wide("{}{}").assign(Q1="yes", Q2="no", income2020=5, income2021=6), {}),
        (wide("{}{}").assign(task=range(TASKS)), {"group": "task"}),
        (wide("{}{}").iloc[:, [0, 1, 4, 2, 5, 3, 6, 7]], {}),
        (wide("{1}_{0}", "{}", ["left", "mid", "right"]), {"ignore": "option"}),
    ],
)
def test_a_row_per_task_gives_the_same_preferences(frame, options):
    found = rp.read_preferences(frame, choice="chosen", respondent="id", **options)
    assert found.items == EXPECTED.items
    assert_same(found)
    assert found.rows[:4].tolist() == [0, 0, 0, 1]
    assert len(found.people) == 10


def test_named_options_are_an_attribute_and_numbers_for_them_need_their_order():
    modes = ["bus", "park_ride", "car"]
    named = rp.read_preferences(wide("{}.{}", "{}", modes), choice="chosen")
    assert named.items[3:] == ("option=bus", "option=car", "option=park_ride")
    numbered = wide("{1}_{0}", "{1}", ["bus", "tram", "car"])
    with pytest.raises(rp.InputError, match="Set option_names"):
        rp.read_preferences(numbered, choice="chosen")
    found = rp.read_preferences(numbered, choice="chosen", option_names=["bus", "tram", "car"])
    assert found.block.chosen.tolist() == named.block.chosen.tolist() == list(SURVEY.chosen == 1)


def test_two_numbers_in_a_name_are_not_confused():
    rng = np.random.default_rng(0)
    cells = rng.integers(2, size=(TASKS, 3, 3))
    for name, options in [
        ("a{0}_alt{1}", {}),
        ("alt{1}_a{0}", {}),
        ("x{0}_y{1}", {"option_names": ["y1", "y2", "y3"]}),
    ]:
        columns = {name.format(a + 1, o + 1): cells[:, o, a] for a in range(3) for o in range(3)}
        frame = pd.DataFrame(columns).assign(chosen=NUMBER[::3].to_numpy())
        found = rp.read_preferences(frame, choice="chosen", **options)
        assert found.table.tolist() == cells.reshape(-1, 3).astype(bool).tolist()


def test_a_fault_in_a_row_per_task_names_the_files_column():
    frame = wide("{}{}")
    frame.loc[5, "wifi3"] = 7
    with pytest.raises(rp.InputError, match="row 5, column 'wifi3': found '7'"):
        rp.read_preferences(frame, choice="chosen")


def with_none(**cells):
    """A fourth option, which every fifth task takes."""
    none = pd.DataFrame(
        {"task": range(TASKS), "alt": 4, "chosen": np.arange(TASKS) % 5 == 0} | cells
    )
    bundles = SURVEY.assign(chosen=SURVEY.chosen * (SURVEY.task % 5 > 0))
    bundles = bundles.assign(**{name: 0 for name in cells if name not in bundles})
    return pd.concat([bundles, none.astype({"chosen": int})]).sort_values(["task", "alt"])


DECLINED = SURVEY.task % 5 == 0


@pytest.mark.parametrize(
    ("frame", "options", "name"),
    [
        (with_none(no_choice=1), LONG, "no_choice"),
        (with_none(no_choice=1, wifi=0, colour="none"), LONG, "no_choice"),
        (with_none(wifi=0, colour="outside"), LONG, "colour=outside"),
        (with_none(wifi="-", colour="-"), LONG, "None"),
        (with_none(wifi=0, colour=0, status_quo=1), LONG, "status_quo"),
        (with_none(colour="I would not buy"), LONG, "colour=I would not buy"),
        (with_none(), LONG, "None"),
        (with_none(wifi=0, colour=0), LONG | {"none": "alt=4"}, "alt=4"),
        (with_none(asc=1), LONG | {"none": "asc"}, "asc"),
        (SURVEY.assign(chosen=SURVEY.chosen * ~DECLINED), LONG | {"unanswered": "none"}, "None"),
        (SURVEY.assign(chosen=NUMBER.astype(str).mask(DECLINED, "None of these")), LONG, "None"),
        (SURVEY.assign(chosen=NUMBER.mask(DECLINED, 4)), LONG | {"none": "chosen=4"}, "None"),
        (
            wide("{}{}").assign(
                chosen=NUMBER.astype(str).mask(DECLINED, "neither")[::3].to_numpy()
            ),
            {"choice": "chosen"},
            "None",
        ),
    ],
)
def test_none_has_a_utility_of_its_own_and_no_attribute(frame, options, name):
    found = rp.read_preferences(frame, **options)
    assert found.items == (*EXPECTED.items, name)
    table, chosen = found.table.reshape(TASKS, 4, 4), found.block.chosen.reshape(TASKS, 4)
    assert table[:, 3].tolist() == [[0, 0, 0, 1]] * TASKS
    assert table[:, :3, :3].reshape(-1, 3).tolist() == EXPECTED.table.tolist()
    assert chosen[:, 3].tolist() == [task % 5 == 0 for task in range(TASKS)]
    assert chosen.sum(axis=1).tolist() == [1] * TASKS
    assert f"{name} is the option of none, chosen in 8 of 40 tasks." in found.reading


def test_a_column_for_none_keeps_its_place_among_the_items():
    frame = with_none(no_choice=1)[["task", "wifi", "no_choice", "colour", "chosen"]]
    found = rp.read_preferences(frame, **LONG)
    assert found.items == ("wifi", "no_choice", "colour=blue", "colour=red")
    assert found.table[:, 1].tolist() == list(frame.no_choice == 1)


def test_a_mistyped_task_is_pointed_out():
    frame = SURVEY.assign(task=SURVEY.task.mask(SURVEY.index == 4, 99))
    assert (
        "A task with one option says nothing: row 4." in rp.read_preferences(frame, **LONG).reading
    )


def test_an_option_with_a_column_of_its_own_or_a_cost_of_0_is_not_none():
    modes = {"bus": [1, 0] * 9, "walk": [0, 1] * 9, "cost": [2, 0, 3, 0, 4, 0] * 3}
    frame = pd.DataFrame(modes).assign(task=np.arange(18) // 2, chosen=[1, 0, 0, 1, 1, 0] * 3)
    assert not any(each.stands_alone for each in rp.read_preferences(frame, **LONG).attributes)


def test_none_can_be_asked_about_but_is_never_proposed(tmp_path):
    rp.fit(rp.read_preferences(with_none(no_choice=1), **LONG), "additive").save(tmp_path / "m")
    model = rp.load(tmp_path / "m")
    assert model.compare("wifi, red", "none") == model.compare("wifi, red", "no_choice") == [1]
    assert not model.next(6)[..., -1].any()
    assert sorted(map(len, model.best(9)["items"])) == [1, 1, 2, 2]
    with pytest.raises(rp.InputError, match="either no_choice alone"):
        model.compare("no_choice, red", "blue")


def test_unanswered_tasks_are_left_out_and_counted():
    lost = SURVEY.task.isin([3, 7])
    for chosen in (SURVEY.chosen * ~lost, SURVEY.chosen.mask(lost), NUMBER.mask(lost, -99)):
        found = rp.read_preferences(SURVEY.assign(chosen=chosen), **LONG, missing=-99)
        assert_same(found, rp.read_preferences(SURVEY[~lost], **LONG))
        assert any(n.startswith("2 of 40 tasks have no answer") for n in found.reading)


def test_what_was_not_on_offer_did_not_lose():
    offered = (SURVEY.chosen == 1) | (SURVEY.task % 3 + 1 != SURVEY.alt)
    expected = rp.read_preferences(SURVEY[offered], **LONG)
    blanked = SURVEY.assign(available=offered, colour=SURVEY.colour.where(offered))
    spread = wide("{}{}").assign(**{f"av{k}": offered[k - 1 :: 3].to_numpy() for k in (1, 2, 3)})
    assert_same(rp.read_preferences(blanked, **LONG), expected)
    assert_same(rp.read_preferences(SURVEY.assign(ok=offered), **LONG, available="ok"), expected)
    assert_same(rp.read_preferences(spread, choice="chosen"), expected)
    with pytest.raises(rp.InputError, match=r"'in stock' may say which.*Name it under available"):
        rp.read_preferences(SURVEY.assign(**{"in stock": offered}), **LONG)
    assert_same(rp.read_preferences(SURVEY.assign(sold_out=~offered), **LONG), expected)
    assert any(
        "set available" in n for n in rp.read_preferences(SURVEY.assign(ok=offered), **LONG).reading
    )
    for name in ("wifi available", "AV", "least"):  # Items, since the choices do not follow them.
        frame = SURVEY.assign(**{name: 1 - SURVEY.wifi})
        assert rp.read_preferences(frame, **LONG).items == (*EXPECTED.items, name)


WORST = NUMBER % 3 + 1
MARKS = SURVEY.chosen - (SURVEY.alt == WORST)


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (SURVEY.assign(chosen=MARKS), LONG),
        (SURVEY.assign(chosen=MARKS.map({1: "Best", 0: "", -1: "worst"})), LONG),
        (SURVEY.assign(worst=MARKS < 0), LONG),
        (SURVEY.assign(is_worst=MARKS < 0), LONG),
        (SURVEY.assign(chosen=NUMBER, last=WORST), LONG | {"worst": "last"}),
        (wide("{}{}").assign(worst=WORST[::3].to_numpy()), {"choice": "chosen"}),
    ],
)
def test_best_and_worst(frame, options):
    found = rp.read_preferences(frame, **options)
    assert_same(found)
    assert isinstance(found.block, BestWorst)
    assert found.block.worst.tolist() == list(MARKS < 0)
    assert len(found) == 3 * TASKS


def test_options_may_be_single_things_from_a_long_list():
    rng = np.random.default_rng(0)
    shown = np.array([rng.permutation([*"abcdefghijklmno"])[:4] for _ in range(TASKS)])
    shown = np.char.add("thing ", shown)
    frame = pd.DataFrame(shown, columns=[f"item{k}" for k in (1, 2, 3, 4)])
    by_task = rp.read_preferences(frame.assign(best=shown[:, 1], worst=shown[:, 3]), choice="best")
    long = {
        "task": np.repeat(range(TASKS), 4),
        "item": shown.ravel(),
        "chosen": [0, 1, 0, -1] * TASKS,
    }
    by_option = rp.read_preferences(pd.DataFrame(long), **LONG)
    assert len(by_task.items) == 15
    assert_same(by_task, by_option)


def test_a_number_may_be_a_place_or_an_item():
    frame = pd.DataFrame([[2, 3, 1, 2], [3, 1, 2, 1]], columns=["item1", "item2", "item3", "best"])
    with pytest.raises(rp.InputError, match="as in column 'item', or in another way"):
        rp.read_preferences(frame, choice="best")
    for option, places in [("item", [0, 4]), ("position", [1, 3])]:
        found = rp.read_preferences(frame, choice="best", option=option, categories="item")
        assert np.flatnonzero(found.block.chosen).tolist() == places


def changed(row, value, frame=SURVEY):
    return frame.assign(chosen=frame.chosen.mask(frame.index == row, value))


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (changed(4, 2), LONG, "row 4, column 'chosen': found '2'"),
        (changed(SURVEY.chosen[:3].argmax(), 7)[:12], LONG, "column 'chosen': found"),
        (SURVEY.assign(chosen=SURVEY.alt), LONG, "several answers in the group of rows 0, 1, 2"),
        (SURVEY.assign(chosen=NUMBER.mask(DECLINED, 4)), LONG, "row 0.*set none to chosen=4"),
        (SURVEY.assign(chosen=NUMBER - 1), LONG, "may count the options from 0"),
        (
            SURVEY.assign(chosen=NUMBER, alt=4 - SURVEY.alt).rename(columns={"alt": "size"}),
            LONG,
            "Set option",
        ),
        (
            SURVEY.assign(available=SURVEY.index != SURVEY.chosen.argmax()),
            LONG,
            "was chosen, though it was not on offer",
        ),
        (SURVEY.assign(worst=SURVEY.chosen), LONG, "its best as its worst"),
        (SURVEY.assign(task=SURVEY.index // 3 * 3 + SURVEY.chosen), LONG, "40 of 80 tasks have no"),
        (
            SURVEY.assign(worst=MARKS < 0),
            LONG | {"choice": "worst"},
            "Name that column under worst",
        ),
        (SURVEY, {"choice": "chosen"}, "set group"),
        (SURVEY, LONG | {"none": "colour=green"}, "no row has colour=green"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_doubtful_choices_are_refused(frame, options, message):
    with pytest.raises(rp.InputError, match=message):
        rp.read_preferences(frame, **options)


def test_the_electricity_survey_is_the_same_in_both_layouts():
    long = rp.read_preferences(
        public_file("electricity.csv", "surveys"),
        **LONG,
        respondent="respondent",
        categories=["price", "contract_years"],
    )
    by_task = rp.read_preferences(
        public_file("electricity_wide.csv", "surveys"),
        choice="choice",
        respondent="id",
        categories=["pf", "cl"],
    )
    assert_same(by_task, long)
    assert (by_task.people, by_task.rules) == (long.people, long.rules)
    assert len(long.block) == 4_308
