defaults:
  - apply_schema
  - common
  - _self_

hydra:
  help:
    footer: rare_fields=true gives the template's rare fields columns in facts.csv. facts.jsonl always has them.
