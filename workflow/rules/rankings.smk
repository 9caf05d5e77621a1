# Where the rankings' tasks come from, and their blocks.

for origin in ("derive", "fetch", "load"):

    rule:
        name:
            f"{origin}_task"
        output:
            TASK,
        log:
            "results/logs/rankings/{task}/task.log",
        wildcard_constraints:
            task=f"{origin}-[^/]+",
        localrule: origin == "fetch"  # A cluster's nodes often have no network.
        conda:
            ENVIRONMENT
        resources:
            **resources_of(f"{origin}_task"),
        params:
            command=command(SCRIPTS / f"rankings/{origin}.py", lambda w: source_of(w).settings),
            file=lambda wildcards: source_of(wildcards).place.absolute(),
        message:
            "{rule} {wildcards.task}"
        shell:
            RUN_SCRIPT_ON_FILE


rule split:
    input:
        ancient(task_of),
    output:
        DATA,
    log:
        BLOCK_LOG.format("split"),
    wildcard_constraints:
        block="rankings/(?!board-).+",
    conda:
        ENVIRONMENT
    resources:
        **resources_of("split"),
    params:
        command=command(SCRIPTS / "rankings/split.py", block_settings(PLAN.rankings)),
    message:
        "{rule} {wildcards.block}"
    shell:
        RUN_SCRIPT


rule leaderboard:
    output:
        DATA,
    log:
        BLOCK_LOG.format("leaderboard"),
    wildcard_constraints:
        block="rankings/board-.+",
    conda:
        ENVIRONMENT
    resources:
        **resources_of("leaderboard"),
    params:
        command=command(SCRIPTS / "rankings/leaderboard.py", block_settings(PLAN.rankings)),
        file=users_files(PLAN.rankings),
    message:
        "{rule} {wildcards.block}"
    shell:
        RUN_SCRIPT_ON_FILE
