"""Surgery: changing one network by hand, and seeing which cases it still wins."""
