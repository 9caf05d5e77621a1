"""Generated tables of scores."""

import numpy as np
import pandas as pd
import pytest

import robustpref as rp
from robustpref import rankings as rk

from support import public_file

SCORES = pd.DataFrame(
    np.random.default_rng(0).integers(6, size=(30, 3)), columns=["ash", "birch", "elm"]
).astype(float)
SCORES.iloc[4, 1] = np.nan
LONG = (
    SCORES.rename_axis(index="item_id", columns="system")
    .stack(future_stack=True)
    .rename("points")
    .reset_index()
)
BY_ROW = {"label": "system", "question": "item_id", "score": "points", "best": "highest"}
WIDE = {"layout": "scores", "best": "highest"}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (SCORES.rename_axis("ballot_id").to_csv(), WIDE),
        (
            SCORES.iloc[:, ::-1].assign(Comment="fine").to_csv(index=False, sep=";", decimal=","),
            WIDE,
        ),
        ((-SCORES).to_csv(index=False), WIDE | {"best": "lowest"}),
        (LONG.to_csv(index=False), BY_ROW),
        (
            pd.concat([LONG.eval("points = points + 1"), LONG.eval("points = points - 1")]).to_csv(
                index=False
            ),
            BY_ROW,
        ),
        (LONG.to_json(orient="records", lines=True), BY_ROW),
        (LONG.rename(columns={"points": "score"}).to_csv(index=False), {}),
        (
            "item_id system points\n"
            + "".join(f"{q}\t{s}  {p}\n" for q, s, p in LONG.to_numpy()).replace("nan", "None"),
            BY_ROW,
        ),
    ],
    ids=range(8),
)
def test_a_row_per_score_or_a_column_per_label(text, options, tmp_path):
    (path := tmp_path / "scores").write_text(text)
    for given in (options, rp.check(path, **options).options):
        data = rk.read_rankings(path, **given)
        assert data.labels == tuple(SCORES)
        np.testing.assert_array_equal(data.scores, SCORES)
        np.testing.assert_array_equal(
            data.ranks, SCORES.rank(axis=1, method="min", ascending=False)
        )


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (SCORES, {}, "set layout to scores and best to highest"),
        (SCORES, {"layout": "scores"}, "Set best"),
        (SCORES.fillna(-99), WIDE, "row 4, column 'birch': -99 is far off"),
        (LONG, {"label": "system", "best": "highest"}, "set score"),
        (
            LONG.assign(points=LONG.points.astype(object).mask(LONG.index == 7, "n.a")),
            BY_ROW,
            "row 7, column 'points'",
        ),
    ],
)
def test_what_is_unclear_is_asked(frame, options, message):
    with pytest.raises(rp.InputError, match=message):
        rk.read_rankings(frame, **options)


@pytest.mark.parametrize("name", ["mqm_ende.tsv", "mqm_ted_ende.tsv"])
def test_the_public_tables_are_parted_by_spaces_and_tabs(name):
    path = public_file(name, "scores")
    table = pd.read_csv(path, sep=r"\s+", na_values="None").dropna()
    data = rk.read_rankings(
        path, label="system", question="seg_id", score="mqm_avg_score", best="highest"
    )
    means = table.groupby("system").mqm_avg_score.mean()
    np.testing.assert_allclose(np.nanmean(data.scores, axis=0), means[list(data.labels)])
