# Needs the extra `slurm`. See docs/cluster.md.
#   snakemake --profile profiles/slurm
executor: slurm
jobs: 100
latency-wait: 60  # Seconds for a shared file system to show a new file.
retries: 2        # Each attempt doubles the memory and the time.

# Every job uses one thread. Memory is in MB and time in minutes. They come from the largest job of
# each rule in workflow/configs/: its memory twice over, plus 400 MB for the Snakemake processes
# around it, and at least five times its CPU time. results/report.html gives those for your own run.
max-threads: 1

default-resources:  # For any other rule, such as that of your own method.
  mem_mb: 1000 * 2 ** (attempt - 1)
  runtime: 30 * 2 ** (attempt - 1)

# A method's stages join a group where the method is declared. To size one of them differently, add
# a line for it at the end of this list.
__use_yte__: true
__definitions__:
  - from robustpref.pipeline.groups import rules_in

set-resources:
  # Under 100 MB and 30 seconds.
  generate: &small
    mem_mb: 600 * 2 ** (attempt - 1)
    runtime: 10 * 2 ** (attempt - 1)
  load: *small
  split: *small
  ?for rule in rules_in("small"):
    ?rule: *small

  # Under 300 MB and 30 seconds, with the first job's compiling.
  derive_task: &medium
    mem_mb: 1000 * 2 ** (attempt - 1)
    runtime: 10 * 2 ** (attempt - 1)
  load_task: *medium
  ?for rule in rules_in("medium"):
    ?rule: *medium

  # Under 300 MB and 200 seconds. For most, that is with noise.
  elicit_chosen: &long
    mem_mb: 1200 * 2 ** (attempt - 1)
    runtime: 30 * 2 ** (attempt - 1)
  elicit_random: *long
  ?for rule in rules_in("long"):
    ?rule: *long

  # 370 MB and 130 seconds.
  ?for rule in rules_in("forest"):
    ?rule:
      mem_mb: 1200 * 2 ** (attempt - 1)
      runtime: 15 * 2 ** (attempt - 1)

  # Up to 490 MB and 35 seconds. These alone grow with the sweep.
  subsets_metrics: &summary
    mem_mb: 1400 * 2 ** (attempt - 1)
    runtime: 15 * 2 ** (attempt - 1)
  subsets_diagnostics: *summary
  subsets_curves: *summary
  subsets_tables: *summary
  subsets_figures: *summary
  subsets_costs: *summary
  rankings_metrics: *summary
  rankings_tables: *summary
  rankings_figures: *summary
  rankings_costs: *summary
  rankings_boards: *summary
  leaderboard: *summary
  report: *summary
