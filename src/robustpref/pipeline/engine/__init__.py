"""What both halves run on: stages, cache keys, jobs, stage files and locks."""
