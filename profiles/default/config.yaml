# Snakemake reads this profile unasked, because it stands beside the Snakefile. A profile of the
# user's own would take its place, so `robustpref run` also passes it beneath all others.
scheduler: greedy  # The default solves an integer program for each batch of jobs.
keep-going: true   # One failing data set does not stop the others.
show-failed-logs: true
quiet: [reason]

# A path holds its file's key, so Snakemake's own records decide nothing.
rerun-triggers: [mtime]
# A file appears only when it is whole, so whatever a killed or failed job left is good.
ignore-incomplete: true
keep-incomplete: true
rerun-incomplete: true  # Only --report heeds this one, and would otherwise refuse after a kill.
# Snakemake's lock outlives a killed run. robustpref.pipeline.engine.locks takes one that does not.
nolock: true
