defaults:
  - evaluate_schema
  - common
  - template_preset_aside
  - summarizer_preset@summarizer: ${preset}
  - _self_

summarizer:
  device: ${device}
  threads: ${threads}
