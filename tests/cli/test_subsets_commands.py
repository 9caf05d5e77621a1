import json
import re
import shlex
import shutil
import signal
import subprocess
import sys

import pandas as pd
import pytest

import robustpref as rp

from support import COMMAND, ROOT, public_file, robustpref, wait_for

pytestmark = pytest.mark.slow
QUICKLY = ["--set", "sparse_sweeps=90"]
FIT = ["fit", "bundles.csv", "--score", "Tier", "--tiers", "S,A,B,C,D"]


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory):
    """Its folder, and what each command printed."""
    folder, printed = tmp_path_factory.mktemp("tutorial"), {}
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S)
    for line in "".join(blocks).splitlines():
        name, *arguments = shlex.split(line, comments=True)
        if name == "robustpref":
            result = robustpref(*arguments, cwd=folder, input="")
            assert result.returncode == 0, result.stderr
            printed.setdefault(arguments[0], result.stdout)
    return folder, printed


@pytest.fixture
def folder(tutorial, tmp_path):
    return shutil.copytree(tutorial[0], tmp_path / "copy")


def answer(*arguments, cwd, **options):
    result = robustpref(*arguments, "--json", cwd=cwd, **options)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_the_tutorial_finds_what_its_example_holds(tutorial):
    folder, printed = tutorial
    assert printed.keys() == {"init", "fit", "compare", "explain", "best", "next", "ask"}
    assert "generated" in (folder / "bundles.csv").read_text()
    for phrase in (
        "pool and spa are worth more",
        "parking and shuttle are worth less",
        "Best is row",
    ):
        assert phrase in printed["fit"]
        assert phrase in (folder / "report.html").read_text()
    assert "is better than" in printed["compare"]
    assert "{pool, spa}" in printed["explain"]
    assert printed["best"].startswith("1. {pool, spa, balcony, sea view}")


def test_json_agrees_with_python(folder):
    model = rp.load(folder / "model.json")
    compared = answer("compare", "model.json", "gym", "Pool, spa", cwd=folder)
    assert (compared["verdict"], compared["b"]) == ("worse", ["pool", "spa"])
    assert compared["probability"] == model.probability("gym", "pool,spa")[0]
    assert (
        answer("explain", "model.json", "gym", "", cwd=folder)["terms"]
        == model.explain("gym", "").terms
    )
    limits = ["--require", "gym", "--require", "pets", "--costs", "pool=3,spa=4", "--budget", "5"]
    best = model.best(2, require="gym,pets", costs={"pool": 3, "spa": 4}, budget=5)
    found = answer("best", "model.json", "--top", "2", *limits, cwd=folder)["bundles"]
    assert [tuple(bundle["items"]) for bundle in found] == best["items"].tolist()
    [[first], _] = answer("next", "model.json", "--count", "2", cwd=folder)["questions"]
    assert [item in first for item in model.items] == model.next(2)[0].tolist()


def test_a_saved_model_is_fitted_again_in_its_own_way_unless_a_flag_says_otherwise(folder):
    def refit(*flags):
        result = robustpref("fit", "model.json", "--output", "again.json", *flags, cwd=folder)
        saved = json.loads((folder / "again.json").read_bytes())
        return saved["method"], saved["seed"], saved["options"], result.stderr.strip()

    preferences = rp.load(folder / "model.json").preferences
    rp.fit(preferences, "additive", seed=7, max_error=0.2, sparse_sweeps=30).save(
        folder / "model.json"
    )
    refit()
    assert (folder / "again.json").read_bytes() == (folder / "model.json").read_bytes()
    kept = {"max_error": 0.1, "sparse_sweeps": 30}
    assert refit("--method", "sparse", "--seed", "0", "--max-error", "0.1")[:3] == (
        "sparse",
        0,
        kept,
    )
    warning = "robustpref: Ignored, for having no effect on this fit of gp: svc_c."
    assert refit("--method", "gp", "--set", "svc_c=2") == ("gp", 7, {}, warning)


