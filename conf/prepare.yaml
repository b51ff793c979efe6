defaults:
  - prepare_schema
  - common
  - model: extended
  - _self_
