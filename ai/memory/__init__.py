"""Memory: a recurrent network for a card puzzle, found by a genetic algorithm."""
