# 5,760 choices among cars, cross-validated: too many contradictions for ROR to repair in good time.
#   snakemake --cores 2 --configfile workflow/configs/cars.yaml --config data_dir=FOLDER

data_dir: ../shared/data/subsets

subsets:
  sweep: null
  datasets:
    - name: cars
      file: cars_us.csv
      credit: Helveston et al. (2015), from the R package logitr
      choice: choice
      group: obsnum
      respondent: id
      categories: [price]
  methods: [gp, additive, sparse]

rankings: null
