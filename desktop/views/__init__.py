"""What Play, Train and Experiment views are built on: timelines, trainers and autosave."""
