# The blocked sampler, on the CPU or a GPU.
name: gibbs
