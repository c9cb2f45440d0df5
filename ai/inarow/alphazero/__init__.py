"""AlphaZero: a network guides a search, and learns from what the search finds."""
