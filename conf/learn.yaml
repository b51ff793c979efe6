defaults:
  - learn_schema
  - common
  - model: extended
  - inference: gibbs
  - preset: null
  - _self_