def test_a_file_of_pairs_and_a_filled_form_are_read_back(tmp_path):
    (tmp_path / "duels.csv").write_text("l,r\n=1+1,@b\n@b,c\n=1+1;c,@b\n")
    fitted = answer("fit", "duels.csv", "--first", "l", "--second", "r", *QUICKLY, cwd=tmp_path)
    assert fitted["items"] == ["=1+1", "@b", "c"]
    answer("next", "model.json", "--output", "form.csv", cwd=tmp_path)
    pairs = answer(
        "compare", "model.json", "--pairs", "form.csv", "--output", "v.csv", cwd=tmp_path
    )["pairs"]
    written = pd.read_csv(tmp_path / "v.csv")
    assert [pair["row"] for pair in pairs] == [2, 3, 4, 5, 6]
    assert written["verdict"].tolist() == [pair["verdict"] for pair in pairs]
    assert not written[["first", "second"]].stack().str.match("[=@+-]").any()
    pd.read_csv(tmp_path / "form.csv").assign(winner="first").to_csv(
        tmp_path / "form.csv", index=False
    )
    assert (
        len(
            rp.read_preferences(
                tmp_path / "form.csv", first="first", second="second", winner="winner"
            )
        )
        == 5
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", "model.json", "wfi", "gym"], "did you mean 'wifi'?"),
        (["compare", "model.json", "wifi"], "give either two bundles"),
        (["compare", "bundles.csv", "wifi", "gym"], "not a robustpref model"),
        (["fit", "bundles.csv", "--score", "Tier"], "List them under tiers"),
        (["fit", "absent.csv", "--score", "Tier"], "absent.csv: cannot be read"),
        ([*FIT, "--output", "bundles.csv"], "would be overwritten"),
        ([*FIT, "--report", "model.json/page.html"], "cannot write"),
        ([*FIT, "--max-error", "5"], "max_error is 5.0"),
        (["ask", "absent.json"], "absent.json: cannot be read"),
        (["init", "--example"], "exists already"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(folder, arguments, message):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    result = robustpref(*arguments, cwd=folder)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_interview_loses_no_answer(folder, how):
    model, answers = (folder / "model.json").read_bytes(), folder / "model.answers.json"
    streams = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([COMMAND, "ask", "model.json"], cwd=folder, **streams) as process:
        process.stdin.write("S\nundo\nd\nZ\nskip\nb\n")
        process.stdin.flush()
        wait_for(lambda: '"answer": "B"' in answers.read_text())
        process.send_signal(how)
        assert "Traceback" not in process.stderr.read()
    assert (folder / "model.json").read_bytes() == model
    assert answer("ask", "model.json", "--count", "1", cwd=folder, input="A\nC\n")["answers"] == 3
    assert rp.load(folder / "model.json").preferences.block.values[60:].tolist() == [0, 2, 3]


@pytest.mark.parametrize(
    ("name", "options", "better", "worse"),
    [
        ("candy-data.csv", "--score winpercent", "chocolate,bar", "hard"),
        (
            "sound_fields.csv",
            "--first field1 --second field2 --wins win1 --losses win2 --ties tie",
            "110",
            "001",
        ),
        ("cars_us.csv", "--choice choice --group obsnum --respondent id", "american", "chinese"),
    ],
)
def test_the_public_files_fit_as_they_are(name, options, better, worse, tmp_path):
    answer("fit", public_file(name), *options.split(), *QUICKLY, cwd=tmp_path)
    assert rp.load(tmp_path / "model.json").compare(better, worse) == [1]


@pytest.mark.parametrize("command", ["init", "fit", "compare", "explain", "best", "next", "ask"])
def test_each_commands_help_has_an_example(command, tmp_path):
    assert (
        f"robustpref {command} "
        in robustpref(command, "--help", cwd=tmp_path).stdout.partition(
            "example:" if command == "init" else "examples:"
        )[2]
    )


def test_compare_loads_only_numpy(folder):
    program = (
        "import sys; from robustpref.cli.main import main;"
        "sys.argv[1:] = ['compare', 'model.json', 'gym', 'pool']; main();"
        "print({'numba', 'pandas', 'scipy', 'pydantic', 'highspy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=folder).endswith(b"set()\n")


def test_the_tutorial_on_prices_finds_what_its_shoppers_would_pay(tmp_path):
    page, printed = (ROOT / "docs/prices.md").read_text(), {}
    for line in "".join(re.findall(r"```sh\n(.*?)```", page, re.S)).splitlines():
        result = robustpref(*(arguments := shlex.split(line)[1:]), cwd=tmp_path)
        assert (result.returncode, result.stderr.count("Warning")) == (0, 0), result.stderr
        printed[arguments[0]] = result.stdout
    assert "noise cancelling" in printed["willingness-to-pay"]
    assert printed["importance"].splitlines()[1].split()[0] == "price"
    assert "is worse than" in printed["compare"]
    row = int(re.search(r"row (\d+); costs", printed["best"])[1])
    cells = (tmp_path / "headphones.csv").read_text().splitlines()[row - 1].split(",")
    assert printed["best"].startswith("1. {{brand={}, price={}, battery={}".format(*cells[1:4]))
    found = answer("willingness-to-pay", "model.json", "price", cwd=tmp_path)["willingness_to_pay"]
    intervals = {each["item"]: (each["low"], each["high"]) for each in found}
    for item, truth in {"brand=Bass": 25, "brand=Coda": -15, "noise cancelling": 40}.items():
        assert intervals[item][0] < truth < intervals[item][1]


def test_the_tutorial_on_surveys_finds_its_segments_and_its_guessers(tmp_path):
    page, printed = (ROOT / "docs/surveys.md").read_text(), []
    (tmp_path / "products.csv").write_text(re.search(r"```csv\n(.*?)```", page, re.S)[1])
    for line in "".join(re.findall(r"```sh\n(.*?)```", page, re.S)).splitlines():
        arguments = shlex.split(line.replace(" --report report.html", ""))[
            1:
        ]  # Pages have their own test.
        result = robustpref(*arguments, cwd=tmp_path)
        assert (result.returncode, result.stderr.count("Warning")) == (0, 0), result.stderr
        printed.append(result.stdout)
    assert all(
        words in "".join(printed) for words in ("likes noise cancelling more", "People are split")
    )
    people = pd.read_csv(tmp_path / "people.csv")
    assert (people["at_random"] != (people["respondent"] % 15 == 0)).sum() <= 4
    found = answer(
        "shares",
        "model.json",
        "products.csv",
        "--sweep",
        "price",
        "--values",
        "99",
        "--row",
        "3",
        cwd=tmp_path,
    )["shares"]
    products = pd.read_csv(tmp_path / "products.csv")
    expected = rp.load(tmp_path / "model.json").market(products, sweep="price", values=[99], row=1)
    assert [(each["row"], each["share"]) for each in found] == [
        *zip([2, 3, 4, None], expected["share"], strict=True)
    ]
