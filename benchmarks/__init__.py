"""`make benchmark`: each fast path against its usual alternative, as a ratio within one run."""
