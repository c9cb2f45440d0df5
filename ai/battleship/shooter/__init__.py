"""The learner that finds a fleet."""
