"""Each algorithm in plain NumPy, as a textbook has it. The games' kernels are their fast forms."""
