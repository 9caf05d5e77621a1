# Ten measured landscapes, with two peers beside `sparse`. docs/real-data.md has the sources.
#   snakemake --cores 2 --configfile workflow/configs/landscapes.yaml --config data_dir=FOLDER

data_dir: ../shared/data/landscapes

subsets:
  sweep: null
  datasets:
    - {file: bendixsen.csv, score: score, folds: 3, training_rows: 150, credit: Bendixsen et al. (2019)}
    - {file: butyrate.csv, score: score, folds: 3, training_rows: 150, credit: Clark et al. (2021)}
    - {file: hsp90.csv, score: score, folds: 3, training_rows: 150, credit: Bank et al. (2016)}
    - {file: kehe.csv, score: score, folds: 3, training_rows: 150, credit: Kehe et al. (2019)}
    - {file: phillips.csv, score: score, folds: 3, training_rows: 150, credit: Phillips et al. (2021)}
    - {file: poelwijk.csv, score: score, folds: 3, training_rows: 150, credit: Poelwijk et al. (2019)}
    - {file: pseudomonas.csv, score: score, folds: 3, training_rows: 150, credit: Díaz-Colunga et al. (2024)}
    - {file: pyoverdine.csv, score: score, folds: 3, training_rows: 150, credit: Díaz-Colunga et al. (2024)}
    - {file: starch.csv, score: score, folds: 3, training_rows: 150, credit: Sánchez-Gorostiaga et al. (2019)}
    - {file: xylose.csv, score: score, folds: 3, training_rows: 150, credit: Langenheder et al. (2010)}
  methods: [sparse]
  own_methods:
    - {name: gp_regression, file: workflow/peers/regression.py, options: {kind: process}}
    - {name: extra_trees, file: workflow/peers/regression.py, options: {kind: trees}}

rankings: null
