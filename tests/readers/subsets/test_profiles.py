import numpy as np
import pandas as pd
import pytest

import robustpref as rp

from support import public_file

DESIGN = pd.DataFrame({"card": ["p1", "p2", "p3"], "wifi": [1, 0, 1], "size": ["S", "L", "L"]})
RATINGS = pd.DataFrame({"p1": [5, 4], "p2": [1, 2], "p3": [7, 9]})
TABLE = [[1, 0, 1], [0, 1, 0], [1, 1, 0]] * 2


def read(ratings, design=DESIGN, **options):
    return rp.read_preferences(ratings, **{"profiles": design, "best": "highest"} | options)


@pytest.mark.parametrize(
    ("ratings", "design", "options"),
    [
        (RATINGS, DESIGN, {}),
        (RATINGS, DESIGN[::-1], {}),
        (RATINGS.rename(columns=str.upper).assign(age=[30, 40]), DESIGN, {}),
        (RATINGS.assign(who=["x", "y"]), DESIGN, {"respondent": "who"}),
        (RATINGS.add_prefix("Rate [").add_suffix("]"), DESIGN, {}),
        (RATINGS, DESIGN.assign(card=[1, 2, 3])[::-1], {}),
        (RATINGS, DESIGN.drop(columns="card"), {}),
        (
            RATINGS.rename_axis(index="who", columns="card").stack().rename("r").reset_index(),
            DESIGN[::-1],
            {"score": "r", "respondent": "who"},
        ),
    ],
)
def test_each_rating_meets_its_profile(ratings, design, options):
    found = read(ratings, design, **options)
    assert (found.items, found.table.tolist()) == (("wifi", "size=L", "size=S"), TABLE)
    assert found.block.values.tolist() == [5, 1, 7, 4, 2, 9]
    assert found.block.respondents.tolist() == [0, 0, 0, 1, 1, 1]


def test_a_person_may_skip_profiles():
    ratings = RATINGS.assign(p2=[None, 2], p3=[7, -99])
    found = read(ratings, skip_unrated=True, missing=-99)
    assert (found.block.values.tolist(), found.rows.tolist()) == ([5, 7, 4, 2], [0, 0, 1, 1])


@pytest.mark.parametrize(
    ("ratings", "design", "options", "message"),
    [
        (RATINGS, DESIGN, {"best": None}, "which end of the ratings is best"),
        (RATINGS.assign(p2=[1, None]), DESIGN, {}, "row 1, column 'p2'.*skip_unrated"),
        (RATINGS.assign(p3=[7, 999]), DESIGN, {}, "row 1, column 'p3': 999 is far off"),
        (RATINGS.assign(p4=3), DESIGN, {}, "column 'p4' has no profile"),
        (RATINGS.set_axis([*"xyz"], axis=1), DESIGN, {}, "match no column of the 3 profiles"),
        (RATINGS, DESIGN.assign(wifi=[1, 0, 3]), {}, "profiles .*: row 2, column 'wifi'"),
        (RATINGS, "absent.csv", {}, "absent.csv: cannot be read"),
    ],
)
def test_refusals(ratings, design, options, message):
    with pytest.raises(rp.InputError, match=message):
        read(ratings, design, **options)


def test_the_tea_survey():
    ratings, design = (public_file(f"tea_{part}.csv", "surveys") for part in ("ratings", "design"))
    found = read(ratings, design)
    np.testing.assert_array_equal(found.block.values, pd.read_csv(ratings).to_numpy().ravel())
    granulated = found.table[:13, found.items.index("kind=granulated")]
    assert granulated.tolist() == list(pd.read_csv(design).kind == "granulated")
