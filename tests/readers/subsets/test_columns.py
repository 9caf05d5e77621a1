"""Which columns become items, and what scores and winners mean. All the tables are generated."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import robustpref as rp


def crossed(**levels):
    """Every combination twice, with a rating that rises with each level."""
    frame = pd.DataFrame(list(product(*levels.values())) * 2, columns=list(levels))
    return frame.assign(Rating=sum(frame[n].map(own.index) for n, own in levels.items()))


def read(frame, **options):
    return rp.read_preferences(frame, **{"score": "Rating"} | options)


@pytest.mark.parametrize("beside", [{"colour": ["red", "blue"]}, {"wifi": [0, 1]}])
@pytest.mark.parametrize(
    "levels",
    [
        ["$1,000", "$1,500", "$2,500"],
        ["1.000,50 €", "2.000,00 €"],
        ["10,000 miles", "25,000 miles"],
        ["0,5 l", "1,5 l", "2 l"],
        ["Town, centre", "Town, outskirts", "Village"],
        ["20% shops, 80% homes", "60% shops, 40% homes"],
        ["No", "Yes, indoors", "Yes, outdoors"],
        ["Pool (heated, indoor)", "Sauna"],
    ],
    ids=lambda levels: levels[0],
)
def test_commas_within_a_level_part_nothing(levels, beside):
    found = read(crossed(**beside, x=levels))
    assert found.attributes[-1].values == tuple(levels)
    model = rp.fit(found, "gp")
    other = next(iter(found.items))
    assert model.probability(f"{other}, x={levels[-1]}", f"{levels[0]},{other}") > 0.5


def test_numbers_and_brackets_stay_whole_in_a_list():
    cells = [
        "wifi, $2,500",
        "$1,000, pool (heated, indoor)",
        "wifi",
        "$2,500, pool (heated, indoor)",
    ]
    found = read(pd.DataFrame({"has": cells * 2, "Rating": range(8)}))
    assert found.items == ("$1,000", "$2,500", "pool (heated, indoor)", "wifi")


def test_a_lone_column_of_phrases_is_asked_about():
    frame = crossed(area=["Town, centre", "Town, outskirts", "Village"])
    with pytest.raises(rp.InputError, match=r"row 0.*under categories or under alternative"):
        read(frame)
    assert len(read(frame, categories="area").items) == 3
    assert len(read(frame, alternative="area").items) == 4


@pytest.mark.parametrize(
    "form", ["{},{},{}", "[{}, {}, {}]", "{} {} {}", "({}, {}, {})", "{};{};{}"]
)
def test_a_vector_in_one_cell_is_no_list(form):
    table = [[0, 1, 0], [1, 0, 1], [1, 1, 0], [0, 0, 0]]
    frame = pd.DataFrame({"x": [form.format(*row) for row in table], "Rating": range(4)})
    for source in (frame, frame.assign(x=table)):
        assert read(source).table.tolist() == read(source, alternative="x").table.tolist() == table


@pytest.mark.parametrize("name", ["Brand name", "Star rating", "User interface", "Energy label"])
def test_an_attribute_may_have_a_word_of_an_id_in_its_name(name):
    frame = crossed(colour=["red", "blue"], **{name: ["a", "b"]})
    assert f"{name}=a" in read(frame.assign(Rating=frame.Rating + 5 * (frame[name] == "b"))).items


def test_each_column_that_is_left_out_is_named_with_its_reason():
    frame = crossed(wifi=[0, 1], colour=["red", "blue", "green"])
    others = {
        "Rater name": (["p"] * 6 + ["q"] * 6, "about the row"),
        "Product name": (frame.colour + frame.wifi.astype(str), "a name for the whole"),
        "Verbal rating": (np.where(frame.Rating > 1, "good", "bad"), "the judgement in other"),
        "price": ([0] * 7 + [9.5] * 5, "numbers"),
        "shop": ("ours", "the same in every row"),
        "story": ([f"text {k}" for k in range(12)], "many different values"),
        "extra": (["a", "b", *[""] * 10], "many empty cells"),
        "spa": ([0, 1] * 6, "under ignore"),
    }
    found = read(frame.assign(**{name: cells for name, (cells, _) in others.items()}), ignore="spa")
    assert found.items == read(frame).items
    for name, (_, reason) in others.items():
        assert any(f"Ignored columns: {name} ({reason}" in note for note in found.reading)


@pytest.mark.parametrize("twin", ["tea.", "téa", "t-ea"])
def test_near_twins_get_a_note(twin):
    drinks = ["tea", "tea", twin, twin, "milk", "milk"]
    for cells in (drinks, [f"{drink}; cake" for drink in drinks[:4]] + ["cake", "tea"]):
        [note] = [
            n for n in read(pd.DataFrame({"x": cells, "Rating": range(6)})).reading if "apart" in n
        ]
        assert repr(twin) in note


def rated(values, name="Rating"):
    return pd.DataFrame({"wifi": np.arange(len(values)) % 2, name: values})


@pytest.mark.parametrize(
    "name",
    ["Operating time", "Downvotes", "Wind noise", "Penalty score", "Rating (1 = best)", "-score"],
)
def test_only_a_whole_name_gives_a_direction(name):
    with pytest.raises(rp.InputError, match="Set best"):
        read(rated([1, 2], name), score=name)


@pytest.mark.parametrize("name", ["SCORE", "Overall rating", "win_rate", "Rating (1-5)", "Upvotes"])
def test_names_that_leave_no_doubt(name):
    assert read(rated([1, 2], name), score=name).block.values.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("scale", "codes"),
    [
        (range(1, 8), [-99]),
        (range(1, 8), [999]),
        (range(11), [98, 99]),
        (range(1, 6), [-1]),
        (range(1, 6), [9]),
        (range(1, 6), [-9, -8]),
        (range(1, 6), [55]),
        (range(0, 101, 5), [-99, 999]),
        ([1.5, 2.25, 4.75], [-999]),
    ],
)
def test_a_code_is_never_a_score(scale, codes):
    frame = rated([*scale] * 5 + codes)
    with pytest.raises(rp.InputError, match=r"row \d+, column 'Rating': .* far off.*missing"):
        read(frame)
    assert read(frame, missing=codes).block.values.tolist() == [*scale] * 5
    assert len(read(frame, missing=[]).block) == len(frame)


@pytest.mark.parametrize(
    "values",
    [[1, 2, 9], [10, 40, 99], [90, 91, 99], range(-3, 4), range(-1, 6), [3, 8, 250], range(11)],
)
def test_ordinary_scores_are_not_doubted(values):
    assert len(read(rated([*values] * 9)).block) == 9 * len(values)


def test_rows_without_an_answer_need_an_option():
    frame = rated(["1", "NA", "#N/A", "", "2", "3"])
    with pytest.raises(rp.InputError, match=r"row 1, column 'Rating': found 'NA'.*missing"):
        read(frame)
    assert read(frame, skip_unrated=True).rows.tolist() == [0, 4, 5]


def test_a_code_is_no_level_either():
    frame = rated(range(6)).assign(size=[1, 2, 3, -99, 2, 3])
    with pytest.raises(rp.InputError, match="row 3, column 'size': found '-99'"):
        read(frame, bins={"size": 2})
    with pytest.raises(rp.InputError, match="row 3, column 'size': found '-99'"):
        read(frame.assign(size=["S", "L", "S", "-99", "L", "S"]), missing=-99)


def duels(words, first="one", second="two"):
    return pd.DataFrame({first: ["x", "y", "z"], second: ["y", "z", "x"], "w": words})


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (duels(["left", "Right", "draw"]), {}),
        (duels(["A", "b", "No preference"]), {}),
        (duels([1, 2, "tie (bothbad)"]), {}),
        (duels(["Option A", "Option B", "both bad"]), {}),
        (duels(["one", "two", "="]), {}),
        (duels(["x", "z", "tie"]), {}),
        (duels(["model_a", "b", "tie"], "model_a", "model_b"), {}),
        (duels(["b", "a", "tie"], "model_b", "model_a"), {}),
        (duels(["home", "away", "draw"], "home_team", "away_team"), {}),
        (duels([1, 0, 0.5]), {"winner_codes": [1, 0, 0.5]}),
    ],
)
def test_a_winner_in_any_words(frame, options):
    first, second, _ = frame.columns
    found = rp.read_preferences(frame, first=first, second=second, winner="w", **options)
    assert found.block.outcomes.tolist() == np.eye(3).tolist()


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (duels([1, 0, 1]), {"winner": "w"}, "row 1.*found '0'.*winner_codes"),
        (duels([1, -1, 1]), {"winner": "w"}, "row 1.*found '-1'"),
        (duels(["left", "right", "left"]).iloc[:, [1, 0, 2]], {"winner": "w"}, "winner_codes"),
        (duels(["x", "z", "y"]), {"winner": "w"}, "row 2.*found 'y'"),
        (pd.DataFrame({"one": [*"AB"], "two": [*"BA"], "w": "A"}), {"winner": "w"}, "side or what"),
        (duels("", "loser", "winner"), {"first": "loser", "second": "winner"}, "Swap first and"),
        (duels("", "rejected", "kept"), {"first": "rejected", "second": "kept"}, "Swap first and"),
    ],
)
def test_a_doubtful_winner_is_refused(frame, options, message):
    with pytest.raises(rp.InputError, match=message):
        rp.read_preferences(frame, **{"first": "one", "second": "two"} | options)


@pytest.mark.parametrize(
    "header",
    [
        'Q1,Q2,Q3\nHas - wifi,Has - pool,Rating\n"{""ImportId"":1}","{""ImportId"":2}",x',
        "wifi,pool,Rating\nIs there wifi?,Is there a pool?,How good is it?",
        "Has,,Rating\nwifi,pool,",
        "Features,,Result\nwifi,pool,Rating",
    ],
)
def test_headers_of_several_rows(header, tmp_path):
    (tmp_path / "x.csv").write_text(f"{header}\n1,0,3\n0,1,2\n1,1,5\n")
    found = read(tmp_path / "x.csv")
    assert (found.items, found.block.values.tolist()) == (("wifi", "pool"), [3, 2, 5])


def test_counts_and_weights_of_rows():
    sides = {"first": "one", "second": "two", "winner": "w"}
    frame = duels(["left", "right", "tie"])
    for name, options in [("count", {}), ("n", {"weight": "n"})]:
        found = rp.read_preferences(frame.assign(**{name: [9, 2, 3]}), **sides, **options)
        assert found.block.outcomes.tolist() == np.diag([9, 2, 3]).tolist()
    found = rp.read_preferences(frame.assign(count=[0.5, 2, 3]), **sides, weight="count")
    assert (found.block.weights.tolist(), len(found)) == ([0.5, 2, 3], 2)
    surveyed = rp.read_preferences(frame.assign(n=[0.5, 2, 3]), **sides, weight="n").block.weights
    assert surveyed / surveyed[0] == pytest.approx([1, 4, 6])
    assert surveyed.sum() <= 3
    assert read(rated([1, 2]).assign(n=[4, 1]), weight="n").block.weights.tolist() == [4, 1]
    with pytest.raises(rp.InputError, match="row 1, column 'n': found '-1'"):
        read(rated([1, 2]).assign(n=[4, -1]), weight="n")
