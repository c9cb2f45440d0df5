"""The learner: TD(λ) by self-play."""
