import json
import sys
from pathlib import Path

from robustpref.errors import exit_on_refusal
from robustpref.options import validated
from robustpref.pipeline.config_file import check_config_file
from robustpref.pipeline.settings import Settings
from robustpref.pipeline.stages import DATA
from robustpref.pipeline.subsets_plan import SubsetsPlan

SCRIPTS = Path(workflow.basedir) / "scripts"

with exit_on_refusal():
    for path in workflow.overwrite_configfiles:
        check_config_file(path)
    if check_config_file("config.yaml"):  # Every setting has a default.

        configfile: "config.yaml"

    settings = validated(Settings, config)
    SUBSETS = SubsetsPlan(settings, SCRIPTS / "subsets")
    if workflow.is_main_process:
        SUBSETS.check_files()


rule all:
    default_target: True
    input:
        SUBSETS.targets,


rule subsets:
    input:
        SUBSETS.targets,


include: "workflow/rules/common.smk"
include: "workflow/rules/subsets.smk"
