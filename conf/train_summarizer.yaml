defaults:
  - train_summarizer_schema
  - common
  - template_preset_aside
  - summarizer_preset: ${preset}
  - _self_
