defaults:
  - summarize_schema
  - common
  - _self_
