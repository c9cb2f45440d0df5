"""The window. It draws what `ai` computes, and holds no rules or learning."""
