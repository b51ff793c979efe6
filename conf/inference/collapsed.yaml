# The paper's sequential sampler, on the CPU, for model=paper.
name: collapsed
