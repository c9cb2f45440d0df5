"""The games, their learners and the command line. Nothing here needs a window."""
