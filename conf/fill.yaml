defaults:
  - fill_schema
  - common
  - _self_

hydra:
  help:
    footer: |-
      Name the columns as 'fields=[cuisine,area]'. Rows in which any of them is filled are the examples.
      Choices: min_confidence=0.35 (higher: fewer and surer values)  save_as=xlsx|csv  reader=auto|none|MODEL
      filler=FOLDER takes an earlier run's out in place of fields, and learns nothing anew.
