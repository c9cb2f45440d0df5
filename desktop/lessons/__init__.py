"""Presenting lessons, making them, and writing them as slides."""
