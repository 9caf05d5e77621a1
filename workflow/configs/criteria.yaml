# Five tables of numeric criteria, with four peers. docs/real-data.md says where they come from.
#   snakemake --cores 2 --configfile workflow/configs/criteria.yaml --config data_dir=FOLDER

data_dir: ../shared/data/criteria

subsets:
  sweep: null
  datasets:
    - &shared
      file: era.csv
      credit: Fallah Tehrani et al. (2012)
      score: grade
      best: highest
      folds: 10
      training_rows: 150
      numbers: &four {c1: higher, c2: higher, c3: higher, c4: higher}
    - {<<: *shared, file: esl.csv}
    - {<<: *shared, file: cpu.csv, numbers: &six {<<: *four, c5: higher, c6: higher}}
    - {<<: *shared, file: mpg.csv, numbers: {<<: *six, c7: higher}}
    - {<<: *shared, file: dbs.csv, numbers: {<<: *six, c7: higher, c8: higher}}
  methods: [additive, sparse]
  own_methods:
    - {name: linear, file: workflow/peers/regression.py, options: {kind: linear}}
    - {name: extra_trees, file: workflow/peers/regression.py, options: {kind: trees}}
    - {name: monotone_boosting, file: workflow/peers/regression.py, options: {kind: boosting}}
    - {name: ramps, file: workflow/peers/regression.py, options: {kind: ramps}}

rankings: null
