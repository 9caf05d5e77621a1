# Every rule calls its script this way. `script:` would rerun on a touch or a reinstall, and the
# inputs go through a pipe because a summary has more than a command line holds.
RUN_SCRIPT = (
    "{sys.executable:q} -P {params.script:q} {params.settings:q} --outputs {output:q}"
    " @<(printf '%s\\n' --inputs {input:q}) > {log:q} 2>&1"
)

BLOCK_LOG = "results/logs/{{block}}/{}.log"


def as_json(settings):
    """A function, since Snakemake would take the braces of a plain string for wildcards."""
    return lambda wildcards: json.dumps(settings)
