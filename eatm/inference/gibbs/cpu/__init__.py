"""The blocked sweep as Numba kernels."""
