"""The learner: a genetic algorithm on a recurrent network's weights."""
