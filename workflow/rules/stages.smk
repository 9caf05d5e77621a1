# A rule for each stage that runs once per block. The two plans in robustpref.pipeline make the
# stages from the methods' declarations, and derive the cache keys from them.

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
                command=command(stage.script, stage.settings, stage.function, stage.own_method),
            message:
                "{rule} on {wildcards.block}"
            shell:
                RUN_SCRIPT
