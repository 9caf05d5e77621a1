import json
import sys
from pathlib import Path

from robustpref.errors import exit_on_refusal
from robustpref.pipeline.config_file import check_config_file
from robustpref.pipeline.plan import Plan
from robustpref.pipeline.rankings_plan import TASK
from robustpref.pipeline.stages import DATA

SCRIPTS = Path(workflow.basedir) / "scripts"

with exit_on_refusal():
    for path in workflow.overwrite_configfiles:
        check_config_file(path)
    if check_config_file("config.yaml"):  # Every setting has a default.

        configfile: "config.yaml"

    PLAN = Plan(config, SCRIPTS)
    if workflow.is_main_process:
        PLAN.check_files()


rule all:
    default_target: True
    input:
        PLAN.targets("subsets"),
        PLAN.targets("rankings"),


rule subsets:
    input:
        PLAN.targets("subsets"),


rule rankings:
    input:
        PLAN.targets("rankings"),


include: "workflow/rules/common.smk"
include: "workflow/rules/summaries.smk"


if PLAN.subsets:

    include: "workflow/rules/subsets.smk"


if PLAN.rankings:

    include: "workflow/rules/rankings.smk"
