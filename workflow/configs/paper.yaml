# The two papers' experiments. Name the target `subsets` or `rankings` first to run one alone.
#   snakemake --cores 8 --configfile workflow/configs/paper.yaml

# 16 sizes times 25 replicates, so 400 data sets for each generator, protocol and number of tiers.
subsets:
  sweep:
    generator: [paper, authors]
    protocol: [pairs, tiers]
    n_items: [8]
    n_preferences: [10, 25, 50, 75, 100, 125, 150, 175, 200, 250, 300, 350, 400, 450, 525, 600]
    alpha: [0.1]
    p: [0.1]
    t: [12, 5]
    replicates: 25
  datasets: []
  methods: [ror_map, ror_analytic, ror_degree, ror_true, svc, gp]
  gp_threshold: [0.65, 0.5]

# The files are taken from data_dir, or else downloaded into it.
rankings:
  datasets: [authorship, bodyfat, glass, housing, iris, stock, vehicle, vowel, wine, wisconsin]
  folds: 10
  repeats: 3
  methods: [nearest]
  perturbed_methods: [nearest]
  missing: [0.3, 0.6]
  swapped: [0.3, 0.6]
  training_shares: [0.1, 0.25, 0.5]
  abstentions: [exact, sampled, threshold]
