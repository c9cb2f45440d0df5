"""The parts that every game's views are built from."""
