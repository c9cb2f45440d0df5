"""The placer's Train view: fleets labelled, candidates ranked, and where it learns to hide."""
