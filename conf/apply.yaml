defaults:
  - apply_schema
  - common
  - _self_
