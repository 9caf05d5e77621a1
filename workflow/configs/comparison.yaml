# Every subsets method on the paper's setting, with fewer and more tiers, and with mistaken answers.
#   snakemake --cores 8 --configfile workflow/configs/comparison.yaml

# 4 sizes times 25 replicates, so 100 data sets per protocol, and 25 for each value marked alone.
subsets:
  sweep:
    protocol: [pairs, tiers]
    n_items: [8]
    n_preferences: [250, 350, 450, 600]
    alpha: [0.1]
    p: [0.1]
    t: [12, {alone: 6}, {alone: 24}]
    noise: [0, {alone: 0.1}, {alone: 0.2}]
    replicates: 25
  datasets: []
  methods: [ror_map, ror_analytic, ror_degree, ror_true, svc, gp, ror_simplest, lasso, additive, sparse]
  max_error: 0.2
  elicitation: {questions: 200, batch: 10}

rankings: null
