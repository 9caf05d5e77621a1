# Two surveys, tested on each person's last two tasks. docs/real-data.md says where they come from.
#   snakemake --cores 2 --configfile workflow/configs/surveys.yaml --config data_dir=FOLDER

data_dir: ../shared/data/surveys

subsets:
  sweep: null
  datasets:
    - file: camera.csv
      credit: Allenby et al. (2014), from the R package bayesm
      choice: chosen
      group: task
      respondent: respondent
      numbers: {price: lower}
      last_tasks: 2
    - file: electricity.csv
      credit: Huber and Train (2001), from the R package mlogit
      choice: chosen
      group: task
      respondent: respondent
      numbers: {price: lower, contract_years: any}
      last_tasks: 2
  methods: [sparse, hierarchical]
  own_methods:
    - {name: logit, file: workflow/peers/logit.py}
    - {name: hierarchical_logit, file: workflow/peers/hierarchical_logit.py}

rankings: null
