# Snakemake reads this profile unasked, because it stands beside the Snakefile.
scheduler: greedy  # The default solves an integer program for each batch of jobs.
rerun-incomplete: true
show-failed-logs: true
