"""Seeing a sweep's jobs through on SLURM, whatever becomes of a task or of the command.

Submitit writes the scripts, submits and requeues, and Hydra's plugin runs a job within its task. The
plugin's own `launch` is left out: it gives up at a killed task, or without accounting waits for ever.
"""
