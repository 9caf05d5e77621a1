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

set-resources:
  # Under 100 MB and 30 seconds.
  generate: &small
    mem_mb: 600 * 2 ** (attempt - 1)
    runtime: 10 * 2 ** (attempt - 1)
  load: *small
  gp: *small
  degree: *small
  weights: *small
  theta_ror_map: *small
  theta_ror_analytic: *small
  repair_ror_map: *small
  repair_ror_analytic: *small
  repair_ror_degree: *small
  predict_gp: *small
  predict_lasso: *small
  predict_additive: *small
  predict_sparse: *small
  split: *small

  # Under 300 MB and 30 seconds, with the first job's compiling.
  predict_svc: &medium
    mem_mb: 1000 * 2 ** (attempt - 1)
    runtime: 10 * 2 ** (attempt - 1)
  predict_ror_analytic: *medium
  predict_ror_true: *medium
  predict_ror_map: *medium
  predict_ror_degree: *medium
  predict_ror_simplest: *medium
  derive_task: *medium
  load_task: *medium
  fit_nearest: *medium
  fit_linear: *medium
  cut_nearest_exact: *medium
  cut_nearest_sampled: *medium
  cut_nearest_threshold: *medium
  cut_forest_exact: *medium
  cut_forest_sampled: *medium
  cut_forest_threshold: *medium
  cut_linear_exact: *medium
  cut_linear_sampled: *medium
  cut_linear_threshold: *medium
  cut_auto_exact: *medium
  cut_auto_sampled: *medium
  cut_auto_threshold: *medium

  # Under 300 MB and 200 seconds. For most, that is with noise.
  posterior_sparse: &long
    mem_mb: 1200 * 2 ** (attempt - 1)
    runtime: 30 * 2 ** (attempt - 1)
  posterior_additive: *long
  simplest: *long
  lasso: *long
  draws: *long
  elicit_chosen: *long
  elicit_random: *long

  # 370 MB and 130 seconds.
  fit_forest: &forest
    mem_mb: 1200 * 2 ** (attempt - 1)
    runtime: 15 * 2 ** (attempt - 1)
  fit_auto: *forest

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
  report: *summary
