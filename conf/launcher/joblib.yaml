# @package _global_
# Processes on this machine: one for every `threads` cores, or one for each GPU that jobs will use.
defaults:
  - override /hydra/launcher: joblib

hydra:
  launcher:
    n_jobs: ${joblib_workers:}
    batch_size: "1" # or else quick skipped jobs teach joblib to hand out slow ones in bundles
