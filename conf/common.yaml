# @package _global_
# What all commands share: eatm writes only into `out`, and does its own logging.
defaults:
  - /launcher: null
  - override /hydra/hydra_logging: none
  - override /hydra/job_logging: none
  - _self_

hydra:
  output_subdir: null
  run:
    dir: .
  sweep:
    dir: ${sweep_folder:${oc.select:out,null}}
    subdir: .
  help:
    footer: ""
    template: |
      eatm ${hydra.job.name}: ${hydra.help.header}

      Keys with their values, given as key=value or section.key=value (??? is required):

      $CONFIG
      ${hydra.help.footer}
