"""The hierarchical model's sampler."""
