defaults:
  - write_schema
  - common
  - _self_

hydra:
  help:
    footer: A column named like a slot fills it. Columns headed gender and alive give a person's pronoun and tense.
