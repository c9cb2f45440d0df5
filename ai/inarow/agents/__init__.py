"""Students' agents: how they are called, refereed and shown their games."""
