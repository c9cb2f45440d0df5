"""The board games' own sections of the Experiment view."""
