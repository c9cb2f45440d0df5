"""Compiling with numba, and caching the result. No other folder imports numba."""
