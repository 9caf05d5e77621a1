# The tasks, the stages and what each rests on are listed in robustpref.pipeline.rankings_plan,
# which derives the cache keys from that same list.


def source_of(wildcards):
    return PLAN.rankings.sources[wildcards.task]


def task_of(wildcards):
    return PLAN.rankings.task_of(wildcards.block)


for origin in ("derive", "fetch", "load"):

    rule:
        name:
            f"{origin}_task"
        output:
            TASK,
        log:
            "results/logs/rankings/{task}/task.log",
        localrule: origin == "fetch"  # A cluster's nodes often have no network.
        wildcard_constraints:
            task=origin + "-[^/]+",
        params:
            script=SCRIPTS / f"rankings/{origin}.py",
            settings=lambda wildcards: json.dumps(source_of(wildcards).settings),
            file=lambda wildcards: source_of(wildcards).place.absolute(),
        shell:
            RUN_SCRIPT_ON_FILE


rule split:
    input:
        task_of,
    output:
        DATA,
    log:
        BLOCK_LOG.format("split"),
    wildcard_constraints:
        block="rankings/.+",
    params:
        script=SCRIPTS / "rankings/split.py",
        settings=block_settings(PLAN.rankings),
    shell:
        RUN_SCRIPT


for stage in PLAN.rankings.stages:

    rule:
        name:
            stage.name
        input:
            DATA,
            [needed.output for needed in stage.inputs] or task_of,
        output:
            stage.output,
        log:
            BLOCK_LOG.format(stage.name),
        params:
            script=stage.script,
            settings=as_json(stage.settings),
        shell:
            RUN_SCRIPT
