"""Battleship: a random forest that shoots, a placer that hides from it, and their duel."""
