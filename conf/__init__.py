"""Hydra configs, installed as `eatm_conf`."""
