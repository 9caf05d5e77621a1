"""One generated study, with several tasks in a row, a design of its own, or hidden attributes."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import robustpref as rp

from support import public_file

PEOPLE = 30


def study(tasks=3, options=2, shared=False):
    """With `shared`, everyone of a version sees the same options."""
    rng, shape = np.random.default_rng(0), (PEOPLE, tasks, options)
    who, task, option = np.indices(shape).reshape(3, -1)
    levels = rng.integers(3, size=(2, *shape))[:, who % 2 if shared else who, task, option]
    frame = pd.DataFrame(
        {"who": who, "version": who % 2 + 1, "task": task + 1, "option": option + 1}
    )
    frame["colour"], frame["size"] = np.array([["red", "green", "blue"], [*"SML"]])[
        [[0], [1]], levels
    ]
    picks = rng.integers(1, options + 1, shape[:2])[who, task]
    return frame.assign(pick=picks, chosen=(picks == frame.option).astype(int))


def long(frame, **options):
    columns = frame[["who", "task", "colour", "size", "chosen"]]
    return rp.read_preferences(columns, choice="chosen", group="task", respondent="who", **options)


def by_person(frame, name, answer="choice_{t}"):
    rows = {}
    for row in frame.itertuples():
        parts = {
            "t": row.task,
            "T": "abcd"[row.task - 1],
            "o": row.option,
            "O": "ABC"[row.option - 1],
        }
        own = rows.setdefault(row.who, {"who": row.who, "age": 20 + row.who})
        own |= {name.format(a=a, **parts): getattr(row, a) for a in ("colour", "size") if name}
        own[answer.format(**parts)] = row.pick
    return pd.DataFrame(rows.values())


def assert_same(frame, options, expected):
    """Also under the options that pin the reading."""
    pinned = rp.check(frame, **options).options | {
        key: options[key] for key in options.keys() & {"profiles"}
    }
    for found in (rp.read_preferences(frame, **given) for given in (options, pinned)):
        assert (found.items, found.table.tolist()) == (expected.items, expected.table.tolist())
        assert found.block.groups.tolist() == expected.block.groups.tolist()
        assert found.block.chosen.tolist() == expected.block.chosen.tolist()
        assert len(found.people) == PEOPLE


@pytest.mark.parametrize("shape", [(3, 2), (2, 3), (3, 3)])
@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("{a}{T}{o}", "choice_{T}"),
        ("{a}_{T}_{o}", "choice_{T}"),
        ("{a}_task{t}_alt{o}", "choice{t}"),
        ("t{t}_{a}_{O}", "t{t}_choice"),
        ("Q{t}.{O}.{a}", "Q{t}"),
        ("alt{o}_{a}_{t}", "answer {t}"),
    ],
)
def test_a_row_per_person_is_asked_about_and_then_read(shape, name, answer):
    frame = by_person(full := study(*shape), name, answer)
    with pytest.raises(rp.InputError, match="several tasks in a row") as refusal:
        rp.read_preferences(frame, choice=answer.format(t=1, T="a"))
    [choice] = shlex.split(re.search(r"set choice to ('.*?')", str(refusal.value))[1])
    assert_same(frame, {"choice": choice}, long(full))


def test_two_bare_numbers_are_told_apart_by_their_range_or_by_a_pattern():
    for shape in (3, 2), (2, 3):
        assert_same(
            by_person(study(*shape), "{a}_{t}_{o}"), {"choice": "choice_*"}, long(study(*shape))
        )
    frame = by_person(full := study(3, 3), "{a}_{o}_{t}")
    with pytest.raises(rp.InputError, match=r"which part of .* is the task\? Set pattern"):
        rp.read_preferences(frame, choice="choice_*")
    assert_same(frame, {"choice": "choice_*", "pattern": "{attribute}_{option}_*"}, long(full))


@pytest.mark.parametrize("tasks", [1, 2])
def test_attributes_in_each_persons_own_order(tasks):
    full, rows = study(tasks), {}
    for row in full.itertuples():
        own = rows.setdefault(row.who, {"ResponseId": f"R{row.who}"})
        own[f"Q{row.task}"] = row.pick
        for place, name in enumerate(["colour", "size"][:: -1 if row.who % 2 else 1], 1):
            own[f"F-{row.task}-{place}"] = name
            own[f"F-{row.task}-{row.option}-{place}"] = getattr(row, name)
    frame = pd.DataFrame(rows.values())
    assert_same(
        frame, {"choice": "Q*" if tasks > 1 else "Q1", "respondent": "ResponseId"}, long(full)
    )
    if tasks > 1:
        with pytest.raises(rp.InputError, match=r'--choice "Q\*"'):
            rp.read_preferences(frame, choice="Q1")
        with pytest.raises(rp.InputError, match=r"'Q3' has no 'F-3-.*list it under ignore"):
            rp.read_preferences(frame.assign(Q3=1), choice="Q*")


def test_answers_and_a_design_with_versions():
    full = study(shared=True)
    answers = by_person(full, "").assign(version=np.arange(PEOPLE) % 2 + 1)
    design = full[full.who < 2][["version", "task", "option", "colour", "size"]]
    spread = design.pivot(index=["version", "task"], columns="option")
    spread = spread.set_axis([f"{a}{o}" for a, o in spread], axis=1).reset_index()
    by_task = full[full.option == 1][["who", "version", "task", "pick"]]
    for profiles in (design, spread):
        assert_same(answers, {"choice": "choice_*", "profiles": profiles}, long(full))
        assert_same(
            by_task, {"choice": "pick", "profiles": profiles, "respondent": "who"}, long(full)
        )
    with pytest.raises(rp.InputError, match="row 1: no profile has version '2'"):
        rp.read_preferences(answers, choice="choice_*", profiles=design[design.version == 1])


def test_an_attribute_that_no_option_shows_is_held_equal():
    full = study(4)
    hidden = (full.who + full.task) % 3 > 0
    found = long(full.assign(size=full["size"].mask(hidden)))
    assert (
        found.table.tolist()
        == long(full.assign(size=full["size"].mask(hidden, "L"))).table.tolist()
    )
    assert any(note.startswith("Not shown") and "size" in note for note in found.reading)
    with pytest.raises(rp.InputError, match="row 0, column 'size': found an empty cell"):
        long(full.assign(size=full["size"].mask(full.index == 0)))


def test_a_column_per_option_and_nothing_else():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        rng.uniform(1, 2, (40, 4)).round(2), columns=["PA_Stk", "PB_Stk", "PA_Tub", "PB_Tub"]
    )
    frame["choice"] = np.arange(40) % 4 + 1
    with pytest.raises(rp.InputError, match=r"set pattern to price=\{option\}"):
        rp.read_preferences(frame, choice="choice")
    found = rp.read_preferences(frame, choice="choice", pattern="price={option}", numbers="price")
    assert found.table[:, 0].tolist() == frame.iloc[:, :4].to_numpy().ravel().tolist()
    assert (np.flatnonzero(found.block.chosen) % 4 + 1).tolist() == frame.choice.tolist()
    assert found.items[1:] == tuple(f"option={name}" for name in sorted(frame.columns[:4]))


def test_coded_and_many_valued_attributes_are_named_where_they_are_seen(command):
    rng, full = np.random.default_rng(1), study(4)[["who", "task", "option", "colour", "chosen"]]
    full["warranty"], full["brand"] = (
        rng.integers(1, 4, len(full)),
        [f"brand {k}" for k in rng.integers(15, size=len(full))],
    )
    full.to_csv("survey.csv", index=False)
    flags = "survey.csv --choice chosen --group task --respondent who"
    said = command(f"fit {flags} --method gp").splitlines()[-3]
    assert said.startswith(
        "Warning: these look like attributes, but were not used: warranty, brand."
    )
    advice = re.search(r"--categories \S+(?=\.)", said)[0]
    assert json.loads(command(f"check {flags} {advice} --json"))["summary"].endswith("21 items.")
    with pytest.warns(UserWarning, match="--categories warranty,brand"):
        rp.read_preferences(full, choice="chosen", group="task", respondent="who")


def test_labels_of_spss_become_levels_but_a_scale_stays_one(tmp_path):
    frame = pd.DataFrame({"colour": [1, 2] * 10, "Rating": [1, 2, 3, 4, 5] * 3 + [1, 2, 3, 4, 6]})
    labels = {"colour": {1: "red", 2: "blue"}, "Rating": {1: "poor", 5: "great", 6: "Don't know"}}
    pyreadstat.write_sav(frame, str(path := tmp_path / "x.sav"), variable_value_labels=labels)
    with pytest.raises(rp.InputError, match=r"row 21.*Don't know.*missing"):
        rp.read_preferences(path, score="Rating")
    found = rp.read_preferences(path, score="Rating", missing="Don't know")
    assert (found.items, found.block.values.tolist()) == (
        ("colour=blue", "colour=red"),
        [*frame.Rating[:-1]],
    )


def test_the_rice_study_has_the_counts_of_its_answers():
    answers, design = (
        pd.read_csv(public_file(f"rice_{part}.csv", "surveys")) for part in ("answers", "design")
    )
    found = rp.read_preferences(answers, choice="b*", worst="w*", profiles=design, respondent="id")
    for letter, marks in ("b", found.block.chosen), ("w", found.block.worst):
        names = [design.iloc[k, place] for k in range(7) for place in answers[f"{letter}{k + 1}"]]
        assert found.table[marks].sum(axis=0).tolist() == [
            names.count(item[5:]) for item in found.items
        ]


def test_the_public_tasks_side_by_side():
    frame = pd.read_csv(public_file("tasks_side_by_side.csv", "surveys"))
    found = rp.read_preferences(frame, choice="choice_*", respondent="respondent")
    picked = [
        row[f"feature2{t}{row[f'choice_{t}']}"] for _, row in frame.iterrows() for t in "abcd"
    ]
    held = [
        [item for item in np.array(found.items)[row] if item.startswith("feature2")]
        for row in found.table[found.block.chosen]
    ]
    assert held == [[f"feature2={level}"] for level in picked]


def test_an_attribute_that_each_row_names_has_one_name():
    def read(name):
        header = ["F-1-1", "F-1-1-1", "F-1-2-1", "Q1"]
        rows = [[name, "red", "green", 1], *[["Colour", "green", "red", 2]] * 3]
        return rp.read_preferences(pd.DataFrame(rows, columns=header), choice="Q1")

    assert read("COLOUR").items == ("Colour=green", "Colour=red")
    assert np.array_equal(read("COLOUR").table, read("Colour").table)
    with pytest.raises(rp.InputError, match="name one attribute"):
        read("Colour.")
