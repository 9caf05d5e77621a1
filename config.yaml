# Every setting, at its default. Delete any line to keep the default.
# This small sweep gives every table and figure in about three minutes on 2 cores.

seed: 0         # Every random draw derives from it.
data_dir: data  # Where the files under `datasets` are looked for.

subsets:
  # Generated data sets: each combination of these lists, `replicates` times. `sweep: null` for none.
  # A value written {alone: x} shows a parameter's effect cheaply: it is crossed only with the plain
  # values of the others, and only at the largest n_preferences.
  sweep:
    protocol: [pairs, tiers]            # Random pairs, or all the pairs of a list in tiers.
    n_items: [8, {alone: 6}]            # n, from 2 to 16.
    n_preferences: [50, 150, 300, 450]  # |R|
    alpha: [0.1, {alone: 0.3}]          # The share of all subsets that interact.
    p: [0.1, {alone: 0.5}]              # The chance that an interaction stops growing at each item.
    t: [12, {alone: 6}]                 # The number of tiers.
    replicates: 4
  test_pairs: 100                       # Per generated data set.

  # Your own CSV files, cross-validated. For example:
  #   datasets:
  #     # Scored alternatives. The items are the columns of 0 and 1, unless `items` lists them.
  #     - {file: bundles.csv, score: Rating, best: highest, folds: 5}
  #     # Comparisons with counts. A side is a column of bit strings, or a list of 0/1 columns.
  #     - {file: duels.csv, first: left, second: right, wins: won, losses: lost, ties: drawn,
  #        items: [wifi, pool, gym]}
  datasets: []

  # Robust ordinal regression (ROR) on four sets of terms, and two baselines.
  methods:
    - ror_map       # theta_map from the paper's sampled posterior.
    - ror_analytic  # theta_map from that posterior in closed form.
    - ror_degree    # All terms up to the degree of the preferences.
    - ror_true      # The generator's terms. Skipped for your own files.
    - svc           # A linear support vector classifier on theta_map.
    - gp            # The Gaussian process alone.

  # The Gaussian process. The pair with the highest evidence is used.
  gp_noises: [0.01, 0.03, 0.1, 0.3, 1]   # sigma_f
  gp_kernels: [0.01, 0.03, 0.1, 0.3, 1]  # k
  gp_threshold: 0.65                     # `gp` answers when its probability is above this.

  # The posterior over theta.
  max_terms: 300          # The degree stops rising before the candidate terms outnumber this.
  epsilon: 0.001          # A weight this small counts as absent.
  gamma: 0.5              # The scale of the half-Cauchy prior on a term's size.
  function_draws: 1000    # ror_map: utilities drawn...
  weight_draws: 1000      # ...and weight vectors for each.
  burn_in: 200            # ror_map's chain.
  steps: 1000
  analytic_burn_in: 2000  # ror_analytic's chain, which has much further to go.
  analytic_steps: 20000
  analytic_fixed_scale: true  # Keeps the utility from shrinking to nothing; false is ror_map's posterior.

  svc_c: 1            # The weight of errors against the margin.
  svc_theta: ror_map  # Whose theta_map the SVC takes: ror_map or ror_analytic.
