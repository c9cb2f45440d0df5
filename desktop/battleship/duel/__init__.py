"""The duel's Train view: every shooter against every placer, and both against fixed opponents."""
