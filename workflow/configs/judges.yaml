# Forty generated judges who disagree more and more, pooled and told apart.
#   snakemake --cores 2 --configfile workflow/configs/judges.yaml

subsets:
  sweep:
    protocol: [pairs, tiers]
    n_items: 6
    n_preferences: 1200
    alpha: 0.1
    p: 0.5
    t: 12
    noise: 0.05
    judges: 40
    disagreement: [0, 0.5, 1, 2]
    replicates: 4
  test_pairs: 400
  methods: [sparse, hierarchical]

rankings: null
