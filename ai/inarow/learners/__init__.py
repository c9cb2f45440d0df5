"""Four ways to learn one game. Each is the fast form of a method in `ai/methods`."""
