# A rule for each stage that runs once per block. The two plans in robustpref.pipeline make the
# stages from the methods' declarations, and derive the cache keys from them.

for half in PLAN.halves:
    for planned in half.rules():

        rule:
            name:
                planned.name
            input:
                stage_inputs(half, planned),
            output:
                planned.output,
            log:
                BLOCK_LOG.format(planned.log),
            wildcard_constraints:
                key="|".join(planned.stages),
            priority: planned.first.depth  # Blocks finish one by one, so `partial` has some to show.
            conda:
                ENVIRONMENT
            resources:
                **resources_of(planned.name),
            params:
                command=stage_command(planned),
            message:
                "{rule} on {wildcards.block}"
            shell:
                RUN_SCRIPT
