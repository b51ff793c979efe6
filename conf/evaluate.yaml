defaults:
  - evaluate_schema
  - common
  - model: extended
  - inference: gibbs
  - preset: null
  - summarizer_preset@summarizer: default
  - _self_

summarizer:
  columns:
    text: ${columns.text}
    title: ${columns.title}
    id: ${columns.id}
  device: ${device}
  threads: ${threads}

hydra:
  help:
    footer: |-
      task=aspects and task=patterns take the settings of `learn`, and judgements=FILE scores a judge's sheet.
      sample=N draws a sheet of N rows.
      task=summaries takes summarizer.*, folds, test_split and resamples. preset=paper serves all three.
