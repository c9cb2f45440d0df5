"""What holds the three games: the window, its theme, workers and timelines."""
