# @package _global_
# The Ray cluster at RAY_ADDRESS, or else one on this machine. A job takes `threads` cores, and with device=cuda a GPU.
defaults:
  - override /hydra/launcher: ray

hydra:
  launcher:
    ray:
      init:
        address: ${oc.env:RAY_ADDRESS,local}
        # The plugin would set 75 MB, which Ray refuses when it joins a running cluster.
        object_store_memory: null
      remote:
        num_cpus: ${job_cores:}
        num_gpus: ${job_gpus:}
