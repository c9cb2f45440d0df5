"""The Sevens tab."""
