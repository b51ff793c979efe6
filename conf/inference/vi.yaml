# Stochastic variational inference in Pyro, on the CPU or a GPU.
name: vi
