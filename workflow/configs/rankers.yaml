# The four label rankers on the ten benchmarks, which are taken from data_dir or else downloaded.
#   snakemake --cores 2 --configfile workflow/configs/rankers.yaml

subsets: null

rankings:
  datasets: [authorship, bodyfat, glass, housing, iris, stock, vehicle, vowel, wine, wisconsin]
  folds: 10
  repeats: 1
  methods: [nearest, forest, linear, auto]
  perturbed_methods: []
  abstentions: [exact, threshold]
