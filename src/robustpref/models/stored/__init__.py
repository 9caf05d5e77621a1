"""The files that users keep: models and label rankers, as versioned JSON."""
