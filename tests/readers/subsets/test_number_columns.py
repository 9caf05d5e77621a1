import pandas as pd
import pytest

import robustpref as rp
from robustpref.readers.of_bundles import rows_in_frame

from support import public_file

PRICE = {"numbers": {"price": "lower"}}


def read(tmp_path, text, **layout):
    (tmp_path / "file.csv").write_text(text)
    return rp.read_preferences(tmp_path / "file.csv", **PRICE | layout)


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        ("wifi,price,score\n1,7.5,2\n0,1200,1\n", {"score": "score"}),
        ("wifi;PRICE;score\nx;7,50 €;2\n;1.200,00 €;1\n", {"score": "score"}),
        ("a_wifi,a_price,b_wifi,b_price\n1,7.5,0,1200\n", {"first": "a_*", "second": "b_*"}),
        ('a,b\n"{wifi, price=7.5}",{price=1200}\n', {"first": "a", "second": "b"}),
        ("task,wifi,price,pick\n1,1,7.5,1\n1,0,1200,0\n", {"choice": "pick", "group": "task"}),
        ("wifi1,price1,wifi2,price2,pick\n1,7.5,0,1200,1\n", {"choice": "pick"}),
    ],
)
def test_every_layout_takes_numbers(text, layout, tmp_path):
    better, worse, _ = read(tmp_path, text, **layout).to_pairs()
    assert (better.tolist(), worse.tolist()) == ([[1, 7.5]], [[0, 1200]])


@pytest.mark.parametrize(
    "cell", ["cheap", "", "inf", "-Infinity", "NaN", "1e999", "1e200", "-99", "#N/A"]
)
def test_a_cell_that_is_no_number_gets_its_row_and_column(cell, tmp_path):
    with pytest.raises(rp.InputError, match="row 3, column 'price': found"):
        read(tmp_path, f"price,score\n5,1\n{cell},2\n7,3\n", score="score")


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ({"numbers": {"price": "down"}}, "direction 'down'; choose from higher, lower, any"),
        ({"numbers": {"cost": "lower"}}, "no column is named 'cost'.*price"),
        ({"linear": ["size"]}, "'size' is under linear.*which has price"),
        ({"bins": {"price": 2}}, "'price' is under numbers, and has another use"),
        ({"numbers": {"score": "higher"}}, "'score' is under numbers, and has another use"),
        ({"exclusive": ["price", "wifi"]}, "'price' is a number"),
    ],
)
def test_a_faulty_request_gets_the_choices(layout, message, tmp_path):
    with pytest.raises(rp.InputError, match=message):
        read(tmp_path, "wifi,price,score\n1,5,1\n0,7,3\n", score="score", **layout)


def test_numbers_are_suggested_but_ids_are_not():
    table = pd.DataFrame(
        {"Order id": [17, 4, 90], "Nr": [2, 3, 4], "wifi": [0, 1, 1], "score": [1, 2, 3]}
    )
    assert "--numbers" not in "".join(rp.read_preferences(table, score="score").reading)
    preferences = rp.read_preferences(table.assign(zoom=[3, 8, 5]), score="score")
    assert preferences.items == ("wifi",)
    assert "--numbers zoom=lower" in "".join(preferences.reading)


def test_the_option_of_none_has_no_price():
    path = public_file("camera.csv", "surveys")
    preferences = rp.read_preferences(
        path, choice="chosen", group="task", respondent="respondent", **PRICE
    )
    assert preferences.scaled.scales[0].knots.tolist() == [279, 79]
    assert (
        rows_in_frame(pd.read_csv(path), preferences.attributes, "rows") == preferences.table
    ).all()
