"""Numba kernels: the blocked sweep, and the paper's collapsed one."""
