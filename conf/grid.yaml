defaults:
  - grid_schema
  - common
  - model: extended
  - inference: gibbs
  - rerun: null
  - preset: null
  - _self_

hydra:
  help:
    footer: |-
      Choices: model=extended|paper|semantic  inference=${engines:}  outputs=all|model  preset=paper
      Give several values as for `eatm learn -m`, such as seed=0,1,2.
