# Where the subsets' blocks come from.


rule generate:
    output:
        DATA,
    log:
        BLOCK_LOG.format("generate"),
    wildcard_constraints:
        block="subsets/generated-.+",
    priority: largest_first
    conda:
        ENVIRONMENT
    resources:
        **resources_of("generate"),
    params:
        command=generate_command,
    message:
        "{rule} {wildcards.block}"
    shell:
        RUN_SCRIPT


rule load:
    output:
        DATA,
    log:
        BLOCK_LOG.format("load"),
    wildcard_constraints:
        block="subsets/file-.+",
    conda:
        ENVIRONMENT
    resources:
        **resources_of("load"),
    params:
        command=command(SCRIPTS / "subsets/load.py", block_settings(PLAN.subsets)),
        file=users_files(PLAN.subsets),
    message:
        "{rule} {wildcards.block}"
    shell:
        RUN_SCRIPT_ON_FILE
