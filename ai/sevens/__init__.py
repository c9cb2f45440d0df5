"""Sevens, learned by temporal differences in self-play. The updates are in `td.py`."""
