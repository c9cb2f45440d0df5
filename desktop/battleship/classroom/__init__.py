"""A class's fleets as a data set: its habits, a ranking, and a forest that learns from it."""
