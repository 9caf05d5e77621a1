"""Preferences between subsets of items: the mathematics, free of files and settings."""
