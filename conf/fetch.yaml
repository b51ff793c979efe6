defaults:
  - fetch_schema
  - common
  - _self_
