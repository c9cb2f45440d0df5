"""Battleship's views."""
