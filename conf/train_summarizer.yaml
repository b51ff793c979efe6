defaults:
  - train_summarizer_schema
  - common
  - summarizer_preset: default
  - _self_

hydra:
  help:
    footer: Add preset=paper for the published method, or preset=shipped for the shipped model's settings.
