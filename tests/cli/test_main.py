import os
import subprocess
import sys
from pathlib import Path

import pytest

from robustpref.cli import fit
from robustpref.cli.main import main

from support import COMMAND, ROOT, robustpref


def test_init_writes_the_config_and_never_overwrites_it(tmp_path):
    config = tmp_path / "config.yaml"
    assert robustpref("init", cwd=tmp_path).returncode == 0
    assert config.read_text() == (ROOT / "config.yaml").read_text()
    config.write_text("seed: 7")
    again = robustpref("init", cwd=tmp_path)
    assert (again.returncode, config.read_text()) == (2, "seed: 7")
    assert again.stderr.count("\n") == 1


@pytest.mark.slow
def test_run_needs_no_config_and_passes_its_arguments_on(tmp_path):
    result = robustpref("run", "subsets", "--dry-run", "--quiet", "rules", cwd=tmp_path)
    assert result.returncode == 0
    assert "theta_ror_analytic" in result.stdout
    assert not (tmp_path / "results").exists()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_on_standard_output_gets_one_message(tmp_path):
    command = [COMMAND, "compare", ROOT / "tests/samples/model-1-gp.json", "", ""]
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(
            command, stdout=full, stderr=subprocess.PIPE, text=True, check=False
        )
    assert result.returncode == 2
    assert result.stderr == "robustpref: cannot write the output: No space left on device\n"


def test_check_takes_the_flags_of_fit_and_writes_nothing(tmp_path):
    (tmp_path / "x.csv").write_text("wifi,price,Rating\n1,5,3\n0,7,-99\n0,9,1\n1,9,-98\n")
    flags = ["--score", "Rating", "--missing", "-99,-98", "--report", "x.html"]
    result = robustpref("check", "x.csv", *flags, cwd=tmp_path)
    assert "price   ignored (numbers" in result.stdout
    assert "Row 4: {} is rated 1." in result.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["x.csv"]
    assert "For bundles, set score" in robustpref("check", "x.csv", cwd=tmp_path).stderr


def test_an_interrupted_report_says_that_the_page_is_stale(tmp_path, monkeypatch, capsys):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.chdir(tmp_path)
    Path("x.csv").write_text("wifi,Rating\n1,3\n0,1\n")
    Path("x.html").write_text("old")
    command = "robustpref fit x.csv --score Rating --method gp --report x.html --force"
    monkeypatch.setattr(sys, "argv", command.split())
    monkeypatch.setattr(fit, "held_out", interrupt)
    monkeypatch.setattr(os, "_exit", sys.exit)
    with pytest.raises(SystemExit, match="130"):
        main()
    assert (
        "model.json is the new model, but x.html is still the old page" in capsys.readouterr().err
    )
