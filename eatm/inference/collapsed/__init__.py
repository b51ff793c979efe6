"""The paper's collapsed sampler."""
