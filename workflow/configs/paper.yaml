# The paper's experiment: 16 sizes times 25 replicates, so 400 data sets per protocol.
#   snakemake --cores 8 --configfile workflow/configs/paper.yaml

subsets:
  sweep:
    protocol: [pairs, tiers]
    n_items: [8]
    n_preferences: [10, 25, 50, 75, 100, 125, 150, 175, 200, 250, 300, 350, 400, 450, 525, 600]
    alpha: [0.1]
    p: [0.1]
    t: [12]
    replicates: 25
  datasets: []
  methods: [ror_map, ror_analytic, ror_degree, ror_true, svc, gp]
