# Purchases with prices, beside a plain logit. docs/real-data.md says where they come from.
#   snakemake --cores 2 --configfile workflow/configs/yogurt.yaml --config data_dir=FOLDER

data_dir: ../shared/data/surveys

subsets:
  sweep: null
  datasets:
    - file: yogurt.csv
      credit: Jain et al. (1994)
      choice: chosen
      group: task
      respondent: respondent
      numbers: {price: lower}
      linear: [price]
  methods: [additive, sparse]
  own_methods:
    - {name: logit, file: workflow/peers/logit.py}

rankings: null
