"""What describes the person is no attribute. All tables are generated."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import robustpref as rp

CHOICES = {"choice": "chosen", "group": "task", "respondent": "who"}
RATINGS = {"score": "rating", "respondent": "who"}


def survey(people=10, each=12):
    rng, size = np.random.default_rng(0), people * each
    who = np.repeat(np.arange(people), each)
    table = pd.DataFrame(rng.integers(2, size=(size, 2)), columns=["wifi", "pool"])
    return table.assign(
        who=who,
        contact=[f"person{k}@example.org" for k in who],
        diagnosis=np.array(["asthma", "gout", "migraine"])[who % 3],
        smokes=who % 2,
        age=20 + 3 * who,
        rating=(3 * table.wifi + table.pool + rng.normal(5, 1, size)).round(1),
    )


def tasks(**sizes):
    table = survey(**sizes)
    table["task"] = table.index // 2
    table["chosen"] = table.index.isin(table.groupby("task").rating.idxmax()).astype(int)
    return table.drop(columns="rating")


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (survey(), RATINGS),
        (survey(), {"score": "rating"}),
        (survey(people=60, each=2), RATINGS),
        (tasks(), CHOICES),
        (tasks(), CHOICES | {"only": "3"}),
        (tasks(people=60, each=2), CHOICES),
        (tasks().drop(columns="who"), {"choice": "chosen", "group": "task"}),
        (survey().assign(diagnosis=lambda t: t.diagnosis.mask(t.who == 0, "")), RATINGS),
        (survey().assign(diagnosis=lambda t: t.diagnosis.mask(t.index == 5, "")), RATINGS),
        (survey().assign(smokes=lambda t: np.where(t.smokes, "x", "")), RATINGS),
    ],
)
def test_traits_are_left_out_and_named(table, options):
    assert rp.read_preferences(table, **options).items == ("wifi", "pool")
    assert "contact, diagnosis, smokes, age. If one" in rp.check(table, **options).notes[-1]


@pytest.mark.parametrize(
    ("option", "item"),
    [
        ({"items": ["wifi", "smokes"]}, "smokes"),
        ({"categories": ["diagnosis"]}, "diagnosis=gout"),
        ({"numbers": {"age": "any"}}, "age"),
        ({"bins": {"age": 2}}, "age=20..32"),
    ],
)
def test_an_option_makes_a_trait_an_attribute(option, item):
    items = rp.read_preferences(survey(), **RATINGS, **option).items
    assert item in items
    assert not any("example.org" in each for each in items)


@pytest.mark.parametrize("extra", ["", "the same again", "another"])
def test_where_each_rates_one_bundle_no_column_is_a_trait(extra):
    table = survey(people=40, each=1).drop(columns=["contact", "age"])
    more = {"": table[:0], "the same again": table, "another": table[:1].eval("wifi = 1 - wifi")}
    items = rp.read_preferences(pd.concat([table, more[extra]]), **RATINGS).items
    assert {"wifi", "pool", "smokes", "diagnosis=gout"} <= set(items)


def test_a_trait_does_not_hide_a_long_list_of_things():
    table = tasks(each=40).drop(columns=["wifi", "pool"])
    table["thing"] = [f"thing {k % 15}" for k in table.index]
    assert len(rp.read_preferences(table, **CHOICES).items) == 15


def test_nothing_personal_is_stored_shown_or_proposed(command):
    tasks().to_csv("survey.csv", index=False)
    said = command("fit survey.csv --choice chosen --group task --respondent who --report r.html")
    assert "contact, diagnosis, smokes, age" in said
    assert "--categories contact" in said
    texts = [Path("model.json").read_text(), Path("r.html").read_text(), command("best model.json")]
    assert not any(word in text for word in ("example.org", "asthma") for text in texts)
    assert "diagnosis" not in texts[1]


def scored(counts):
    ratings = np.repeat([*counts], [*counts.values()])
    return pd.DataFrame({"wifi": np.arange(len(ratings)) % 2, "rating": ratings})


@pytest.mark.parametrize(
    ("code", "counts"),
    [
        (0, {0: 66, 1: 10, 2: 41, 3: 45, 4: 31, 5: 7}),
        (0, {0: 20, 2: 30, 3: 45, 4: 31, 5: 7}),
        (6, {1: 9, 2: 41, 3: 45, 4: 31, 5: 7, 6: 30}),
        (9, {1: 9, 2: 20, 3: 41, 4: 45, 5: 31, 6: 20, 7: 7, 9: 12}),
    ],
)
def test_a_code_at_the_end_of_a_scale_gets_a_question(code, counts):
    table = scored(counts)
    with pytest.raises(rp.InputError, match=f"stands apart .* --missing {code},"):
        rp.read_preferences(table, score="rating")
    with pytest.raises(rp.InputError, match=f"--missing 99,{code},"):
        rp.read_preferences(table, score="rating", missing=[99])
    for missing, lost in ([code], counts[code]), ([], 0), ([99, ""], 0):
        found = rp.read_preferences(table, score="rating", missing=missing)
        assert found.shape == (len(table) - lost,)


@pytest.mark.parametrize(
    "counts",
    [
        {0: 5, 1: 20, 2: 41, 3: 45, 4: 31, 5: 7},
        {0: 90, 1: 30, 2: 31, 3: 25, 4: 12, 5: 7},  # A floor.
        {1: 60, 2: 15, 3: 25, 4: 70, 5: 200},  # Reviews.
        {0: 30, 2: 30, 3: 30, 5: 30},
    ],
)
def test_the_ends_of_ordinary_scales_are_scores(counts):
    assert rp.read_preferences(scored(counts), score="rating").shape == (sum(counts.values()),)


def test_a_slip_makes_no_attribute_of_a_trait_and_a_rare_item_is_none():
    table = tasks().assign(sauna=0)
    table.loc[0, ["diagnosis", "sauna"]] = "<b>asthma</b>", 1
    assert rp.read_preferences(table, **CHOICES).items == ("wifi", "pool", "sauna")
