"""Students' work: reading it, running it in processes of its own, marking it, and feedback."""
