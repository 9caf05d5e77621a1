"""Profiles and resources, as Snakemake's own parser and rules take them."""

from pathlib import Path

import pytest
import yaml
from snakemake.api import SnakemakeApi
from snakemake.cli import parse_args
from snakemake.settings.types import ResourceSettings

from robustpref.cli.main import with_profiles
from robustpref.pipeline import SNAKEFILE
from robustpref.pipeline.groups import GROUPS, rules_in
from robustpref.pipeline.plan import Plan

from support import ROOT


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SNAKEMAKE_PROFILE", raising=False)


def parsed(*words):
    return parse_args([f"--snakefile={SNAKEFILE}", *with_profiles(words)])[1]


def write_profile(folder, text):
    Path(folder).mkdir(parents=True)
    Path(folder, "config.yaml").write_text(text)


def test_the_users_default_profile_adds_to_ours():
    write_profile("profiles/default", "cores: 3\nshow-failed-logs: false")
    given = parsed()
    assert (given.cores, given.show_failed_logs) == (3, False)
    assert (given.scheduler, given.keep_going, given.ignore_incomplete) == ("greedy", True, True)


def test_the_profile_in_the_environment_counts_unless_one_is_given(monkeypatch):
    write_profile("site", "retries: 7")
    monkeypatch.setenv("SNAKEMAKE_PROFILE", "site")
    assert (parsed().retries, parsed("--profile", "none").retries) == (7, 0)


@pytest.mark.parametrize("flag", ["--profile", "--workflow-profile"])
@pytest.mark.parametrize("joint", [" ", "="])
def test_the_installed_profile_is_found_unless_the_folder_has_its_own(flag, joint):
    words = ["--config", "seed=1", *f"{flag}{joint}profiles/slurm".split(), "subsets"]
    assert with_profiles(words)[1:] == [*words[:2], f"{flag}={ROOT}/profiles/slurm", "subsets"]
    write_profile("profiles/slurm", "retries: 7")
    assert parsed(*words).retries == 7


def demands(*words):
    """Each rule's megabytes and minutes at its second attempt, under the Slurm profile."""
    profile = yaml.safe_load((ROOT / "profiles/slurm/config.yaml").read_text())
    write_profile("cluster", yaml.safe_dump(profile | {"executor": "local"}))  # Needs no plugin.
    given = parsed("--profile=cluster", *words)
    settings = ResourceSettings(
        cores=1, default_resources=given.default_resources, overwrite_resources=given.set_resources
    )
    with SnakemakeApi() as api:
        rules = api.workflow(settings, snakefile=Path(SNAKEFILE))._workflow.rules
        return {
            rule.name: tuple(
                rule.expand_resources({}, [], attempt=2).get(name) for name in ("mem_mb", "runtime")
            )
            for rule in rules
            if rule.output
        }


def test_set_resources_changes_only_what_it_names():
    asked = demands("--set-resources", "gp:mem_mb=4000", "--default-resources", "slurm_account=a")
    assert asked["gp"] == (4000, 20)
    assert (asked["generate"], asked["draws"], asked["report"]) == (
        (1200, 20),
        (2400, 60),
        (2800, 30),
    )
    assert all(memory >= 1200 and time for memory, time in asked.values())


def test_the_users_default_resources_replace_ours():
    assert demands("--default-resources", "mem=8G")["generate"] == (8000, 20)


def test_every_built_in_stage_has_a_size():
    everything = yaml.safe_load((ROOT / "workflow/configs/comparison.yaml").read_text())
    plan = Plan(everything | {"rankings": {}}, ROOT / "scripts")
    assert {stage.name for half in plan.halves for stage in half.stages} <= GROUPS.keys()
    assert "draws" in rules_in("long")
