# @package _global_
# The group `preset` holds settings of `learn`. This sets them aside under the key `preset`, so that
# preset=NAME can choose from `summarizer_preset` instead.
defaults:
  - optional model@preset.model: null
  - optional inference@preset.inference: null
  - optional preset@preset: default
