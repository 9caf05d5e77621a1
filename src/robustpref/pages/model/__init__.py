"""A model in words, and its report."""
