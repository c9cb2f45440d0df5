"""The Train view of the shooter."""
