"""Minimax and Monte Carlo tree search, step by step."""
