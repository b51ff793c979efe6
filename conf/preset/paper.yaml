# @package _global_
# Li, Jiang and Wang (2010), with nothing added. In Python: Settings.paper().
defaults:
  - override /model: paper
  - override /inference: collapsed

model:
  aspects: 10
inference:
  burn_in: 100
  samples: 10
  lag: 10
patterns:
  method: paper
  min_support: 2
chains: 1
deduplicate: false
edition: 1
