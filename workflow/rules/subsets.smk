# The stages, their options and what each rests on are listed in robustpref.pipeline.subsets_plan,
# which derives the cache keys from that same list.


rule generate:
    output:
        DATA,
    log:
        BLOCK_LOG.format("generate"),
    wildcard_constraints:
        block="subsets/generated-.+",
    params:
        script=SCRIPTS / "subsets/generate.py",
        settings=block_settings(PLAN.subsets),
    shell:
        RUN_SCRIPT


rule load:
    output:
        DATA,
    log:
        BLOCK_LOG.format("load"),
    wildcard_constraints:
        block="subsets/file-.+",
    params:
        script=SCRIPTS / "subsets/load.py",
        settings=block_settings(PLAN.subsets),
        file=lambda wildcards: PLAN.subsets.blocks[wildcards.block].file.absolute(),
    shell:
        RUN_SCRIPT_ON_FILE


for stage in PLAN.subsets.stages:

    rule:
        name:
            stage.name
        input:
            DATA,
            [needed.output for needed in stage.inputs],
        output:
            stage.output,
        log:
            BLOCK_LOG.format(stage.name),
        params:
            script=stage.script,
            settings=as_json(stage.settings),
        shell:
            RUN_SCRIPT
