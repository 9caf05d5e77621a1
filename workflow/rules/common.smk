# Every rule calls its script this way. `script:` would rerun on a touch or a reinstall, and the
# inputs go through a pipe because a summary has more than a command line holds.
RUN_SCRIPT = (
    "{sys.executable:q} -P {params.script:q} {params.settings:q} --outputs {output:q}"
    " @<(printf '%s\\n' --inputs {input:q}) > {log:q} 2>&1"
)
# A user's file is no input: the output's name holds a hash of its content, so it may be touched or
# moved. And Snakemake would read braces in its name as a wildcard.
RUN_SCRIPT_ON_FILE = RUN_SCRIPT.replace("{input:q}", "{params.file:q}")

BLOCK_LOG = "results/logs/{{block}}/{}.log"


def as_json(settings):
    """A function, since Snakemake would take the braces of a plain string for wildcards."""
    return lambda wildcards: json.dumps(settings)


def block_settings(half):
    return lambda wildcards: json.dumps(half.blocks[wildcards.block].settings)
