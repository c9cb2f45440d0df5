"""The Experiment view, written once for every learner."""
