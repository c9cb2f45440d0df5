"""The theme, workers and dialogs, which every other layer uses."""
