import pytest

from support import ROOT, robustpref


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
