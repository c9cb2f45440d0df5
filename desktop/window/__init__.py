"""The main window, which puts all the other parts together."""
