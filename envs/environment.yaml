# From the project's root: conda env create --file envs/environment.yaml
name: robustpref
channels: [conda-forge]
dependencies:
  - python=3.12
  - pip
  - pip:
      - --requirement requirements.txt
      - --editable ..
