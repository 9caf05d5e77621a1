# Two public data sets, cross-validated. docs/real-data.md says where they come from.
#   snakemake --cores 2 --configfile workflow/configs/real.yaml --config data_dir=FOLDER

data_dir: ../shared/data/subsets

subsets:
  sweep: null
  datasets:
    - name: candy
      file: candy-data.csv
      credit: FiveThirtyEight, CC BY 4.0
      score: winpercent
      best: highest
    - name: sound_fields
      file: sound_fields.csv
      credit: Kousgaard (1984), from the R package BradleyTerry2
      first: field1
      second: field2
      items: [direct sound, reflection, reverberation]
      wins: win1
      losses: win2
      ties: tie
  methods: [ror_map, ror_analytic, ror_degree, svc, gp, ror_simplest, lasso, additive, sparse]

rankings: null
