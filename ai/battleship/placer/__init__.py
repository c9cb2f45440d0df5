"""The learner that hides a fleet."""
