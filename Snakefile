from pathlib import Path

from robustpref.errors import exit_on_refusal
from robustpref.pipeline.engine.config_file import check_config_file
from robustpref.pipeline.engine.locks import refuse_if_superseded
from robustpref.pipeline.plan import Plan
from robustpref.pipeline.runs import UPKEEP, begin_run, end_run

SCRIPTS = Path(workflow.basedir) / "scripts"

with exit_on_refusal():
    for path in workflow.overwrite_configfiles:
        check_config_file(path)
    if check_config_file("config.yaml"):  # Every setting has a default.

        configfile: "config.yaml"

    PLAN = Plan(config, SCRIPTS)
    if workflow.is_main_process:
        PLAN.check_files()
    else:  # A cluster job, before Snakemake clears its outputs.
        refuse_if_superseded()


report: "workflow/report/workflow.rst"


onstart:
    with exit_on_refusal():
        begin_run(PLAN, workflow.dag_settings.targets)


onsuccess:
    end_run()


rule all:
    default_target: True
    input:
        PLAN.targets(),


rule subsets:
    input:
        PLAN.targets("subsets"),


rule rankings:
    input:
        PLAN.targets("rankings"),


# partial, prune, unused and verify. They need the plan and no job, so begin_run does their work.
for target in UPKEEP:

    rule:
        name:
            target


include: "workflow/rules/common.smk"
include: "workflow/rules/stages.smk"
include: "workflow/rules/summaries.smk"


if PLAN.subsets:

    include: "workflow/rules/subsets.smk"


if PLAN.rankings:

    include: "workflow/rules/rankings.smk"
