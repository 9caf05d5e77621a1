import csv

import numpy as np
import pytest

import robustpref as rp


@pytest.fixture
def scores(tmp_path):
    def scores(cells, delimiter=",", beside="a", **options):
        with (tmp_path / "x.csv").open("w") as stream:
            rows = ([place % 2, beside, cell] for place, cell in enumerate(cells))
            csv.writer(stream, delimiter=delimiter).writerows([["wifi", "other", "Score"], *rows])
        found = rp.read_preferences(tmp_path / "x.csv", score="Score", missing=[], **options)
        return found.block.values.tolist()

    return scores


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["3,653", "1,200.5"], {}, [3653, 1200.5]),
        (["3,653", "1,200,000"], {}, [3653, 1_200_000]),
        (["3,653", "1,25"], {}, [3.653, 1.25]),
        (["3,653", "0,125"], {}, [3.653, 0.125]),
        (["3.653", "1.200,5"], {}, [3653, 1200.5]),
        (["3.653", "1.200"], {}, [3.653, 1.2]),
        (["3 653", "1'200", "1\u202f000,5"], {}, [3653, 1200, 1000.5]),
        (["1,20,000", "2,500"], {}, [120_000, 2500]),
        (["3,653", "900"], {"beside": "2.5"}, [3653, 900]),
        (["3,653", "900"], {"beside": "2,5", "delimiter": ";"}, [3.653, 900]),
        (["3.653", "900"], {"beside": "2,5", "delimiter": ";"}, [3653, 900]),
        (["3,653", "1,200"], {"decimal": "point"}, [3653, 1200]),
        (["3,653", "1,200"], {"decimal": "comma"}, [3.653, 1.2]),
        (["$2,500", "-$30", "0"], {}, [2500, -30, 0]),
        (["12,50 €", "1.000 €"], {}, [12.5, 1000]),
        (["USD 5", "USD 7.25"], {}, [5, 7.25]),
        (["45%", "7.5 %", "0"], {}, [45, 7.5, 0]),
    ],
)
def test_a_column_settles_its_separators(scores, cells, options, expected):
    assert scores(cells, **options) == expected


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        (["3,653", "1,200"], {}, "row 2, column 'Score': 3,653 is 3653 or 3.653.*Set decimal"),
        (["3.653", "1.200"], {"delimiter": ";"}, "Set decimal"),
        (["3.653", "900"], {"beside": "2,5"}, "Set decimal"),
        (["€1.200", "€900"], {}, "Set decimal"),
        (["$5", "€7"], {}, r"row 3.*a number in \$"),
        (["45%", "0.5"], {}, "row 3.*a number in %"),
        (["1,23,4", "5", "6"], {}, "row 2.*expected a number"),
    ],
)
def test_where_both_readings_remain_it_asks(scores, cells, options, message):
    with pytest.raises(rp.InputError, match=message):
        scores(cells, **options)


def test_any_way_to_write_numbers_reads_back_or_is_asked_about(scores):
    rng, asked = np.random.default_rng(0), 0
    for _ in range(200):
        digits, (mark, group) = rng.integers(4), rng.choice([".,", ",.", ", ", ".'"])
        numbers = (rng.normal(size=3) * 10.0 ** rng.integers(1, 8)).round(digits)
        form = rng.choice(["{}", "{} €", "{}%"])
        cells = [form.format(f"{x:,.{digits}f}".translate({44: group, 46: mark})) for x in numbers]
        delimiter = ";" if mark == "," else ","
        try:
            found = scores(cells, delimiter)
        except rp.InputError as error:
            if "Set decimal" not in str(error):
                raise
            asked += 1
            found = scores(cells, delimiter, decimal={".": "point", ",": "comma"}[mark])
        assert found == numbers.tolist(), cells
    assert 0 < asked < 50
