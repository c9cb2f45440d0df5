"""The commands that need no window. Each imports what it needs when it runs, so help is quick."""
