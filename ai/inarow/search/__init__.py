"""Looking ahead: minimax, Monte Carlo tree search, and the solver."""
