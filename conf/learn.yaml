defaults:
  - learn_schema
  - common
  - model: extended
  - inference: gibbs
  - rerun: null
  - preset: null
  - _self_

hydra:
  help:
    footer: |-
      Choices: model=extended|paper|semantic  inference=${engines:}  outputs=all|model  preset=paper  launcher=joblib|ray|slurm
      rerun=FOLDER starts from the config that an earlier run recorded in its job.json.
