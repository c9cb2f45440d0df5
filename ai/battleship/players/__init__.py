"""Shooters and placers: the learned ones and the baselines."""
