# The rules that gather all blocks, and write under fixed names in the experiment's folder.

for summary in PLAN.summaries:

    rule:
        name:
            summary.name
        input:
            gathered=ancient(summary.inputs),
            nudge=nudge(summary) if workflow.is_main_process else [],
        output:
            shown_in_report(summary),
        log:
            f"{PLAN.root}/logs/{summary.name}.log",
        priority: 100
        localrule: summary.name == "manifest"
        conda:
            ENVIRONMENT
        resources:
            **resources_of(summary.name, "summary"),
        params:
            **summary_command(summary),
        message:
            "{rule}"
        shell:
            RUN_SUMMARY
