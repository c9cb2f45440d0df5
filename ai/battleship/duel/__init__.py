"""The learner in which a shooter and a placer train against each other."""
