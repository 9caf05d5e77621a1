# The stages, their options and what each rests on are listed in robustpref.pipeline.subsets_plan,
# which derives the cache keys from that same list.


def block_settings(wildcards):
    return json.dumps(SUBSETS.blocks[wildcards.block].settings)


rule generate:
    output:
        DATA,
    log:
        BLOCK_LOG.format("generate"),
    wildcard_constraints:
        block="subsets/generated-.+",
    params:
        script=SCRIPTS / "subsets/generate.py",
        settings=block_settings,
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
        settings=block_settings,
        # Not an input: the block's name holds a hash of the content, so the file may be touched or
        # moved. And Snakemake would read braces in its name as a wildcard.
        file=lambda wildcards: SUBSETS.blocks[wildcards.block].file.absolute(),
    shell:
        RUN_SCRIPT.replace("{input:q}", "{params.file:q}")


for stage in SUBSETS.stages:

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


for summary in SUBSETS.summaries:

    rule:
        name:
            summary.name
        input:
            summary.inputs,
        output:
            summary.outputs,
        log:
            f"results/logs/subsets/{summary.name}.log",
        params:
            script=summary.script,
            settings=as_json(summary.settings),
        shell:
            RUN_SCRIPT
