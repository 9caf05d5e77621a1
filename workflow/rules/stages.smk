# A rule for each stage that runs once per block. The stages, their options and what each rests on
# are listed in robustpref.pipeline's two plans, which derive the cache keys from the same lists.

for half in PLAN.halves:
    for stage in half.stages:

        rule:
            name:
                stage.name
            input:
                stage_inputs(half, stage),
            output:
                stage.output,
            log:
                BLOCK_LOG.format(stage.name),
            priority: stage.depth  # Blocks finish one by one, so `partial` has some to show.
            conda:
                ENVIRONMENT
            params:
                command=command(stage.script, stage.settings, stage.own_method),
            message:
                "{rule} on {wildcards.block}"
            shell:
                RUN_SCRIPT
