import json
import sys

from snakemake.resources import Resources
from snakemake.settings.types import DeploymentMethod

from robustpref.pipeline.engine.keys import code_key, snapshot
from robustpref.pipeline.groups import demands
from robustpref.pipeline.rankings.plan import TASK
from robustpref.pipeline.runs import nudge
from robustpref.pipeline.engine.stages import DATA
from robustpref.pipeline.report.common.captions import caption_file

IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
# With `--sdm conda`, jobs run in the environment that this file has made. Snakemake cannot make it:
# it moves the file first, away from the checkout that the file installs.
ENVIRONMENT = "robustpref" if IN_CONDA else str(SCRIPTS.parent / "envs/environment.yaml")

# How every script is called. Snakemake's own way would rerun on a touch or a reinstall. A
# summary's arguments go through a pipe, because they are more than a command line holds. A job's
# threads go to its data sets and not to the linear algebra, whose rounding could depend on them.
RUN_SCRIPT = (
    "OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1 VECLIB_MAXIMUM_THREADS=1"
    " {params.command:q} --outputs {output:q} --inputs {input:q} > {log:q} 2>&1"
)
RUN_SUMMARY = RUN_SCRIPT.replace(
    "{params.command:q}", "{params.program:q} @<(printf '%s\\n' {params.arguments:q}"
).replace("{input:q}", "{input.gathered:q})")

BLOCK_LOG = "results/logs/{{block}}/{}.log"


def command(script, settings, function="", own_method=None):
    """A function, since Snakemake would take the braces in a plain string for wildcards."""

    def words(wildcards):
        chosen = settings(wildcards) if callable(settings) else settings
        python = "python" if IN_CONDA else sys.executable
        code = ["--code", code_key(script, function, own_method), "--snapshot", snapshot(script)]
        code += ["--function", function] if function else []
        code += ["--own-method", str(own_method)] if own_method else []
        return [python, "-P", str(script), json.dumps(chosen), *code]

    return words


def summary_command(summary):
    words = command(summary.script, summary.settings)
    return {"program": lambda w: words(w)[:3], "arguments": lambda w: words(w)[3:]}


def resources_of(name, group=None):
    """A rule's memory and time, but for whichever the user has set in --default-resources."""
    given = workflow.resource_settings.default_resources or {}
    chosen = [key for key, each in given.items() if each.raw != Resources.DEFAULTS["full"].get(key)]
    return {key: demand for key, demand in demands(name, group).items() if key not in chosen}


# A user's file is not made an input. The output's name holds a hash of its content, so it may be
# touched or moved. And Snakemake would read braces in its name as a wildcard.
RUN_SCRIPT_ON_FILE = RUN_SCRIPT.replace("{input:q}", "{params.file:q}")


def users_files(half):
    return lambda wildcards: [str(path.absolute()) for path in half.blocks[wildcards.block].sources]


def block_settings(half):
    return lambda wildcards: half.blocks[wildcards.block].settings


def largest_first(wildcards):
    """So that no long job is left to run alone at the end. It is below every stage's priority."""
    return 1 - 1 / PLAN.subsets.blocks[wildcards.block].settings["n_preferences"]


def source_of(wildcards):
    return PLAN.rankings.sources[wildcards.task]


def task_of(wildcards):
    return PLAN.rankings.task_of(wildcards.block)


def stage_inputs(half, planned):
    """Ancient, because a path holds its file's key: dates, which copying loses, say nothing."""

    def paths(wildcards):
        others = [needed.output for needed in planned.stage(wildcards).inputs]
        own = [pattern.format(block=wildcards.block) for pattern in [DATA, *others]]
        return own + [task_of(wildcards)] if half is PLAN.rankings and not others else own

    return ancient(paths)


def stage_command(planned):
    def words(wildcards):
        stage = planned.stage(wildcards)
        usual = command(stage.script, stage.settings, stage.function, stage.own_method)(wildcards)
        return [*usual, "--record-failures"] if PLAN.records_failures else usual

    return words


def generate_command(wildcards):
    block = PLAN.subsets.blocks[wildcards.block]
    return command(SCRIPTS / "subsets/generate.py", block.settings, "", block.own_code)(wildcards)


def shown_in_report(summary):
    category = summary.name.partition("_")[0].title()

    def flagged(path):
        return report(path, str(caption_file(PLAN.captions, path)), category)

    return [flagged(p) if p.endswith((".png", ".csv")) else p for p in summary.outputs]
