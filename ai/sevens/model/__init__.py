"""The value network: its inputs, its forward pass, and how to explain it."""
