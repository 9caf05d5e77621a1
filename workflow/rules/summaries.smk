# The rules that gather all blocks, and write under fixed names in results/.

for summary in PLAN.summaries:

    rule:
        name:
            summary.name
        input:
            summary.inputs,
        output:
            summary.outputs,
        log:
            f"results/logs/{summary.name}.log",
        params:
            script=summary.script,
            settings=as_json(summary.settings),
        shell:
            RUN_SCRIPT
