"""The Train view of the Q table."""
