# @package _global_
# A SLURM job array, through submitit. A job takes `threads` cores, and with device=cuda a GPU.
defaults:
  - override /hydra/launcher: submitit_slurm

hydra:
  launcher:
    cpus_per_task: ${job_cores:}
    gpus_per_node: ${job_gpus:}
    mem_gb: 8
    timeout_min: 120
    max_num_timeout: 3 # so often, a job that runs out of time is requeued and goes on from its checkpoint
