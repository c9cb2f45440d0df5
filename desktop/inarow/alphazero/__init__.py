"""The Train view of AlphaZero."""
