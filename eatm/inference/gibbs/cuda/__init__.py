"""Triton kernels for the blocked sweep. Axis 1 of each grid is the run, and axis 0 a tile within it."""
