"""What all learners share: the protocol, runs, settings, files and statistics."""
